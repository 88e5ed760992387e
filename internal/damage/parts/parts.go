// Package parts finds the parts of a value that are of a certain type.
package parts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A Part is a value within a save. Pattern is its place as a finding's path spells it.
type Part struct {
	Type             *schema.Type
	Value            schema.Value
	Pointer, Pattern string
	// Field is the innermost field on the way, or nil.
	Field *schema.Field
}

// Slots returns each list of slots in a save, a list before those that it holds.
func Slots(s *schema.Schema, save schema.Value) []Part {
	return find(s, save, func(p Part) bool { return p.Type.Kind == schema.KindSlots && len(p.Value.Items()) > 0 })
}

// Named returns each map or keyed list that has more than one entry, likewise.
func Named(s *schema.Schema, save schema.Value) []Part {
	return find(s, save, func(p Part) bool {
		return (p.Type.Kind == schema.KindMap && len(p.Value.Members()) > 1) || (len(p.Type.ItemKey) > 0 && len(p.Value.Items()) > 1)
	})
}

// HidesOrder reports whether a map's or a keyed list's first and last entries differ in name alone, so that a swap would not show.
func (p Part) HidesOrder() bool {
	if members := p.Value.Members(); len(members) > 0 {
		return members[0].Value.Equal(members[len(members)-1].Value)
	}
	items := p.Value.Items()
	first, last := items[0], items[len(items)-1]
	for _, name := range p.Type.ItemKey {
		first = first.With(name, last.Get(name))
	}
	return p.Type.ItemKey != nil && first.Equal(last)
}

// Patterns returns the parts' patterns, each once.
func Patterns(all []Part) (patterns []string) {
	for _, p := range all {
		if !slices.Contains(patterns, p.Pattern) {
			patterns = append(patterns, p.Pattern)
		}
	}
	return patterns
}

// Within reports whether a pointer or a pattern is at another, or below it.
func Within(path, outer string) bool { return path == outer || strings.HasPrefix(path, outer+"/") }

func find(s *schema.Schema, save schema.Value, wanted func(Part) bool) (found []Part) {
	if s != nil {
		Part{Type: s.Root, Value: save}.walk(func(p Part) {
			if wanted(p) {
				found = append(found, p)
			}
		})
	}
	return found
}

func (p Part) walk(visit func(Part)) {
	into := func(t *schema.Type, v schema.Value, key, keyInPattern string) {
		if v.IsContainer() {
			Part{t, v, schema.Join(p.Pointer, key), schema.Join(p.Pattern, keyInPattern), p.Field}.walk(visit)
		}
	}
	switch p.Type.Kind {
	case schema.KindOptional:
		p.Type = p.Type.Elem
		p.walk(visit)
	case schema.KindUnion:
		if arm := p.Type.ChoiceOf(p.Value); arm != nil && arm.Type.Kind == schema.KindStruct {
			p.Type = arm.Type
			p.walk(visit)
		} else if arm != nil {
			into(arm.Type, p.Value.Get("value"), "value", "value")
		}
	case schema.KindStruct:
		for _, f := range p.Type.Fields {
			p.Field = f
			into(f.Type, p.Value.Get(f.Name), f.Name, f.Name)
		}
	case schema.KindMap:
		visit(p)
		for _, m := range p.Value.Members() {
			into(p.Type.Elem, m.Value, m.Key, "*")
		}
	case schema.KindList, schema.KindSet, schema.KindSlots:
		visit(p)
		for i, item := range p.Value.Items() {
			into(p.Type.Elem, item, strconv.Itoa(i), selector(p.Type.Elem, item))
		}
	}
}

func selector(t *schema.Type, item schema.Value) string {
	if t.Kind == schema.KindOptional {
		t = t.Elem
	}
	if arm := t.ChoiceOf(item); t.Kind == schema.KindUnion && arm != nil && arm.Name != "" {
		return t.Tag + "=" + t.Stored(arm).Key()
	}
	return "*"
}
