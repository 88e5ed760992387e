package godot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// A resourceList gathers the sections that go before a file's own, each after those that it uses.
type resourceList struct {
	isGodot3        bool
	external, inner []byte
	externalIDs     map[[2]string]string // by path and class
	innerCount      int
	shared          map[string]schema.Value // by the value's id, until each is written
	sharedIDs       map[string]string       // the file's id for it after that
}

func (r *resourceList) id(number int) string {
	if r.isGodot3 {
		return strconv.Itoa(number)
	}
	return strconv.Quote(strconv.Itoa(number))
}

func (r *resourceList) findShared(v schema.Value) {
	if id := v.Get(unity.IDKey); id.Exists() && typeOf(v) == objectType && !r.shared[id.Text()].Exists() {
		r.shared[id.Text()] = v
	}
	for _, item := range v.Items() {
		r.findShared(item)
	}
	for _, m := range v.Members() {
		r.findShared(m.Value)
	}
}

func (p *printer) resourceFile(v schema.Value) {
	wire := format.WireOf(v)
	r := &resourceList{
		isGodot3:    wire == resource3 || wire == scene3,
		externalIDs: map[[2]string]string{}, shared: map[string]schema.Value{}, sharedIDs: map[string]string{},
	}
	r.findShared(v)
	p.resources, p.hasNewNames = r, !r.isGodot3
	header := "[gd_scene"
	if wire == scene3 || wire == scene4 {
		p.scene(v)
	} else {
		class, properties := propertiesOf(v, scriptAt)
		header = "[gd_resource type=" + p.quoted(cmp.Or(class, usualBase)) + p.optional("script_class", p.header.Get("script_class").Text())
		p.put("\n[resource]\n")
		p.assignments(properties, " = ")
	}
	if steps := len(r.externalIDs) + r.innerCount + 1; steps > 1 {
		header += " load_steps=" + strconv.Itoa(steps)
	}
	number := godot3Format
	if !r.isGodot3 {
		number++
	}
	header += " format=" + strconv.Itoa(number) + p.optional("uid", p.header.Get("uid").Text()) + "]\n" + "\n"[:min(len(r.external), 1)]
	p.out = slices.Concat([]byte(header), r.external, r.inner, p.out)
}

func (p *printer) optional(attribute, text string) string {
	if text == "" {
		return ""
	}
	return " " + attribute + "=" + p.quoted(text)
}

func (p *printer) scene(v schema.Value) {
	for _, m := range v.Members() {
		if !slices.ContainsFunc(sceneTags, func(tag string) bool { return m.Key == tag+"s" }) || m.Value.Kind() != schema.ListValue {
			p.note(fmt.Errorf("a scene has only lists of nodes, connections and editables, and not %.40q", m.Key))
		}
	}
	for _, tag := range sceneTags {
		for _, section := range v.Get(tag + "s").Items() {
			p.put("\n[", tag)
			for _, m := range section.With(propertiesKey, schema.Value{}).Members() {
				if !identifier.MatchString(m.Key) {
					p.note(fmt.Errorf("%.40q cannot name an attribute", m.Key))
				}
				p.put(" ", m.Key, "=")
				p.value(m.Value)
			}
			p.put("]\n")
			p.assignments(section.Get(propertiesKey).Members(), " = ")
		}
	}
}

func (p *printer) external(v schema.Value) {
	path, class, r := resourcePath(v), v.Get(baseKey).Text(), p.resources
	if r == nil {
		p.put("Resource(")
		if uid := p.uids[path]; uid != "" {
			p.put(p.quoted(uid), ", ")
		}
		p.put(p.quoted(path), ")")
		return
	}
	key := [2]string{path, class}
	if r.externalIDs[key] == "" {
		id := r.id(len(r.externalIDs) + 1)
		r.externalIDs[key] = id
		r.external = fmt.Appendf(r.external, "[ext_resource type=%s%s path=%s id=%s]\n", p.quoted(class), p.optional("uid", p.uids[path]), p.quoted(path), id)
	}
	p.put("ExtResource(", r.externalIDs[key], ")")
}

func (p *printer) subResource(v schema.Value) {
	if id := v.Get(unity.IDKey); id.Exists() {
		p.sharedResource(id.Text())
		return
	}
	p.put("SubResource(", p.addSection(v), ")")
}

func (p *printer) sharedResource(id string) {
	r := p.resources
	if v := r.shared[id]; v.Exists() {
		delete(r.shared, id)
		r.sharedIDs[id] = p.addSection(v)
	}
	if r.sharedIDs[id] == "" {
		p.note(errors.New("a link leads to no resource, or to one that holds it"))
	}
	p.put("SubResource(", r.sharedIDs[id], ")")
}

// addSection writes a sub-resource aside, and returns its id.
func (p *printer) addSection(v schema.Value) string {
	class, properties := propertiesOf(v, scriptAt)
	outer, r := p.out, p.resources
	p.out = nil
	p.assignments(properties, " = ")
	r.innerCount++
	id := r.id(r.innerCount)
	r.inner = fmt.Appendf(r.inner, "\n[sub_resource type=%s id=%s]\n%s", p.quoted(class), id, p.out)
	p.out = outer
	return id
}
