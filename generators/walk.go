package generators

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// armOf returns the index of the arm that a union's value holds, or -1, and the arm's own value.
func (s *site) armOf(v schema.Value) (int, schema.Value) {
	arm, content := s.typ.Unwrap(v)
	if arm == nil {
		return -1, content
	}
	return slices.IndexFunc(s.typ.Choices, func(c schema.Choice) bool { return c.Name == arm.Name }), content
}

// member returns a struct's ith field, looking first where a generated value has it.
func (s *site) member(v schema.Value, i int) schema.Value {
	if members := v.Members(); i < len(members) && members[i].Key == s.typ.Fields[i].Name {
		return members[i].Value
	}
	return v.Get(s.typ.Fields[i].Name)
}

// isMissing reports whether v is the value of a nullable or omittable site that holds nothing.
func (s *site) isMissing(v schema.Value) bool {
	return (s.shape == nullable && v.Kind() == schema.NullValue) || (s.shape == omittable && !v.Exists())
}

// eachPart calls visit for what v directly contains, map keys included.
func (s *site) eachPart(v schema.Value, visit func(*site, schema.Value)) {
	switch s.shape {
	case record:
		for i, part := range s.parts {
			visit(part, s.member(v, i))
		}
	case union:
		if i, content := s.armOf(v); i >= 0 {
			visit(s.parts[i], content)
		}
	case nullable, omittable:
		if !s.isMissing(v) {
			visit(s.parts[0], v)
		}
	case sequence:
		for _, item := range v.Items() {
			visit(s.parts[0], item)
		}
	case dictionary:
		for _, m := range v.Members() {
			visit(s.key, s.key.typ.KeyValue(m.Key))
			visit(s.parts[0], m.Value)
		}
	}
}

// rebuild returns v with what it directly contains passed through change, which
// returns false for a part that cannot stay. Then so does rebuild, unless v can do without it.
func (s *site) rebuild(v schema.Value, change func(*site, schema.Value) (schema.Value, bool)) (schema.Value, bool) {
	switch s.shape {
	case record:
		return s.rebuildRecord(v, change)
	case union:
		i, content := s.armOf(v)
		if i < 0 {
			return v, true
		}
		content, ok := change(s.parts[i], content)
		return s.typ.Wrap(&s.typ.Choices[i], content), ok
	case nullable, omittable:
		if s.isMissing(v) {
			return v, true
		}
		if changed, ok := change(s.parts[0], v); ok {
			return changed, true
		}
		return s.simplest, s.isMissing(s.simplest)
	case sequence, dictionary:
		return s.rebuildContainer(v, change)
	}
	return v, true
}

func (s *site) rebuildRecord(v schema.Value, change func(*site, schema.Value) (schema.Value, bool)) (schema.Value, bool) {
	members := make([]schema.Member, 0, len(s.parts))
	for i, f := range s.typ.Fields {
		member, ok := change(s.parts[i], s.member(v, i))
		if !ok {
			return v, false
		}
		if isWritten(f, member) {
			members = append(members, schema.Member{Key: f.Name, Value: member})
		}
	}
	return schema.Object(members...), true
}

func (s *site) rebuildContainer(v schema.Value, change func(*site, schema.Value) (schema.Value, bool)) (schema.Value, bool) {
	c := collector{site: s, items: make([]schema.Value, 0, len(v.Items())), members: make([]schema.Member, 0, len(v.Members()))}
	for _, item := range v.Items() {
		if item, ok := change(s.parts[0], item); ok {
			c.add("", item)
		}
	}
	for _, m := range v.Members() {
		if key, ok := change(s.key, s.key.typ.KeyValue(m.Key)); ok {
			if item, ok := change(s.parts[0], m.Value); ok {
				c.add(key.Key(), item)
			}
		}
	}
	return c.value(), (s.typ.Kind != schema.KindSlots && (s.typ.Length == nil || c.length() >= s.typ.Length.Min)) || c.length() >= allowedLengths(s.typ).Min
}

// ownCopy returns v with every part that [site.editLinked] could write to made anew.
func (s *site) ownCopy(v schema.Value) schema.Value {
	if s.linked {
		v, _ = s.rebuild(v, func(part *site, v schema.Value) (schema.Value, bool) { return part.ownCopy(v), true })
	}
	return v
}

// editLinked is [site.rebuild] for the parts that hold ids or references. It changes structs in place.
func (s *site) editLinked(v schema.Value, change func(*site, schema.Value) (schema.Value, bool)) (schema.Value, bool) {
	if !s.linked {
		return v, true
	}
	if s.shape != record {
		return s.rebuild(v, change)
	}
	for _, i := range s.linkedParts {
		member, ok := change(s.parts[i], s.member(v, i))
		if !ok {
			return v, false
		}
		v = s.setMember(v, i, member)
	}
	return v, true
}

// setMember writes to a struct that nothing else holds, or remakes it if its members come or go.
func (s *site) setMember(v schema.Value, i int, member schema.Value) schema.Value {
	f, members, at := s.typ.Fields[i], v.Members(), i
	if at >= len(members) || members[at].Key != f.Name {
		at = slices.IndexFunc(members, func(m schema.Member) bool { return m.Key == f.Name })
	}
	switch written := isWritten(f, member); {
	case written && at >= 0:
		members[at].Value = member
	case written || at >= 0:
		v, _ = s.rebuildRecord(v.With(f.Name, member), func(_ *site, v schema.Value) (schema.Value, bool) { return v, true })
	}
	return v
}
