package schema

import (
	"slices"
	"strconv"
	"strings"
)

// withNames returns a copy of s in which every type that a file can spell only
// by name has one: a definition inside angle brackets, or a type that contains itself.
func (s *Schema) withNames() *Schema {
	s = s.clone()
	taken := map[string]bool{"": true}
	for _, t := range s.Types() {
		taken[t.Name] = true
	}
	counts := map[string]int{}
	name := func(t *Type) {
		base := strings.ToUpper(string(t.Kind[:1])) + string(t.Kind[1:])
		for taken[t.Name] {
			counts[base]++
			t.Name = base + strconv.Itoa(counts[base])
		}
		taken[t.Name] = true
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
		t.Fields, t.Choices = slices.Clone(t.Fields), slices.Clone(t.Choices)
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
