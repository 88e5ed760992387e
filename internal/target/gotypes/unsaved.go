package gotypes

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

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
	return slices.SortedFunc(maps.Values(first), byPattern)
}

func byPattern(a, b hiddenField) int {
	return cmp.Or(len(a.pattern)-len(b.pattern), cmp.Compare(a.pattern, b.pattern), cmp.Compare(a.owner.String(), b.owner.String()))
}

// Losses gives values to the fields of a state that the schema does not have, and returns those that the cycle loses.
func (m *Model) Losses(state schema.Value, cycle Cycle) []target.Unsaved {
	live, err := m.ToGo(state)
	if err != nil || !m.Hides(live) {
		return nil
	}
	isForeign := func(h hiddenField) bool { return m.writesNothing(h.goType()) } // no value of it can be made up
	e, fields := experiment{m, state, cycle}, slices.DeleteFunc(m.hiddenIn(live), isForeign)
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

// A reading is what one hidden field holds in each of its places after a load.
type reading struct {
	after []reflect.Value
	isSet bool // somewhere
}

// losses also reports whether the game took the made-up values. A field that
// loses one gets a second chance with 1, as it may be saved and have few valid values.
func (e experiment) losses(fields []hiddenField) (losses []target.Unsaved, taken bool) {
	varied := func(i int) int { return 2 + i%7 }
	first, taken := e.run(fields, varied)
	var second, untouched map[origin]reading
	retry := sync.OnceFunc(func() {
		second, _ = e.run(fields, func(int) int { return 1 })
		untouched, _ = e.run(nil, nil)
	})
	for i, h := range fields {
		loss, isLost := e.loss(h, varied(i), first[h.origin])
		if !isLost || (h.sealed && first[h.origin].isSet) {
			continue
		}
		retry()
		again, unfilled := second[h.origin], untouched[h.origin]
		holdsOne := func(x reflect.Value) bool { return len(e.model.diff(e.madeUp(x.Type(), 1), x).lost) == 0 }
		isKept := len(again.after) > 0 && all(again.after, holdsOne) && !slices.ContainsFunc(unfilled.after, holdsOne)
		isRebuilt := h.sealed && (again.isSet || unfilled.isSet)
		if !isKept && !isRebuilt && !e.isWiring(h, unfilled) && !e.isIgnored(h) {
			losses = append(losses, loss)
		}
	}
	return losses, taken
}

// loss describes a place where a field does not hold what was made of n. Of several, it picks one whatever their order.
func (e experiment) loss(h hiddenField, n int, r reading) (loss target.Unsaved, isLost bool) {
	var least string
	for _, got := range r.after {
		want := e.madeUp(got.Type(), n)
		d := e.model.diff(want, got)
		if len(d.lost) == 0 {
			continue
		}
		loaded := snapshot(got)
		if isLost && loaded.String() >= least {
			continue
		}
		isLost, least = true, loaded.String()
		loss = target.Unsaved{
			Path: h.pattern, Name: h.String(),
			Saved: snapshot(want).Brief(), Loaded: loaded.Brief(), Source: e.model.locator.find(h.origin).String(),
		}
		if d.keptAny {
			loss.Parts = d.lost
		}
	}
	return loss, isLost
}

// madeUp returns what build puts in a field. It is made anew, as the game may have changed the one that it was given.
func (e experiment) madeUp(t reflect.Type, n int) reflect.Value {
	x := reflect.New(t).Elem()
	e.model.fill(x, n, nil)
	return x
}

// build gives a field the same value in all its places, so that a Load may reorder them.
func (e experiment) build(fields []hiddenField, number func(i int) int) reflect.Value {
	live, _ := e.model.ToGo(e.state) // Losses has seen that it converts
	e.model.eachHidden(live, true, func(h hiddenField, x reflect.Value) {
		if i := slices.IndexFunc(fields, func(f hiddenField) bool { return f.origin == h.origin }); i >= 0 {
			e.model.fill(x, number(i), nil)
		}
	})
	return live
}

func (e experiment) run(fields []hiddenField, number func(i int) int) (map[origin]reading, bool) {
	live := e.build(fields, number)
	loaded, err := guarded(func() (reflect.Value, error) { return e.cycle.Reload(live) })
	if err != nil {
		return nil, false
	}
	readings := map[origin]reading{}
	e.model.eachHidden(loaded, false, func(h hiddenField, x reflect.Value) {
		r := readings[h.origin]
		r.after = append(r.after, x)
		r.isSet = r.isSet || !x.IsZero()
		readings[h.origin] = r
	})
	return readings, true
}

// isWiring reports whether a load points a field at the very struct that the game's own states do, such as its rules.
func (e experiment) isWiring(h hiddenField, loaded reading) bool {
	donor := e.model.donors[h.owner]
	if !donor.IsValid() || len(loaded.after) == 0 {
		return false
	}
	own := donor.FieldByName(h.field)
	return own.Kind() == reflect.Pointer && !own.IsNil() && all(loaded.after, func(x reflect.Value) bool { return x.Pointer() == own.Pointer() })
}

func (e experiment) isIgnored(h hiddenField) bool {
	if e.cycle.Same == nil {
		return false
	}
	plain := e.build(nil, nil)
	filled := e.build([]hiddenField{h}, func(int) int { return 2 })
	same, _ := guarded(func() (bool, error) { return e.cycle.Same(plain, filled), nil })
	return same
}
