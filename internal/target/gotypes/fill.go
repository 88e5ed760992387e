package gotypes

import (
	"reflect"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/schema"
)

var timeType = reflect.TypeFor[time.Time]()

// canFill reports whether a value of t can be made up and compared. A pointer
// to one of the outer structs is a link back to an owner, and no state.
func (m *Model) canFill(t reflect.Type, outer []reflect.Type) bool {
	if t == timeType {
		return true
	}
	within := append(slices.Clip(outer), t)
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr:
		return false
	case reflect.Interface:
		return t.NumMethod() == 0
	case reflect.Pointer:
		return (t.Elem() == timeType || m.owns(t.Elem())) && !slices.Contains(within, t.Elem()) && m.canFill(t.Elem(), within)
	case reflect.Slice, reflect.Array:
		return !slices.Contains(within, t.Elem()) && m.canFill(t.Elem(), within)
	case reflect.Map:
		return !slices.Contains(within, t.Elem()) && m.canFill(t.Key(), within) && (t.Elem().Size() == 0 || m.canFill(t.Elem(), within))
	case reflect.Struct:
		return len(m.fillable(t, within)) > 0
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
		if drawn, err := draw(generator, t, n); err == nil {
			x.Set(drawn[len(drawn)-1])
			return
		}
	}
	switch kind := t.Kind(); {
	case t == timeType:
		x.Set(reflect.ValueOf(time.Date(2001, time.February, n, 0, 0, 0, 0, time.UTC)))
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
	default:
		fillScalar(x, n)
	}
}

func fillScalar(x reflect.Value, n int) {
	number, text := schema.Int(int64(n)), string(rune('a'+n))
	switch {
	case x.Type() == reflect.TypeFor[time.Duration]():
		x.SetInt(int64(n) * int64(time.Hour)) // whole in any unit that a game may save it in
	case x.Kind() == reflect.Bool:
		x.SetBool(true)
	case x.Kind() == reflect.String:
		x.SetString(text)
	case x.Kind() == reflect.Interface && x.NumMethod() == 0:
		x.Set(reflect.ValueOf(text))
	case x.CanComplex():
		setScalar(schema.List(number, number), x)
	default:
		setScalar(number, x)
	}
}
