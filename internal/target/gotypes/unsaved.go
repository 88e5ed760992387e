package gotypes

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// A Loss is a field outside the schema whose value a save and a load do not bring back.
type Loss struct{ Path, Name, Saved, Loaded, Source string }

// A Cycle is what a game does with a pointer to its state.
type Cycle struct {
	// Reload saves the state, and returns what loading that save gives.
	Reload func(state reflect.Value) (reflect.Value, error)
	// Same, if set, reports whether the game counts two states as equal.
	Same func(a, b reflect.Value) bool
}

// Hides reports whether a live state has fields that the schema does not.
func (m *Model) Hides(state reflect.Value) bool { return len(m.hiddenIn(state)) > 0 }

// hiddenIn lists each declared field once, at the first of its places.
func (m *Model) hiddenIn(state reflect.Value) []hiddenField {
	first := map[origin]hiddenField{}
	m.eachHidden(state, false, func(h hiddenField, _ reflect.Value) {
		if known, ok := first[h.origin]; !ok || byPattern(h, known) < 0 {
			first[h.origin] = h
		}
	})
	var fields []hiddenField
	for _, h := range first {
		fields = append(fields, h)
	}
	slices.SortFunc(fields, byPattern)
	return fields
}

func byPattern(a, b hiddenField) int {
	return cmp.Or(len(a.pattern)-len(b.pattern), cmp.Compare(a.pattern, b.pattern), cmp.Compare(a.owner.String(), b.owner.String()))
}

// Losses gives values to the fields of a state that the schema does not have, and returns those that the cycle loses.
func (m *Model) Losses(state schema.Value, cycle Cycle) []Loss {
	live, err := m.ToGo(state)
	if err != nil {
		return nil
	}
	e, fields := experiment{m, state, cycle}, m.hiddenIn(live)
	losses, taken := e.losses(fields)
	// One made-up value that the game rejects must not hide the other fields.
	for i := 0; !taken && len(fields) > 1 && i < len(fields); i++ {
		alone, _ := e.losses(fields[i : i+1])
		losses = append(losses, alone...)
	}
	return losses
}

type experiment struct {
	model *Model
	state schema.Value
	cycle Cycle
}

// A reading is what one hidden field held before a save, and in each of its places after the load.
type reading struct {
	before schema.Value
	after  []schema.Value
	isSet  bool // somewhere, after the load
}

// changed returns a value after the load that is not the one from before, if there is one.
func (r reading) changed() (other schema.Value) {
	for _, v := range r.after {
		if !v.Equal(r.before) && (!other.Exists() || v.String() < other.String()) {
			other = v
		}
	}
	return other
}

// losses also reports whether the game took the made-up values. A field that
// loses one gets a second chance with 1, as it may be saved and have few valid values.
func (e experiment) losses(fields []hiddenField) (losses []Loss, taken bool) {
	first, taken := e.run(fields, func(i int) int { return 2 + i%7 })
	suspects := slices.DeleteFunc(slices.Clone(fields), func(h hiddenField) bool {
		return !first[h.origin].changed().Exists() || (h.sealed && first[h.origin].isSet)
	})
	if len(suspects) == 0 {
		return nil, taken
	}
	second, _ := e.run(fields, func(int) int { return 1 })
	untouched, _ := e.run(nil, nil)
	for _, h := range suspects {
		again := second[h.origin]
		isKept := len(again.after) > 0 && !again.changed().Exists() && !slices.ContainsFunc(untouched[h.origin].after, again.before.Equal)
		if isKept || (h.sealed && (again.isSet || untouched[h.origin].isSet)) || e.isIgnored(h) {
			continue
		}
		losses = append(losses, Loss{
			Path: h.pattern, Name: member{StructField: reflect.StructField{Name: h.field}, owner: h.owner}.String(),
			Saved: first[h.origin].before.Brief(), Loaded: first[h.origin].changed().Brief(), Source: e.model.locator.find(h.origin).String(),
		})
	}
	return losses, true
}

// build gives a field the same value in all its places, so that a Load may reorder them.
func (e experiment) build(fields []hiddenField, number func(i int) int) (reflect.Value, map[origin]reading) {
	live, _ := e.model.ToGo(e.state) // Losses has seen that it converts
	readings := map[origin]reading{}
	e.model.eachHidden(live, true, func(h hiddenField, x reflect.Value) {
		if i := slices.IndexFunc(fields, func(f hiddenField) bool { return f.origin == h.origin }); i >= 0 {
			e.model.fill(x, number(i), nil)
			readings[h.origin] = reading{before: e.model.filled(x, nil)}
		}
	})
	return live, readings
}

func (e experiment) run(fields []hiddenField, number func(i int) int) (map[origin]reading, bool) {
	live, readings := e.build(fields, number)
	loaded, err := guarded(func() (reflect.Value, error) { return e.cycle.Reload(live) })
	if err != nil {
		return nil, false
	}
	e.model.eachHidden(loaded, false, func(h hiddenField, x reflect.Value) {
		r := readings[h.origin]
		r.after, r.isSet = append(r.after, e.model.filled(x, nil)), r.isSet || !x.IsZero()
		readings[h.origin] = r
	})
	return readings, true
}

func (e experiment) isIgnored(h hiddenField) bool {
	if e.cycle.Same == nil {
		return false
	}
	plain, _ := e.build(nil, nil)
	filled, _ := e.build([]hiddenField{h}, func(int) int { return 2 })
	same, _ := guarded(func() (bool, error) { return e.cycle.Same(plain, filled), nil })
	return same
}
