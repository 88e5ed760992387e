package loadrules

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A content is what some saves show inside one byte array, or in the tail of a property list.
type content struct {
	properties  *shape
	parts, tail *content
}

// A source is one table of types in the save being read.
type source struct {
	dialect unreal.Dialect
	types   map[string]schema.Value // by scope
	met     map[metKey]*property
	// isNested keeps the structs inside arrays apart from the save's own, which are then judged as if nothing were opened.
	isNested bool
	// opened returns the source for the save's opened arrays.
	opened func(oldTags bool) *source
}

type metKey struct {
	owner      *shape
	scope, key string
}

func newSource(dialect unreal.Dialect, types schema.Value, isNested bool) *source {
	s := &source{dialect: dialect, types: map[string]schema.Value{}, met: map[metKey]*property{}, isNested: isNested}
	for _, m := range types.Members() {
		s.types[m.Key] = m.Value
	}
	return s
}

func sourceOf(save schema.Value, isNested bool) *source {
	dialect, nested := unreal.SaveDialect(save.Get("header")), save.Get(unreal.NestedKey)
	own := newSource(dialect, save.Get("types"), isNested)
	byOldTags := map[bool]*source{
		false: newSource(dialect, nested.Get("types"), true),
		true:  newSource(dialect.WithOldTags(), nested.Get("oldTypes"), true),
	}
	own.opened = func(oldTags bool) *source { return byOldTags[oldTags] }
	for _, s := range byOldTags {
		s.opened = own.opened
	}
	return own
}

// addContent surveys a value if it is opened. The name is for its types, and the scope has its tags.
func (s *survey) addContent(to **content, name, scope string, v schema.Value) {
	if !unreal.IsOpened(v) {
		return
	}
	if *to == nil {
		*to = &content{}
	}
	c, outer, form := *to, s.source, v.Get(unreal.FormKey)
	if file := form.Get("file"); file.Exists() {
		s.source, scope = sourceOf(file, true), classOf(file)
	} else {
		s.source = s.opened(form.Get("oldTags").Bool())
	}
	if list := v.Get(unreal.PropertiesKey); list.Exists() {
		if c.properties == nil {
			c.properties = s.newShape(name)
			c.properties.mayMixClasses = true
		}
		// An object leaves out what is at its class's default, even if its bytes are in a container.
		s.add(c.properties, scope, list, false)
	}
	for _, part := range v.Get(unreal.PartsKey).Items() {
		s.addContent(&c.parts, name+"Part", scope, part)
	}
	s.addContent(&c.tail, name+"Tail", unreal.TailScope(scope), v.Get(unreal.TailKey))
	s.source = outer
}

// eachShapePair visits the property lists that two contents have in the same place. One of a pair may be nil.
func eachShapePair(old, now *content, path string, visit func(old, now *shape, path string)) {
	if old == nil || now == nil {
		return
	}
	visit(old.properties, now.properties, schema.Join(path, unreal.PropertiesKey))
	eachShapePair(old.parts, now.parts, schema.Join(path, unreal.PartsKey)+"/*", visit)
	eachShapePair(old.tail, now.tail, schema.Join(path, unreal.TailKey), visit)
}

// mayBeOfSomeClass reports whether a property may belong to just one of several classes that share a shape.
func (s *shape) mayBeOfSomeClass(p *property) bool {
	return s.mayMixClasses && len(p.values) < s.instances
}

// typeOfContent describes opened arrays. It always has a tail, which is all of an array that cannot be opened.
func (b *builder) typeOfContent(name string, c *content) *schema.Type {
	t := &schema.Type{Kind: schema.KindStruct, Name: b.unusedName(name + "Bytes")}
	add := func(key string, of *schema.Type) {
		t.Fields = append(t.Fields, &schema.Field{Name: key, Type: of, Omittable: true})
	}
	if c.properties != nil {
		add(unreal.PropertiesKey, b.structOf(c.properties))
	}
	if c.parts != nil {
		add(unreal.PartsKey, &schema.Type{Kind: schema.KindList, Elem: b.typeOfContent(name+"Part", c.parts)})
	}
	if c.tail != nil {
		add(unreal.TailKey, b.typeOfContent(name+"Tail", c.tail))
	} else {
		add(unreal.TailKey, anything())
	}
	return t
}

