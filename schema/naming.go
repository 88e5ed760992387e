package schema

import (
	"strconv"
	"strings"
)

// withNames returns a copy of s in which every type that a file can spell only
// by name has one: a definition inside angle brackets, or a type that contains itself.
func (s *Schema) withNames() *Schema {
	s = s.clone()
	taken := map[string]bool{}
	for _, t := range s.Types() {
		taken[t.Name] = true
	}
	name := func(t *Type) {
		base := strings.ToUpper(string(t.Kind[:1])) + string(t.Kind[1:])
		for n := 1; t.Name == ""; n++ {
			if candidate := base + strconv.Itoa(n); !taken[candidate] {
				t.Name, taken[candidate] = candidate, true
			}
		}
	}
	for _, t := range s.Types() {
		for _, argument := range []*Type{t.Key, t.Elem} {
			if argument != nil && argument.Name == "" && (needsDefinition(argument) || reaches(argument, argument, map[*Type]bool{})) {
				name(argument)
			}
		}
	}
	return s
}

// reaches reports whether goal is among t's arguments, with no name on the way.
func reaches(t, goal *Type, seen map[*Type]bool) bool {
	if t.Elem == nil || t.Elem.Name != "" || seen[t] {
		return false
	}
	seen[t] = true
	return t.Elem == goal || reaches(t.Elem, goal, seen)
}

func (s *Schema) clone() *Schema {
	copies := map[*Type]*Type{}
	for _, t := range s.Types() {
		copies[t] = new(*t)
	}
	for _, t := range copies {
		t.Key, t.Elem = copies[t.Key], copies[t.Elem]
		t.Fields, t.Choices = append([]*Field(nil), t.Fields...), append([]Choice(nil), t.Choices...)
		for i, f := range t.Fields {
			t.Fields[i] = new(*f)
			t.Fields[i].Type = copies[f.Type]
		}
		for i, c := range t.Choices {
			t.Choices[i].Type = copies[c.Type]
		}
	}
	whole := *s
	whole.Root = copies[s.Root]
	return &whole
}
