package gotypes

import (
	"reflect"
	"slices"
	"strings"
	"time"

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
	return inModule || pkg == "" || pkg == m.rootPackage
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

// writesNothing is true of another module's struct that is saved as an empty one, as a *rand.Rand or a list.List is.
func (m *Model) writesNothing(t reflect.Type) bool {
	c := m.described[pointee(t)]
	return c != nil && !c.byHand && len(c.fields) == 0 && c.goType.Size() > 0 && !m.owns(c.goType)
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
		shows = c != nil && !c.byHand && !m.writesNothing(t)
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
	case isTime(x.Type()):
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
			isLink := s.model.linkAt(origin{x.Type(), declared.Name}.String()) != nil
			if !isLink && s.model.owns(x.Type()) && s.model.canFill(declared.Type, s.outer) {
				s.visit(hiddenField{origin{x.Type(), declared.Name}, schema.Join(pattern, declared.Name), c.byHand}, part)
			}
		case len(c.fields[saved].member.Index) == len(index) && s.model.writesNothing(declared.Type):
			s.visit(hiddenField{origin{x.Type(), declared.Name}, schema.Join(pattern, c.fields[saved].Name), true}, part)
		case len(c.fields[saved].member.Index) == len(index):
			s.value(part, schema.Join(pattern, c.fields[saved].Name))
		case reflect.Indirect(part).IsValid():
			s.fields(reflect.Indirect(part), pattern, c, index)
		}
	}
}

var timeType = reflect.TypeFor[time.Time]()

// isTime is also true of a type such as "type Stamp time.Time", whose fields are not the game's to keep.
func isTime(t reflect.Type) bool { return t.Kind() == reflect.Struct && t.ConvertibleTo(timeType) }

func timeIn(x reflect.Value) time.Time {
	instant, _ := reflect.TypeAssert[time.Time](x.Convert(timeType))
	return instant
}

func setTime(x reflect.Value, instant time.Time) { x.Set(reflect.ValueOf(instant).Convert(x.Type())) }

// canFill reports whether a value of t can be made up and compared. A pointer
// to one of the outer structs is a link back to an owner, and no state.
func (m *Model) canFill(t reflect.Type, outer []reflect.Type) bool {
	if isTime(t) {
		return true
	}
	within := append(slices.Clip(outer), t)
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr:
		return false
	case reflect.Interface:
		return t.NumMethod() == 0
	case reflect.Pointer:
		return (isTime(t.Elem()) || m.owns(t.Elem())) && !slices.Contains(within, t.Elem()) && m.canFill(t.Elem(), within)
	case reflect.Slice, reflect.Array:
		return !slices.Contains(within, t.Elem()) && m.canFill(t.Elem(), within)
	case reflect.Map:
		return !slices.Contains(within, t.Elem()) && m.canFill(t.Key(), within) && (t.Elem().Size() == 0 || m.canFill(t.Elem(), within))
	case reflect.Struct:
		return !isIncomplete(t) && len(m.fillable(t, within)) > 0
	default:
		return true
	}
}

// fillable returns the indexes of a struct's fields that hold state. Another package's struct has none, unless it hides nothing.
func (m *Model) fillable(t reflect.Type, within []reflect.Type) []int {
	var indexes []int
	for i := range t.NumField() {
		f := t.Field(i)
		if !f.IsExported() && !m.owns(t) {
			return nil
		}
		if !mayBeLost(f) && !slices.Contains(within, f.Type) && m.canFill(f.Type, within) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// fill sets x to a value that is made of the small number n.
func (m *Model) fill(x reflect.Value, n int, outer []reflect.Type) {
	t := x.Type()
	within := append(slices.Clip(outer), t)
	made := func(t reflect.Type) reflect.Value {
		part := reflect.New(t).Elem()
		m.fill(part, n, within)
		return part
	}
	if generator := m.generators[t]; generator != nil {
		if drawn, err := draw(generator, t, 1, n); err == nil {
			x.Set(drawn[len(drawn)-1])
			return
		}
	}
	number, text := schema.Int(int64(n)), string(rune('a'+n))
	switch kind := t.Kind(); {
	case isTime(t):
		setTime(x, time.Date(2001, time.February, n, 0, 0, 0, 0, time.UTC))
	case kind == reflect.Pointer:
		x.Set(made(t.Elem()).Addr())
	case kind == reflect.Slice:
		x.Set(reflect.Append(reflect.Zero(t), made(t.Elem())))
	case kind == reflect.Array:
		for i := range x.Len() {
			m.fill(x.Index(i), n, within)
		}
	case kind == reflect.Map:
		x.Set(reflect.MakeMap(t))
		x.SetMapIndex(made(t.Key()), made(t.Elem()))
	case kind == reflect.Struct:
		for _, i := range m.fillable(t, within) {
			m.fill(fieldOf(x, i), n, within)
		}
	case t == reflect.TypeFor[time.Duration]():
		x.SetInt(int64(n) * int64(time.Hour)) // whole in any unit that a game may save it in
	case kind == reflect.Bool:
		x.SetBool(true)
	case kind == reflect.String:
		x.SetString(text)
	case kind == reflect.Interface && x.NumMethod() == 0:
		x.Set(reflect.ValueOf(text))
	case x.CanComplex():
		setScalar(schema.List(number, number), x)
	default:
		setScalar(number, x)
	}
}
