package gotypes

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// A graph is a live state's structs, and the places that hold or point at each.
type graph struct {
	model *Model
	root  reflect.Value
	spots []*spot
	// stopsAt picks the pointers that are not followed.
	stopsAt func(*spot) bool
	entered map[visit]bool
	// putBack stores the values that had to be copied out of maps and interfaces.
	putBack []func()
}

// A spot is one place that holds one of the game's structs, or may point at one.
type spot struct {
	// site is the Go field that it is, or is inside. It is "" for the root.
	site, path string
	// slot is a pointer, an interface, or the struct itself.
	slot reflect.Value
	// object is the pointer to that struct, and is invalid for nil.
	object reflect.Value
	// owners are the structs around it, the outermost first.
	owners      []reflect.Value
	inContainer bool
	// hidden means that the schema lacks its field, and mayBeLost that a tag says so of it or of what it is in.
	hidden, mayBeLost bool
}

func identityOf(object reflect.Value) visit { return visit{object.Pointer(), object.Type()} }

// graphOf takes a pointer to the saved struct.
func (m *Model) graphOf(state reflect.Value, stopsAt func(*spot) bool) *graph {
	g := &graph{model: m, root: state, stopsAt: stopsAt, entered: map[visit]bool{}}
	g.add(state.Elem(), spot{})
	return g
}

// isObject is false for an empty struct, as all of those have one address.
func (g *graph) isObject(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.Size() > 0 && t.Name() != "" && g.model.owns(t)
}

// add takes an addressable value.
func (g *graph) add(x reflect.Value, at spot) {
	switch x.Kind() {
	case reflect.Pointer, reflect.Interface:
		g.addPointer(x, at)
	case reflect.Struct:
		if g.isObject(x.Type()) {
			at.slot, at.object = x, x.Addr()
			g.spots = append(g.spots, new(at))
		}
		g.addFields(x, at)
	case reflect.Slice, reflect.Array:
		at.path, at.inContainer = at.path+"/*", true
		for i := 0; i < x.Len() && mayHoldStructs(x.Type().Elem()) && (x.Kind() == reflect.Array || i > 0 || g.isNew(x)); i++ {
			g.add(x.Index(i), at)
		}
	case reflect.Map:
		if !mayHoldStructs(x.Type().Elem()) || x.Len() == 0 || !g.isNew(x) {
			return
		}
		at.path, at.inContainer = at.path+"/*", true
		for _, key := range sortedKeys(x) {
			elem := addressable(x.MapIndex(key))
			g.add(elem, at)
			g.putBack = append(g.putBack, func() { x.SetMapIndex(key, elem) })
		}
	default:
	}
}

func (g *graph) isNew(reference reflect.Value) bool {
	here := identityOf(reference)
	isNew := !g.entered[here]
	g.entered[here] = true
	return isNew
}

func (g *graph) addPointer(slot reflect.Value, at spot) {
	x := slot
	if x.Kind() == reflect.Interface {
		x = x.Elem()
	}
	at.slot = slot
	switch {
	case !x.IsValid() || (x.Kind() == reflect.Pointer && x.IsNil()):
		g.spots = append(g.spots, new(at))
	case x.Kind() != reflect.Pointer:
		held := addressable(x)
		g.add(held, at)
		g.putBack = append(g.putBack, func() { slot.Set(held) })
	case !g.isObject(x.Type().Elem()):
		if g.isNew(x) && g.model.owns(x.Type().Elem()) {
			g.add(x.Elem(), at)
		}
	default:
		at.object = reflect.ValueOf(x.Interface()) // as it is now, whatever the slot is set to
		// A state that is passed by value is a copy of the struct that its parts point back at.
		if x.Type() == g.root.Type() && reflect.DeepEqual(x.Interface(), g.root.Interface()) {
			at.object = g.root
		}
		g.spots = append(g.spots, new(at))
		if !g.stopsAt(&at) {
			g.addFields(at.object.Elem(), at)
		}
	}
}

func (g *graph) addFields(x reflect.Value, at spot) {
	t := x.Type()
	if isLibraryType(t) || (t.Size() > 0 && !g.isNew(x.Addr())) {
		return
	}
	owners := append(slices.Clip(at.owners), x.Addr())
	for i := range t.NumField() {
		f := t.Field(i)
		inner := spot{site: origin{t, f.Name}.String(), path: schema.Join(at.path, f.Name), owners: owners, hidden: !g.model.shows(t, i)}
		inner.mayBeLost = at.mayBeLost || mayBeLost(f)
		if f.IsExported() || g.model.owns(t) {
			g.add(fieldOf(x, i), inner)
		}
	}
}

func sortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	names := map[reflect.Value]string{}
	for _, key := range keys {
		names[key] = readAny(key, &walk{isSnapshot: true, once: true}).Key()
	}
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(names[a], names[b]) })
	return keys
}
