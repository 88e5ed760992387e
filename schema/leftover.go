package schema

import (
	"slices"
	"strings"
)

// A leftover is a part of a save that the next version's schema has no place for, and that
// nobody has given up. A schema may be wrong, so the part stays in the expected value as it
// is, until a later version has a place for it or the loaded save is compared with it.
type leftover int

// Why an old field is left over.
const (
	unseen     leftover = iota + 1 // the next version's samples do not show it
	removed                        // the static rules report it
	partlyRead                     // a formula reads some of its fields
)

// withLeftovers adds to a converted struct the members of the old one that no plan took.
func (r *stepRun) withLeftovers(c *conversion, old, converted Value) Value {
	for _, f := range c.gone {
		if rest := r.remainder(f, old.Get(f.Name)); rest.Exists() {
			converted = c.withLeftover(old, converted, Member{f.Name, rest})
		}
	}
	for _, m := range unnamedMembers(c.old, old) {
		converted = c.withLeftover(old, converted, m)
	}
	return converted
}

// remainder returns what is left over of a field that is gone, or the zero Value.
func (s *step) remainder(f *Field, v Value) Value {
	switch s.leftovers[f] {
	case unseen:
		return v
	case removed:
		if !s.inferred() { // there the loader says what is gone, and a later version may take it up again
			v.head |= reportedGone
		}
		return v
	case partlyRead:
		t := f.Type.withoutOptional()
		members := unnamedMembers(t, v)
		for _, inner := range t.Fields {
			if rest := s.remainder(inner, v.Get(inner.Name)); rest.Exists() && !rest.has(reportedGone) {
				members = append(members, Member{inner.Name, rest})
			}
		}
		if len(members) > 0 {
			return Object(members...)
		}
	}
	return Value{}
}

func (c *conversion) withLeftover(old, converted Value, m Member) Value {
	if isUnknown(m.Value) || slices.Contains(c.new.Dropped, m.Key) {
		return converted
	}
	if heir := heirOf(c.fields, old, m); heir != nil {
		return converted.With(heir.Name, restamped(heir.Type, m.Value))
	}
	if c.new.Field(m.Key) != nil {
		return converted // the name has passed to another value
	}
	return converted.With(m.Key, m.Value)
}

// heirOf returns the new field that takes up a leftover member of old, or nil.
func heirOf(plans []fieldPlan, old Value, m Member) *Field {
	if m.Value.has(reportedGone) {
		return nil
	}
	for _, plan := range plans {
		f := plan.field
		isNamed := f.Was == m.Key || (f.Was == "" && f.Name == m.Key)
		hasValue := plan.formula != nil || (plan.source != nil && holdsValue(old.Get(plan.source.Name)))
		if isNamed && !hasValue {
			return f
		}
	}
	return nil
}

func holdsValue(v Value) bool { return v.Exists() && !isUnknown(v) }

// unnamedMembers returns the members of an object that a struct has no field for.
func unnamedMembers(t *Type, v Value) []Member {
	var unnamed []Member
	next := 0 // members mostly come in the order of the fields
	for _, m := range v.Members() {
		if next < len(t.Fields) && t.Fields[next].Name == m.Key {
			next++
			continue
		}
		hasKey := func(f *Field) bool { return f.Name == m.Key }
		if skipped := slices.IndexFunc(t.Fields[next:], hasKey); skipped >= 0 {
			next += skipped + 1
		} else if !slices.ContainsFunc(t.Fields[:next], hasKey) {
			unnamed = append(unnamed, m)
		}
	}
	return unnamed
}

// leftoverChoice takes an enum member or a union's arm that the step has no plan for.
// It returns the zero Value if the new version gives that arm up.
func (r *stepRun) leftoverChoice(c *conversion, v Value) Value {
	name := v.Key()
	if c.old.Kind == KindUnion {
		name = v.Get(c.old.Tag).Key()
	}
	if slices.Contains(c.new.Dropped, name) {
		r.removed = true
		return Value{}
	}
	successor := c.new.Choice(c.new.Replaced[name])
	switch {
	case c.new.Replaced[name] == "" || successor == nil:
		return restamped(c.new, v)
	case c.new.Kind == KindEnum:
		return c.new.Stored(successor)
	}
	return restamped(c.new, v.With(c.old.Tag, Value{}).With(c.new.Tag, c.new.Stored(successor)))
}

// isLeftoverArm reports whether a list's item is an arm that the list's union does not have.
func (t *Type) isLeftoverArm(item Value) bool {
	return t.Elem != nil && t.Elem.Kind == KindUnion && t.Elem.ChoiceOf(item) == nil
}

// restamped returns a value from another version with this type's constants, which every version sets anew.
func restamped(t *Type, v Value) Value {
	switch {
	case t.Const.Exists():
		return t.Const
	case t.Kind == KindOptional && v.Kind() != NullValue:
		return restamped(t.Elem, v)
	case t.Kind == KindUnion && t.ChoiceOf(v) != nil:
		arm, content := t.Unwrap(v)
		if arm.Type.Kind != KindStruct {
			return v.With(armContent, restamped(arm.Type, content))
		}
		return t.Wrap(arm, restamped(arm.Type, content))
	}
	return t.mapParts(v, restamped)
}

// A value that no schema places has come back if its name is only spelt another way, as player_info is for Player-Info.

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func isSameName(a, b string) bool {
	return strings.EqualFold(separators.Replace(a), separators.Replace(b))
}

// memberCalled returns the loaded member of a name, or else one of another spelling that no saved value is meant for.
func memberCalled(expected, actual Value, name string) Value {
	if exact := actual.Get(name); exact.Exists() {
		return exact
	}
	for _, m := range actual.Members() {
		if isSameName(m.Key, name) && !holdsValue(expected.Get(m.Key)) {
			return m.Value
		}
	}
	return Value{}
}

// respeltArm returns an item of a union with its tag as the union spells it.
func respeltArm(t *Type, item Value) Value {
	for i := range t.Choices {
		if tag := t.Stored(&t.Choices[i]); tag.Text() != "" && isSameName(tag.Text(), item.Get(t.Tag).Text()) {
			return item.With(t.Tag, tag)
		}
	}
	return item
}
