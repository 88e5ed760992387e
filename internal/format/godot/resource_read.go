package godot

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	godot3Format  = 2 // the number in a resource's first line
	propertiesKey = "properties"
)

// sceneTags are the sections of a scene, in the order in which Godot writes them.
var sceneTags = []string{"node", "connection", "editable"}

// pendingLink is on the index of a sub-resource, until the whole file is read.
var pendingLink = format.NewWire("SubResource")

type resourceTable struct {
	external map[string]schema.Value // by id
	indexes  map[string]int          // of inner, by id
	inner    []subResource
	shared   int
}

type subResource struct {
	value schema.Value
	uses  int
	id    string // once it is placed, if it is shared
}

// resourceFile reads a .tres or a .tscn. A game renumbers the resources when it saves,
// so each is put where it is first used, and has an id only if it is used again.
func (p *parser) resourceFile() schema.Value {
	p.resources = &resourceTable{external: map[string]schema.Value{}, indexes: map[string]int{}}
	kind, header := p.tag()
	p.header = header
	main, scene := schema.Value{}, map[string][]schema.Value{}
	for !p.atEnd() {
		start := p.Offset
		switch name, attributes := p.tag(); {
		case name == "ext_resource":
			p.addExternal(attributes)
		case name == "sub_resource":
			v := p.objectOf(attributes.Get("type").Text(), p.properties())
			p.resources.indexes[attributes.Get("id").Key()] = len(p.resources.inner)
			p.resources.inner = append(p.resources.inner, subResource{value: v})
		case name == "resource" && kind == "gd_resource" && !main.Exists():
			main = p.objectOf(header.Get("type").Text(), p.properties())
		case name == "node" && kind == "gd_scene":
			scene[name] = append(scene[name], attributes.With(propertiesKey, schema.Object(narrowed(p.properties())...)))
		case slices.Contains(sceneTags, name) && kind == "gd_scene":
			scene[name] = append(scene[name], attributes)
		case p.Err == nil:
			p.Offset = start
			p.failf("a section [%.40s] cannot be here", name)
		}
	}
	wire, oldWire := resource4, resource3
	if scene["node"] != nil {
		main, wire, oldWire = sceneOf(scene), scene4, scene3
	}
	if !main.Exists() {
		p.expected("a section [resource] or [node]")
	}
	if number, _ := header.Get("format").Int(); number <= godot3Format {
		wire = oldWire
	}
	if p.Err != nil {
		return schema.Value{}
	}
	p.countUses(main)
	return wire.On(p.placed(main))
}

func sceneOf(sections map[string][]schema.Value) schema.Value {
	scene := schema.Object()
	for _, tag := range sceneTags {
		scene = scene.With(tag+"s", schema.List(sections[tag]...))
	}
	return scene
}

func (p *parser) tag() (name string, attributes schema.Value) {
	p.expect('[')
	name = p.name()
	var members []schema.Member
	for p.Err == nil && !p.accept(']') {
		key := p.name()
		if key == propertiesKey {
			p.failf("no section has the attribute %q", key)
		}
		p.expect('=')
		members = append(members, schema.Member{Key: key, Value: p.value()})
	}
	return name, schema.Object(members...)
}

func (p *parser) properties() (members []schema.Member) {
	for !p.atEnd() && p.peek() != '[' {
		members = append(members, p.assignment())
	}
	return members
}

func (p *parser) addExternal(attributes schema.Value) {
	path := attributes.Get("path").Text()
	if path == "" {
		p.failf("an ext_resource has no path")
	}
	p.uids[path] = attributes.Get("uid").Text()
	p.resources.external[attributes.Get("id").Key()] = schema.Object(member(resourceKey, path), member(baseKey, attributes.Get("type").Text()))
}

// link reads the brackets after Resource, ExtResource or SubResource.
func (p *parser) link(name string) schema.Value {
	p.expect('(')
	var arguments []string
	p.each(')', func() {
		if p.peek() == '"' {
			arguments = append(arguments, p.text())
		} else {
			arguments = append(arguments, p.number().Key())
		}
	})
	if len(arguments) == 0 || slices.Contains(arguments, "") {
		p.failf("%s names nothing", name)
		return schema.Null()
	}
	id := arguments[len(arguments)-1]
	switch {
	case name == "Resource":
		if len(arguments) == 2 && strings.HasPrefix(arguments[0], "uid://") {
			p.uids[id] = arguments[0]
		}
		if p.resources != nil {
			return schema.Object(member(resourceKey, id), member(baseKey, usualBase))
		}
		return schema.Object(member(resourceKey, id))
	case p.resources == nil:
	case name == "ExtResource" && p.resources.external[id].Exists():
		return p.resources.external[id]
	case name == "SubResource":
		if index, isKnown := p.resources.indexes[id]; isKnown {
			return pendingLink.On(schema.Int(int64(index)))
		}
	}
	p.failf("%s(%.40q) names no resource that comes before it", name, id)
	return schema.Null()
}

func (p *parser) target(v schema.Value) *subResource {
	if format.WireOf(v) != pendingLink {
		return nil
	}
	index, _ := v.Int()
	return &p.resources.inner[index]
}

func (p *parser) countUses(v schema.Value) {
	if sub := p.target(v); sub != nil {
		sub.uses++
		if sub.uses > 1 {
			return
		}
		v = sub.value
	}
	if !v.IsContainer() {
		return
	}
	defer p.Leave()
	if !p.enter() { // a chain of links nests without any brackets
		return
	}
	for _, item := range v.Items() {
		p.countUses(item)
	}
	for _, m := range v.Members() {
		p.countUses(m.Value)
	}
}

// placed returns a value with its sub-resources in it.
func (p *parser) placed(v schema.Value) schema.Value {
	if sub := p.target(v); sub != nil && p.Err == nil {
		return p.place(sub).WithStyle(v.Style() & underStringName)
	}
	items, members := v.Items(), v.Members() // nothing else holds them yet
	for i, item := range items {
		items[i] = p.placed(item)
	}
	for i, m := range members {
		members[i].Value = p.placed(m.Value)
	}
	return v
}

func (p *parser) place(sub *subResource) schema.Value {
	switch {
	case sub.uses == 1:
		return p.placed(sub.value)
	case sub.id != "":
		return schema.Object(member(unity.RefKey, sub.id))
	}
	p.resources.shared++
	sub.id = strconv.Itoa(p.resources.shared)
	return schema.Object(append([]schema.Member{member(unity.IDKey, sub.id)}, p.placed(sub.value).Members()...)...)
}
