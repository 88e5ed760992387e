package hostile

import (
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/schema"
)

// A site is a field, or what a field's container holds, where a value first has it.
type site struct {
	// name is the same in every version that has the site, as in "Chest.loot/*".
	name             string
	pointer, pattern string
	typ              *schema.Type // less any optional; nil without a schema
	nullable         bool
	value            schema.Value
	field            *schema.Field // the innermost on the way
	isMember         bool
	parent           *site
}

// maxSiteDepth bounds the walk of a value that has no schema to bound it.
const maxSiteDepth = 32

// sitesOf lists the sites of a value, outermost first.
func sitesOf(t *schema.Type, v schema.Value) []*site {
	w := walk{seen: map[string]bool{}}
	w.visit(&site{value: v}, t, 0)
	return w.sites
}

// Sites returns the [Edit.Site] of each place in a value, at a fraction of the cost of its edits.
func Sites(t *schema.Type, v schema.Value) []string {
	var names []string
	for _, s := range sitesOf(t, v) {
		names = append(names, s.name)
	}
	return names
}

type walk struct {
	sites []*site
	seen  map[string]bool
}

func (w *walk) visit(s *site, t *schema.Type, depth int) {
	for t != nil && t.Kind == schema.KindOptional {
		t, s.nullable = t.Elem, true
	}
	if !s.value.Exists() || (s.nullable && s.value.Kind() == schema.NullValue) || depth > maxSiteDepth {
		return
	}
	s.typ = t
	if !w.seen[s.name] {
		w.sites, w.seen[s.name] = append(w.sites, s), true
	}
	switch {
	case t == nil:
		w.visitUntyped(s, depth)
	case t.Kind == schema.KindStruct:
		w.visitFields(s, t, s.name, depth)
	case t.Kind == schema.KindUnion:
		w.visitArm(s, depth)
	case t.Kind == schema.KindMap:
		for _, m := range s.value.Members() {
			w.visit(s.inner(m.Key, "*", m.Value), t.Elem, depth+1)
		}
	case t.Kind != schema.KindAny:
		for i, item := range s.value.Items() {
			w.visit(s.inner(strconv.Itoa(i), "*", item), t.Elem, depth+1)
		}
	}
}

func (s *site) inner(key, selector string, v schema.Value) *site {
	return &site{
		name: s.name + "/*", pointer: schema.Join(s.pointer, key), pattern: schema.Join(s.pattern, selector),
		value: v, field: s.field, parent: s,
	}
}

func (s *site) member(name, key string) *site {
	m := s.inner(key, key, s.value.Get(key))
	m.name, m.isMember = name, true
	return m
}

// visitFields names a field after its struct, so that a type which is used in ten places is damaged in one.
func (w *walk) visitFields(s *site, t *schema.Type, owner string, depth int) {
	if t.Name != "" && s.parent != nil {
		owner = t.Name
	}
	for _, f := range t.Fields {
		m := s.member(owner+"."+f.Name, f.Name)
		m.field = f
		w.visit(m, f.Type, depth+1)
	}
}

func (w *walk) visitArm(s *site, depth int) {
	arm := s.typ.ChoiceOf(s.value)
	if arm == nil {
		return
	}
	// Paths inside a list's item name its arm. The item's own does not, as any arm would do.
	held := *s
	if s.parent != nil && s.parent.value.Kind() == schema.ListValue && arm.Name != "" {
		held.pattern = schema.Join(s.parent.pattern, s.typ.Tag+"="+s.typ.Stored(arm).Key())
	}
	if arm.Type.Kind == schema.KindStruct {
		w.visitFields(&held, arm.Type, s.name+"|"+arm.Name, depth)
	} else {
		w.visit(held.member(s.name+"|"+arm.Name, "value"), arm.Type, depth+1)
	}
}

// visitUntyped looks at the first few members of an object, which may be a map of thousands.
func (w *walk) visitUntyped(s *site, depth int) {
	const mostMembers = 64
	for i, item := range s.value.Items() {
		w.visit(s.inner(strconv.Itoa(i), "*", item), nil, depth+1)
	}
	for _, m := range s.value.Members()[:min(len(s.value.Members()), mostMembers)] {
		w.visit(s.member(schema.Join(s.name, m.Key), m.Key), nil, depth+1)
	}
}

// enclosing returns the nearest site above s that holds a struct of that type, or nil.
func (s *site) enclosing(t *schema.Type) *site {
	for above := s.parent; above != nil; above = above.parent {
		if above.typ == t || (above.typ != nil && slices.ContainsFunc(above.typ.Choices, func(c schema.Choice) bool { return c.Type == t })) {
			return above
		}
	}
	return nil
}

func (s *site) is(kinds ...schema.Kind) bool {
	return s.typ != nil && slices.Contains(kinds, s.typ.Kind)
}
