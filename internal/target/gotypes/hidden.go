package gotypes

import (
	"reflect"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

const transientWord = "transient"

// A hiddenField is a Go field that holds state, and that the schema does not have.
type hiddenField struct {
	origin
	pattern string
	// sealed means that its struct writes itself, and may keep its fields in any relation.
	sealed bool
}

// isLeftAlone reports whether a field's tag keeps it out of the schema and of every comparison.
func isLeftAlone(f reflect.StructField) bool {
	tag := strings.TrimSpace(f.Tag.Get(tagKey))
	return tag == "-" || tag == transientWord
}

// mayBeLost is true of a field whose value after a load does not matter.
func mayBeLost(f reflect.StructField) bool {
	words := split(f.Tag.Get(tagKey), ',')
	return f.Name == "_" || isLeftAlone(f) || slices.Contains(words, transientWord) || slices.Contains(words, "volatile")
}

// owns reports whether a type is the game's own, so that its author can tag its fields.
func (m *Model) owns(t reflect.Type) bool {
	pkg := strings.TrimSuffix(t.PkgPath(), "_test")
	module := m.locator.module
	inModule := module != "" && strings.HasPrefix(pkg+"/", module+"/")
	return inModule || pkg == "" || pkg == strings.TrimSuffix(m.root.goType.PkgPath(), "_test")
}

// A search goes through the saved parts of a live state to its hidden fields.
type search struct {
	model   *Model
	visit   func(hiddenField, reflect.Value)
	changes bool // visit sets fields
	outer   []reflect.Type
	walk    walk
}

func (m *Model) eachHidden(state reflect.Value, changes bool, visit func(hiddenField, reflect.Value)) {
	s := &search{model: m, visit: visit, changes: changes, walk: walk{once: true}}
	s.value(state, "")
}

// showsAll reports whether no value of a type can have a hidden field, which spares looking through each.
func (m *Model) showsAll(t reflect.Type) bool {
	shows, known := m.transparent[t]
	if known {
		return shows
	}
	m.transparent[t] = false // for a type that contains itself
	switch c := m.described[t]; t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		shows = m.showsAll(t.Elem())
	case reflect.Struct:
		shows = c != nil && !c.byHand
		for i := 0; shows && i < t.NumField(); i++ {
			isSaved := func(f *field) bool { return slices.Equal(f.member.Index, []int{i}) }
			shows = mayBeLost(t.Field(i)) || (slices.ContainsFunc(c.fields, isSaved) && m.showsAll(t.Field(i).Type))
		}
	default:
		shows = t.Kind() != reflect.Interface
	}
	m.transparent[t] = shows
	return shows
}

func (s *search) value(x reflect.Value, pattern string) {
	if !x.IsValid() || s.model.showsAll(x.Type()) {
		return
	}
	switch x.Kind() {
	case reflect.Pointer:
		if !x.IsNil() && s.walk.enter(x) {
			s.value(x.Elem(), pattern)
		}
	case reflect.Interface:
		s.copyOf(x.Elem(), pattern, x.Set)
	case reflect.Slice, reflect.Array:
		if x.Len() == 0 || !mayHoldStructs(x.Type().Elem()) {
			return
		}
		if x.Kind() == reflect.Slice && !s.walk.enter(x) {
			return
		}
		for i := range x.Len() {
			s.value(x.Index(i), pattern+"/*")
		}
	case reflect.Map:
		if mayHoldStructs(x.Type().Elem()) && s.walk.enter(x) {
			for _, key := range x.MapKeys() {
				s.copyOf(x.MapIndex(key), pattern+"/*", func(elem reflect.Value) { x.SetMapIndex(key, elem) })
			}
		}
	case reflect.Struct:
		s.structure(addressable(x), pattern)
	default:
	}
}

func mayHoldStructs(t reflect.Type) bool {
	return t.Kind() >= reflect.Array && t.Kind() != reflect.String
}

// copyOf searches a value that cannot be changed where it is.
func (s *search) copyOf(x reflect.Value, pattern string, putBack func(reflect.Value)) {
	if !x.IsValid() {
		return
	}
	x = addressable(x)
	s.value(x, pattern)
	if s.changes {
		putBack(x)
	}
}

func (s *search) structure(x reflect.Value, pattern string) {
	s.outer = append(s.outer, x.Type())
	switch c := s.model.described[x.Type()]; {
	case c != nil && !c.byHand:
		s.fields(x, pattern, c, nil)
	case x.NumField() == 1 && x.Field(0).Kind() == reflect.Interface:
		s.value(fieldOf(x, 0), pattern)
	default:
		s.fields(x, pattern, &codec{byHand: true}, nil)
	}
	s.outer = s.outer[:len(s.outer)-1]
}

// fields goes through the struct of c, or the one that is embedded in it at an index.
func (s *search) fields(x reflect.Value, pattern string, c *codec, at []int) {
	for i := range x.NumField() {
		declared, index := x.Type().Field(i), append(slices.Clip(at), i)
		saved := slices.IndexFunc(c.fields, func(f *field) bool {
			return len(f.member.Index) >= len(index) && slices.Equal(f.member.Index[:len(index)], index)
		})
		switch part := fieldOf(x, i); {
		case mayBeLost(declared):
		case saved < 0:
			if s.model.owns(x.Type()) && s.model.canFill(declared.Type, s.outer) {
				s.visit(hiddenField{origin{x.Type(), declared.Name}, schema.Join(pattern, declared.Name), c.byHand}, part)
			}
		case len(c.fields[saved].member.Index) == len(index):
			s.value(part, schema.Join(pattern, c.fields[saved].Name))
		case reflect.Indirect(part).IsValid():
			s.fields(reflect.Indirect(part), pattern, c, index)
		}
	}
}
