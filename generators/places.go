package generators

import (
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// A place is a pattern in real saves, such as /chests/*/gold. Unlike a site, it reaches inside a type "any".
type place struct {
	pattern string
	site    *site // nil inside "any"
	fields  map[placeKey]*place
	spots   []spot         // a sample of where real saves have it
	real    []schema.Value // a sample of the scalars that they have there
	met     int
	isSpare bool // some real save can do without it
}

type placeKey struct {
	name string
	site *site // the arms of a union can give one name several types
}

// A spot is one part of one real save.
type spot struct {
	save int
	at   route
}

// A route leads from the root to a part, by the index of each item and member.
type route []int

// A node is a part of a value, with what is known of its place.
type node struct {
	*place
	value schema.Value
	// loose means that what holds the part can do without it.
	loose bool
}

func lengthOf(v schema.Value) int { return len(v.Items()) + len(v.Members()) }

func childAt(v schema.Value, i int) schema.Value {
	if v.Kind() == schema.ListValue {
		return v.Items()[i]
	}
	return v.Members()[i].Value
}

// withChildren returns v with each child passed through change, and without those that it makes the zero Value.
func withChildren(v schema.Value, change func(i int, child schema.Value) schema.Value) schema.Value {
	if v.Kind() == schema.ListValue {
		items := make([]schema.Value, 0, len(v.Items()))
		for i, item := range v.Items() {
			item = change(i, item)
			if item.Exists() {
				items = append(items, item)
			}
		}
		return schema.List(items...).WithStyle(v.Style())
	}
	members := make([]schema.Member, 0, len(v.Members()))
	for i, m := range v.Members() {
		m.Value = change(i, m.Value)
		if m.Value.Exists() {
			members = append(members, m)
		}
	}
	return schema.Object(members...).WithStyle(v.Style())
}

// inner returns the site that describes v itself, inside what only says that it may be missing or which arm it is.
func (s *site) inner(v schema.Value) *site {
	for s != nil && (s.shape == nullable || s.shape == omittable || s.shape == union) {
		i := 0
		if s.shape == union {
			arm := s.typ.ChoiceOf(v)
			i = slices.IndexFunc(s.typ.Choices, func(c schema.Choice) bool {
				return arm != nil && arm.Name == c.Name && c.Type.Kind == schema.KindStruct
			})
		}
		if i < 0 {
			return nil
		}
		s = s.parts[i]
	}
	return s
}

// children returns the parts of a list or object. Those that are not to be touched have no place.
func (n node) children(graph *format.Graph) []node {
	s := n.site.inner(n.value)
	isOpen := n.site == nil || (s != nil && s.shape == leaf && !s.typ.Const.Exists() && len(s.typ.Values) == 0)
	nodes := make([]node, lengthOf(n.value))
	for i := range nodes {
		name, isItem := "*", n.value.Kind() == schema.ListValue
		if !isItem {
			name = n.value.Members()[i].Key
		}
		child := node{value: childAt(n.value, i)}
		switch {
		case graph.IsReserved(name):
		case isOpen:
			child.place, child.loose = n.child(name, nil), isItem && child.value.Kind() == schema.ObjectValue
		case s == nil:
		case s.shape == sequence || s.shape == dictionary:
			child.place, child.loose = n.child("*", s.parts[0]), s.typ.Kind != schema.KindSlots
		case s.shape == record:
			if f := slices.IndexFunc(s.typ.Fields, func(f *schema.Field) bool { return f.Name == name }); f >= 0 && !s.typ.Fields[f].ID {
				child.place, child.loose = n.child(name, s.parts[f]), s.parts[f].shape == omittable && !mayBeLink(s.typ, graph)
			}
		}
		nodes[i] = child
	}
	return nodes
}

// mayBeLink reports whether a struct's fields may be missing only because a link stands in its place.
func mayBeLink(t *schema.Type, graph *format.Graph) bool { return t.Field(graph.RefKey) != nil }

func (p *place) child(name string, s *site) *place {
	key := placeKey{name, s}
	if p.fields[key] == nil {
		if p.fields == nil {
			p.fields = map[placeKey]*place{}
		}
		p.fields[key] = &place{pattern: schema.Join(p.pattern, name), site: s}
	}
	return p.fields[key]
}

// keys spells a route through v as keys and indexes.
func (r route) keys(v schema.Value) []string {
	keys := make([]string, len(r))
	for depth, i := range r {
		keys[depth] = strconv.Itoa(i)
		if v.Kind() == schema.ObjectValue {
			keys[depth] = v.Members()[i].Key
		}
		v = childAt(v, i)
	}
	return keys
}

func (r route) in(v schema.Value) schema.Value {
	for _, i := range r {
		v = childAt(v, i)
	}
	return v
}

// An edit puts a part at a route. The zero Value takes out what is there.
type edit struct {
	at   route
	part schema.Value
}

// edited makes all the edits at once, so that none moves another's route.
func edited(v schema.Value, edits []edit) schema.Value {
	if len(edits) == 0 {
		return v
	}
	below := map[int][]edit{}
	for _, e := range edits {
		if len(e.at) == 0 {
			return e.part
		}
		below[e.at[0]] = append(below[e.at[0]], edit{e.at[1:], e.part})
	}
	return withChildren(v, func(i int, child schema.Value) schema.Value { return edited(child, below[i]) })
}
