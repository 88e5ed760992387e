package gotypes

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// Own is what has been learnt from the states that the game itself makes.
type Own struct {
	Links []Link
	// Wired means that a made-up struct gets its hidden fields from one of the game's own.
	Wired bool
	// Drawn gives, by type and then by the [Digest] of a value, the draw of the game's generator that has it.
	Drawn map[string]map[string]int
}

// UseDonors has made-up structs take their hidden fields from the first of each type in these states.
func (m *Model) UseDonors(states []reflect.Value) {
	for _, state := range states {
		for _, s := range m.graphOf(state, followsAll).spots {
			if s.object.IsValid() && !m.donors[s.object.Type().Elem()].IsValid() {
				m.donors[s.object.Type().Elem()] = s.object.Elem()
			}
		}
	}
}

// shows reports whether the schema has a struct's field.
func (m *Model) shows(t reflect.Type, index int) bool {
	c := m.described[t]
	if c == nil || c.byHand {
		return t.Field(index).IsExported() && !mayBeLost(t.Field(index))
	}
	return slices.ContainsFunc(c.fields, func(f *field) bool { return f.codec != nil && f.member.Index[0] == index })
}

// wire gives a struct the hidden fields of its donor, if it has one. It shares no map or slice, which Save might change.
func (m *Model) wire(dst reflect.Value) {
	donor := m.donors[dst.Type()]
	for i := 0; donor.IsValid() && i < dst.NumField(); i++ {
		part, from := fieldOf(dst, i), fieldOf(donor, i)
		switch {
		case m.shows(dst.Type(), i):
			if embedded := reflect.Indirect(part); dst.Type().Field(i).Anonymous && embedded.Kind() == reflect.Struct {
				m.wire(embedded)
			}
		case part.Type().PkgPath() == "sync" || from.IsZero():
		case part.Kind() == reflect.Slice:
			part.Set(reflect.AppendSlice(reflect.MakeSlice(part.Type(), 0, from.Len()), from))
		case part.Kind() == reflect.Map:
			part.Set(reflect.MakeMapWithSize(part.Type(), from.Len()))
			for key, elem := range from.Seq2() {
				part.SetMapIndex(key, elem)
			}
		default:
			part.Set(from)
		}
	}
}

// Compare saves and loads a state as it is, and returns what does not come back that no value of the schema would show:
// hidden fields, and which structs are one. With shown, it also compares the fields that the schema has.
func (m *Model) Compare(state reflect.Value, cycle Cycle, shown bool) []target.Unsaved {
	shared, held := m.sharingIn(state), m.heldIn(state)
	var value schema.Value
	if shown {
		value = m.FromGo(state)
	}
	loaded, err := guarded(func() (reflect.Value, error) { return cycle.Reload(state) })
	if err != nil || loaded.IsNil() {
		return nil // the round trip reports that
	}
	lost := shared.splitIn(m.sharingIn(loaded))
	if cycle.Same != nil && cycle.Same(state, loaded) {
		return lost
	}
	after := m.heldIn(loaded)
	for _, h := range slices.SortedFunc(maps.Keys(held), byPattern) {
		isRebuilt := h.sealed && slices.ContainsFunc(after[h], isSet)
		differences := (*schema.Schema)(nil).Compare(schema.List(held[h]...), schema.List(after[h]...))
		if i := slices.IndexFunc(differences, isLoss); i >= 0 && len(held[h]) == len(after[h]) && !isRebuilt {
			lost = append(lost, m.unsavedAt(h.pattern, h.origin, differences[i]))
		}
	}
	if !shown {
		return lost
	}
	for _, d := range m.Schema.Compare(value, m.FromGo(loaded)) {
		if from, isField := m.origins[d.Field]; isField && isLoss(d) && !slices.ContainsFunc(lost, func(u target.Unsaved) bool { return u.Name == from.String() }) {
			lost = append(lost, m.unsavedAt(d.Pattern, from, d))
		}
	}
	return lost
}

// isLoss is false of what only a save or a load fills in, such as a version, and of the part of a second that a clock gave.
func isLoss(d schema.Difference) bool {
	before, errBefore := time.Parse(time.RFC3339Nano, d.Expected.Text())
	after, errAfter := time.Parse(time.RFC3339Nano, d.Actual.Text())
	if errBefore == nil && errAfter == nil {
		return !before.IsZero() && before.Sub(after).Abs() >= time.Second
	}
	return isSet(d.Expected)
}

func (m *Model) unsavedAt(pattern string, field origin, d schema.Difference) target.Unsaved {
	return target.Unsaved{Path: pattern, Name: field.String(), Saved: d.Expected.Brief(), Loaded: d.Actual.Brief(), Source: m.locator.find(field).String(), IsReal: true}
}

// heldIn returns each hidden field's values, in an order that does not follow the state's.
func (m *Model) heldIn(state reflect.Value) map[hiddenField][]schema.Value {
	held := map[hiddenField][]schema.Value{}
	m.eachHidden(state, false, func(h hiddenField, x reflect.Value) {
		value := readAny(x, &walk{isSnapshot: true, once: true, stateOf: m})
		if inside := reflect.Indirect(x); m.writesNothing(x.Type()) {
			value = schema.Null()
			if inside.IsValid() && !inside.IsZero() {
				value = schema.String("a " + inside.Type().String() + " in use")
			}
		}
		held[h] = append(held[h], value)
	})
	for _, values := range held {
		slices.SortFunc(values, func(a, b schema.Value) int { return cmp.Compare(a.String(), b.String()) })
	}
	return held
}

func isSet(v schema.Value) bool {
	if v.IsContainer() {
		return slices.ContainsFunc(v.Items(), isSet) || slices.ContainsFunc(v.Members(), func(m schema.Member) bool { return isSet(m.Value) })
	}
	return !slices.ContainsFunc(blankValues, v.Equal)
}
