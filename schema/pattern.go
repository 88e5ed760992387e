package schema

import (
	"slices"
	"strconv"
	"strings"
)

// Find returns a pointer to each part of v that a pattern matches. A pattern is
// a JSON pointer in which * is any index or key, ** is any depth, and
// type=level,key=cave picks a list's items by their members.
func (v Value) Find(pattern string) []string {
	var pointers []string
	v.find(segments(pattern), new(trail), func(at trail, _ Value) { pointers = append(pointers, at.pointer()) })
	return pointers
}

func (v Value) find(pattern []string, at *trail, found func(trail, Value)) {
	if len(pattern) == 0 {
		found(*at, v)
		return
	}
	rest := pattern[1:]
	if pattern[0] == "**" {
		v.find(rest, at, found)
		rest = pattern
	}
	descend := func(part Value) {
		if (*at)[len(*at)-1].matches(pattern[0]) {
			part.find(rest, at, found)
		}
		at.back()
	}
	for i, item := range v.Items() {
		at.itemOf(nil, i, item)
		descend(item)
	}
	for _, m := range v.Members() {
		at.field(m.Key)
		descend(m.Value)
	}
}

func (t turn) matches(segment string) bool {
	switch {
	case segment == "*" || segment == "**":
		return true
	case t.kind != intoItem:
		return segment == t.key
	case strings.Contains(segment, "="):
		return t.item.isSelectedBy(segment)
	}
	return segment == strconv.Itoa(t.index)
}

// isSelectedBy also takes a comma as part of a value, as in $type=Sword, Assembly-CSharp.
func (v Value) isSelectedBy(selector string) bool {
	key, rest, _ := strings.Cut(selector, "=")
	if !v.Get(key).Exists() {
		return false
	}
	rest, begins := strings.CutPrefix(rest, v.Get(key).Key())
	return begins && (rest == "" || (rest[0] == ',' && strings.Contains(rest, "=") && v.isSelectedBy(rest[1:])))
}

// matches reports whether the trail is at a pattern.
func (t trail) matches(pattern []string) bool {
	switch {
	case len(pattern) == 0:
		return len(t) == 0
	case pattern[0] == "**":
		return t.matches(pattern[1:]) || (len(t) > 0 && t[1:].matches(pattern))
	}
	return len(t) > 0 && t[0].matches(pattern[0]) && t[1:].matches(pattern[1:])
}

// typesAt returns the types that a pattern can lead to.
func (t *Type) typesAt(pattern []string) []*Type {
	if len(pattern) == 0 || t.Kind == KindAny {
		return []*Type{t}
	}
	var found []*Type
	switch segment := pattern[0]; {
	case segment == "**":
		for _, inner := range (&Schema{Root: t}).Types() {
			found = append(found, inner.typesAt(pattern[1:])...)
		}
	case t.Kind == KindOptional:
		return t.Elem.typesAt(pattern)
	case t.Kind == KindUnion:
		for _, arm := range t.Choices {
			if arm.Type.Kind == KindStruct {
				found = append(found, arm.Type.typesAt(pattern)...)
			} else if segment == armContent || segment == "*" {
				found = append(found, arm.Type.typesAt(pattern[1:])...)
			}
		}
	case t.Kind == KindMap:
		return t.Elem.typesAt(pattern[1:])
	case t.Kind.isSequence():
		if _, err := strconv.Atoi(segment); err == nil || segment == "*" || strings.Contains(segment, "=") {
			return t.Elem.typesAt(pattern[1:])
		}
	}
	for _, f := range t.Fields {
		if f.Name == pattern[0] || pattern[0] == "*" {
			found = append(found, f.Type.typesAt(pattern[1:])...)
		}
	}
	return slices.Compact(found)
}
