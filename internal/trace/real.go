package trace

import (
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

// checkRealValues looks at each value of a real save that is not lost altogether, and does not arrive as it was.
func (j *judge) checkRealValues(b *base) {
	for _, n := range b.root.leaves() {
		verdict := j.verdictOn(b, n)
		isContent := n.typ != nil && n.typ.Content != "" // the catalogue says what becomes of it
		if n.isBack || (verdict.to == nil && !n.holdsNothing()) || isContent || j.IsTidied(b.seen, n.pointer) {
			continue
		}
		v := Violation{Path: n.pattern, At: n.name, Given: n.value, Loaded: n.landed(), Base: b.Name, Save: b.Save}
		if isSameValue(n.typ, n.value, v.Loaded) || isLoadCount(n.name, n.value, v.Loaded) || j.noise.has(n.name) {
			continue
		}
		if h := j.harmToReal(n, verdict); h != nil {
			v.Law, v.Cause, v.Detail = Corruption, h.cause, h.sentence
			j.violate(v)
		} else if j.losesRealValue(b, n, verdict) {
			v.Parts, v.Cause = []string{n.name + " " + n.value.String()}, b.causeOfPartial(n)
			j.violate(v)
		}
	}
	for _, d := range b.misread {
		j.violate(Violation{
			Path: d.pattern, At: d.name, Given: d.before, Loaded: d.after, Base: b.Name, Save: b.Save,
			Detail: "It comes back from a file with the same values that is spelt in another way.",
		})
	}
}

// landed returns what the loaded save has where a leaf's changes arrive.
func (n *node) landed() schema.Value {
	switch {
	case n.isBack:
		return n.value
	case n.probe == nil || n.probe.arrival == nil || (isSameName(n.probe.arrival.name, n.name) && n.returned.Exists()):
		return n.returned
	}
	return n.probe.arrival.before
}

func (j *judge) harmToReal(n *node, verdict verdict) *harm {
	h := harmTo(n.value, n.landed())
	switch {
	case h == nil || !h.isMild:
		return h
	case verdict.fate == Converted || n.probe == nil:
		return nil
	case n.value.Kind() == schema.StringValue && j.Own != j.Today && !n.probe.isLikeItsNeighbour():
		return nil // the game may have a shorter name for it now
	}
	return h
}

// losesRealValue tells a loss from a conversion, and from a default that the writer leaves out.
func (j *judge) losesRealValue(b *base, n *node, verdict verdict) bool {
	came, isToday := n.landed(), j.Own == j.Today
	switch {
	case (isBlank(n.value) || spellsNothing(n.value)) && (!came.Exists() || isBlank(came)):
		return false
	case n.holdsNothing():
		return isToday
	case isToday && came.Exists() && isSameName(verdict.to.name, n.name):
		return true // today's saves need no conversion
	case n.probe == nil || n.probe.arrival == nil || j.isInLostPart(b, n):
		return false
	case n.probe.isLikeItsNeighbour():
		return true
	case !came.Exists():
		return !j.mayBeLeftOut(b, n) && !j.isMerged(b, n)
	case mayBeName(n.value) && mayBeName(came):
		return false // an old name may have a new one
	}
	// Numbers that stand for names may be shifted, and then the next one is too.
	return len(n.probe.responses) == 1 || isBlank(came) || kindOf(came) != kindOf(n.value)
}

// mayBeLeftOut reports whether a member that does not come back may be at a default which today's game does not write.
func (j *judge) mayBeLeftOut(b *base, n *node) bool {
	to := n.probe.arrival
	isWritten := slices.ContainsFunc(j.Today.values[to.place], n.value.Equal) || b.isRestored[[2]string{to.name, plainKey(n.value)}]
	isMember := to.whole != nil && to.whole.pointer == to.pointer && n.parent.value.Kind() == schema.ObjectValue
	isAlwaysThere := j.Today.members[to.pattern] > 2 && j.Today.members[to.pattern] == j.Today.objects[parentOf(to.pattern)]
	x, _ := n.value.Float()
	isLikelyDefault := n.value.Bool() || math.Abs(x) == 1 || x == 100 || (len(j.Own.values[n.place]) == 1 && j.Own.members[n.pattern] > 2)
	return isMember && isLikelyDefault && !isWritten && !isAlwaysThere && !n.parent.isMap(n.parent.value)
}

// isMerged reports whether a leaf's item has gone into another that has the same value there, as two stacks of one thing do.
func (j *judge) isMerged(b *base, n *node) bool {
	isAddedUp := func(other *node) bool { return isNumber(other.value) && j.verdictOn(b, other).fate == Converted }
	return n.parent.isGone && b.has(j.Today.root, n.probe.arrival.pattern, n.value) && slices.ContainsFunc(n.parent.leaves(), isAddedUp)
}

func (j *judge) isInLostPart(b *base, n *node) bool {
	return n.parent.isGone && slices.ContainsFunc(n.parent.leaves(), func(other *node) bool { return j.verdictOn(b, other).fate == Lost })
}

// isLoadCount reports whether a value is one that each load adds one to, by its name.
func isLoadCount(name string, before, after schema.Value) bool {
	x, wasNumber := before.Float()
	y, isNumber := after.Float()
	return wasNumber && isNumber && y == x+1 && infer.CountsLoads(lastKey(name))
}

func (j *judge) checkSwaps(b *base) {
	for _, n := range b.root.leaves() {
		verdict, other := j.verdictOn(b, n), j.arrivals[n.name]
		if verdict.fate != Moved || other == nil || j.Today.members[n.pattern] == 0 || n.probe == nil {
			continue
		}
		to := n.probe.responses[len(n.probe.responses)-1].to
		j.violate(Violation{
			Law: Swap, Path: n.place, At: n.name, Given: to, Loaded: other.value, FoundAt: verdict.to.place,
			Cause:  "swap " + min(n.place, other.place, verdict.to.place),
			Detail: "Its own place gets the value of " + other.place + ".",
			Base:   b.Name, Save: j.game.Write(changed(b.Value, []change{{n, to}})),
		})
	}
}
