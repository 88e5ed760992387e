package gotypes

import (
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/compatcheck/compatcheck/schema"
)

// Equal reports whether two of a game's states are the same under its options, unexported fields included.
func Equal(a, b any, options []cmp.Option) bool {
	return cmp.Equal(a, b, everyField, cmp.Options(options))
}

var everyField = cmp.Exporter(func(reflect.Type) bool { return true })

// A diff is what go-cmp finds between two values of one hidden field. It is a [cmp.Reporter].
type diff struct {
	// lost holds the Go paths, from the field, of the parts that differ.
	lost []string
	// keptAny means that some other part is the same.
	keptAny bool
	path    cmp.Path
}

// diff compares the parts of two values that fill sets.
func (m *Model) diff(want, got reflect.Value) diff {
	var d diff
	sameSnapshot := cmp.Comparer(func(a, b any) bool {
		state := func(v any) schema.Value { return readAny(reflect.ValueOf(v), &walk{isSnapshot: true, stateOf: m}) }
		return state(a).Equal(state(b))
	})
	cmp.Equal(want.Interface(), got.Interface(), everyField, cmp.Reporter(&d),
		cmp.FilterPath(m.isUnfilled, cmp.Ignore()), cmp.FilterPath(isLeaf, sameSnapshot))
	return d
}

func (d *diff) PushStep(step cmp.PathStep) { d.path = append(d.path, step) }

func (d *diff) PopStep() { d.path = d.path[:len(d.path)-1] }

func (d *diff) Report(result cmp.Result) {
	if result.Equal() {
		d.keptAny = d.keptAny || !result.ByIgnore()
		return
	}
	var path strings.Builder
	for _, step := range d.path {
		switch step.(type) {
		case cmp.StructField, cmp.MapIndex:
			path.WriteString(step.String())
		case cmp.SliceIndex:
			path.WriteString("[*]")
		}
	}
	if !slices.Contains(d.lost, path.String()) {
		d.lost = append(d.lost, path.String())
	}
}

// isUnfilled reports whether a path ends at a struct's field that holds no state.
func (m *Model) isUnfilled(path cmp.Path) bool {
	field, isField := path.Last().(cmp.StructField)
	if !isField {
		return false
	}
	var outer []reflect.Type
	for _, step := range path[:len(path)-1] {
		outer = append(outer, step.Type())
	}
	return !slices.Contains(m.fillable(path.Index(-2).Type(), outer), field.Index())
}

// isLeaf picks the values that are compared whole, as snapshots. go-cmp would tell nil from
// empty and NaN from itself, match map keys by their addresses, and trust a game's Equal method.
func isLeaf(path cmp.Path) bool {
	t := path.Last().Type()
	want, _ := path.Last().Values()
	if _, hasEqual := t.MethodByName("Equal"); hasEqual || !want.IsValid() {
		return true
	}
	switch t.Kind() {
	case reflect.Struct:
		_, hasEqual := reflect.PointerTo(t).MethodByName("Equal")
		return hasEqual
	case reflect.Pointer, reflect.Array:
		return false
	case reflect.Slice:
		return want.Len() == 0
	case reflect.Map:
		return want.Len() == 0 || mayHoldStructs(t.Key())
	default:
		return true
	}
}
