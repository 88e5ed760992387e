package trace

import (
	"slices"
)

// A game may throw dice only for a changed save, as when it draws anew what it cannot find.
// They can fall as the real save has it, and the change then seems to have no effect.

const throws = 8

// variesWith reports whether one changed save does not load the same way each time.
func (t *tracer) variesWith(b *base, made ...change) bool {
	first := t.run(b, made)
	for i := 0; i < throws && first.isAccepted(); i++ {
		again := t.load(first.save, b.seen)
		if again.Value.Exists() && len(t.noise.between(t.Today.root, first.Value, again.Value)) > 0 {
			return true
		}
	}
	return false
}

// changesOf returns those that were made to some leaves, and that had an effect or else those that had none.
func changesOf(leaves []*node, withEffect bool) (changes []change) {
	for _, n := range leaves {
		for i := 0; n.probe != nil && i < len(n.probe.responses); i++ {
			if r := n.probe.responses[i]; (withEffect && len(r.effects) > 0) || (!withEffect && r.isIgnored()) {
				changes = append(changes, change{n, r.to})
			}
		}
	}
	return changes
}

// throwsDice reports whether the changed saves behind a difference from the record do not load the same way each time.
func (t *tracer) throwsDice(c Change) bool {
	const mostSaves = 4
	tried := 0
	for _, b := range t.bases {
		for _, made := range b.changesBehind(c) {
			tried++
			if tried > mostSaves {
				return false
			}
			if t.variesWith(b, made) {
				return true
			}
		}
	}
	return false
}

// changesBehind returns the change that a fact is about, and the others at its place, whose dice may have been taken for its effect.
func (b *base) changesBehind(c Change) (changes []change) {
	const mostIgnored = 2
	if c.Base != "" && c.Base != b.Name {
		return nil
	}
	if c.made.node != nil {
		changes = []change{c.made}
	}
	leaves := slices.DeleteFunc(b.root.leaves(), func(n *node) bool { return n.place != c.Path && n.pattern != c.Path })
	ignored := changesOf(leaves, false)
	return slices.Concat(changes, changesOf(leaves, true), ignored[:min(len(ignored), mostIgnored)])
}

// retryLosses makes the changes to the lost leaves again and again, if there is a sign of dice.
func (j *judge) retryLosses(b *base) {
	withFate := func(fate Fate) []*node {
		return slices.DeleteFunc(b.root.leaves(), func(n *node) bool { return j.verdictOn(b, n).fate != fate })
	}
	lost := withFate(Lost)
	ignored := changesOf(lost, false)
	if len(ignored) == 0 || j.FatesOnly || !j.seemsToThrow(b, ignored, withFate(Converted)) {
		return
	}
	limit := j.spent + throws*j.MostToIsolate
	for _, c := range ignored {
		for i := 0; i < throws && c.probe.outcomes() == 0 && j.spent < limit; i++ {
			if e := j.runEach(b, [][]change{{c}})[0]; e.isAccepted() && len(j.effectsOf(b, e)) > 0 {
				c.respond(j.effectsOf(b, e))
			}
		}
	}
}

// seemsToThrow tries a change to each lost leaf in one save, and a few that did have an effect at the same patterns.
func (t *tracer) seemsToThrow(b *base, ignored []change, converted []*node) bool {
	const mostAlone = 3
	isLost := map[string]bool{}
	for _, c := range ignored {
		isLost[c.pattern] = true
	}
	telling := changesOf(slices.DeleteFunc(converted, func(n *node) bool { return !isLost[n.pattern] }), true)
	together := slices.CompactFunc(slices.Clone(ignored), func(a, b change) bool { return a.node == b.node })
	return t.variesWith(b, together...) || slices.ContainsFunc(telling[:min(len(telling), mostAlone)], func(c change) bool { return t.variesWith(b, c) })
}

// forgetDice takes back the effects at places that turn out to vary by themselves, and goes on with the leaves that they had settled.
// Without that, a toss of a coin in the loader could pass for the conversion of a value that is lost.
func (t *tracer) forgetDice() {
	for _, b := range t.bases {
		leaves := slices.DeleteFunc(b.root.leaves(), func(n *node) bool { return n.probe == nil || n.probe.arrival != nil })
		for b.controls < throws && !t.FatesOnly && len(changesOf(leaves, true)) > 0 {
			t.control(b)
		}
		t.settle(b, slices.DeleteFunc(leaves, func(n *node) bool { return !n.probe.forget(t.noise) }))
	}
}

// forget reports whether any effect was noise.
func (p *probe) forget(n noise) (wasMisled bool) {
	for i, r := range p.responses {
		if slices.ContainsFunc(r.effects, n.covers) {
			p.responses[i].effects, wasMisled = slices.DeleteFunc(slices.Clone(r.effects), n.covers), true
		}
	}
	return wasMisled
}
