package trace

import (
	"strings"

	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

// An addition is a map of a real save with one more entry: a copy of the last, in which one value differs.
type addition struct {
	change
	// lastKey is the key of the entry that was copied, and key that of the copy.
	lastKey, key string
	// loaded is the pointer of the map in a result, or "" if that is not known.
	loaded string
}

// additionsTo returns a map with an entry under a key like its last, and with one under an accented name if players name its entries.
func additionsTo(b *base, n *node) (alike, accented addition) {
	last := n.children[len(n.children)-1]
	a := addition{lastKey: n.value.Members()[n.value.Len()-1].Key}
	entry := last.value
	for _, leaf := range last.leaves() {
		if to := keptValueFor(leaf); to.Exists() && a.loaded == "" {
			entry = changed(b.Value, []change{{leaf, to}}).At(last.pointer)
			if outer, _, isByKey := strings.Cut(leaf.probe.arrival.pointer+"/", schema.Join("", a.lastKey)+"/"); isByKey {
				a.loaded = outer
			}
		}
	}
	under := func(key string) addition {
		if !n.value.Get(key).Exists() {
			a.key, a.change = key, change{n, n.value.With(key, entry)}
			return a
		}
		return addition{}
	}
	alike = under(steppedText(a.lastKey, 1))
	if a.loaded != "" && !infer.IsGameID(a.lastKey) && !isNumeral(a.lastKey) {
		accented = under(accentedName)
	}
	return alike, accented
}

func (t *tracer) tryAdditions(b *base, additions []addition) {
	var changes []change
	byMap := map[*node]addition{}
	for _, a := range additions {
		if a.node != nil {
			changes, byMap[a.node] = append(changes, a.change), a
		}
	}
	t.tryLengths(b, changes, func(c change, e *experiment) bool { return t.checkAddition(b, byMap[c.node], e) })
}

// checkAddition reports whether an experiment's result has the map as it should, or shows what is wrong with it.
func (t *tracer) checkAddition(b *base, a addition, e *experiment) bool {
	if a.loaded == "" {
		return true
	}
	before, after := b.result.At(a.loaded), e.Value.At(a.loaded)
	isAdded := after.Get(a.key).Exists()
	isShared := isAdded && after.Get(a.key).Equal(after.Get(a.lastKey)) && !a.isRescaled(after)
	switch {
	case isAdded && !isShared:
		t.tested = append(t.tested, a.fact(b, string(Kept)))
		return true
	case len(e.changes) > 1:
		return false
	}
	v := Violation{Law: Corruption, Loaded: after}
	if isShared {
		v.Detail = "Two entries that differ come back as one and the same."
	} else {
		t.tested = append(t.tested, a.fact(b, counted(after.Len(), "item")))
	}
	for _, m := range after.Members() {
		if h := harmToText(a.key, m.Key); h != nil && !h.isMild && !before.Get(m.Key).Exists() {
			v.Cause, v.Detail = h.cause, "A key does not come back as it was. "+h.sentence
		}
	}
	if v.Detail != "" && !t.IsTidied(b.result, a.loaded) {
		t.violateWith(b, e, v)
	}
	return true
}

// isRescaled reports whether the new entry is a number that came back as neither entry was saved, as shares of a total do.
func (a addition) isRescaled(loaded schema.Value) bool {
	came := loaded.Get(a.key)
	return isNumber(came) && !came.Equal(a.to.Get(a.key)) && !came.Equal(a.to.Get(a.lastKey))
}

func (a addition) fact(b *base, result string) Fact {
	f := a.lengthFact(b, result)
	if a.key == accentedName {
		f.When = a.name + " has the key " + spelt(schema.String(a.key))
	}
	return f
}