// unvariedBytes is for an array that is not opened, which may hold anything.
func unvariedBytes() *schema.Type {
	return &schema.Type{Kind: schema.KindBytes, Seen: []schema.Value{schema.String("")}}
}

// followBytes keeps an array from changing its type between versions only because one's samples could be opened.
func followBytes(old, now *schema.Type, visited map[*schema.Type]bool) {
	if old == nil || now == nil || visited[now] {
		return
	}
	visited[now] = true
	followBytes(old.Elem, now.Elem, visited)
	for _, f := range now.Fields {
		switch was := old.Field(f.Name); {
		case was == nil:
		case holdsBytes(was.Type) && unreal.IsOpenedType(f.Type):
			f.Type = unvariedBytes()
		case unreal.IsOpenedType(was.Type) && holdsBytes(f.Type):
			f.Type = anything()
		default:
			followBytes(was.Type, f.Type, visited)
		}
	}
}

func holdsBytes(t *schema.Type) bool {
	return t.Kind == schema.KindBytes || (t.Kind == schema.KindList && t.Elem.Kind == schema.KindUint8)
}

// isInsideBytes reports whether a path leads into an array that a schema, which may be nil, leaves as bytes.
func isInsideBytes(s *schema.Schema, path string) bool {
	keys := strings.Split(path, "/")
	for i := range keys {
		if !slices.Contains(openedKeys, keys[i]) {
			continue
		}
		owner, key := ownerOf(s, strings.Join(keys[:i], "/"))
		if owner == nil || !unreal.Opens(s.Root) || holdsBytes(typeAt(owner, key)) {
			return true
		}
	}
	return false
}

var openedKeys = []string{unreal.PropertiesKey, unreal.PartsKey, unreal.TailKey}

// openedLike opens the bytes in an expected value wherever the loaded one is opened.
func openedLike(expected, loaded schema.Value, open func([]byte) schema.Value) schema.Value {
	if unreal.IsOpened(loaded) && !unreal.IsOpened(expected) {
		data, isBytes := unreal.RawBytes(expected)
		if !isBytes {
			data, isBytes = expected.Bytes()
		}
		if isBytes && len(data) > 0 {
			return open(data)
		}
	}
	switch {
	case expected.Kind() != loaded.Kind() || loaded.Len() == 0:
	case expected.Kind() == schema.ListValue:
		items := slices.Clone(expected.Items())
		for i, item := range items {
			items[i] = openedLike(item, loaded.Items()[min(i, loaded.Len()-1)], open)
		}
		return schema.List(items...)
	default:
		members, byKey := slices.Clone(expected.Members()), indexed(loaded.Members())
		for i, m := range members {
			members[i].Value = openedLike(m.Value, byKey[m.Key].Value, open)
		}
		return schema.Object(members...)
	}
	return expected
}

// withoutForms takes the framing out of each opened array. It copies only what it changes.
func withoutForms(v schema.Value) (_ schema.Value, changed bool) {
	if unreal.IsOpened(v) {
		v, changed = v.With(unreal.FormKey, schema.Value{}), true
	}
	var items []schema.Value
	for i, item := range v.Items() {
		if bare, differs := withoutForms(item); differs {
			if items == nil {
				items = slices.Clone(v.Items())
			}
			items[i] = bare
		}
	}
	var members []schema.Member
	for i, m := range v.Members() {
		if bare, differs := withoutForms(m.Value); differs {
			if members == nil {
				members = slices.Clone(v.Members())
			}
			members[i].Value = bare
		}
	}
	switch {
	case items != nil:
		return schema.List(items...), true
	case members != nil:
		return schema.Object(members...), true
	}
	return v, changed
}
