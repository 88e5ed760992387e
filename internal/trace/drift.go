package trace

import (
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/schema"
)

// checkSecondLoad holds the game to loading what it has just written, with no further change.
func (t *tracer) checkSecondLoad(b *base, e *experiment) {
	const mostLookedInto = 12
	isSteady := len(t.driftIn(b, e)) == 0
	for i := 0; isSteady && e.again != nil && i < len(e.changes); i++ {
		e.changes[i].steadyAs = e.changes[i].to
	}
	if isSteady || t.looked == mostLookedInto {
		return
	}
	if t.impossible(b, e) >= max(1, len(e.changes)) && t.settles(e) {
		return
	}
	t.looked++
	e = t.narrowed(b, e)
	if t.impossible(b, e) > 0 && t.settles(e) {
		return
	}
	for range throws {
		t.learnNoiseOf(e.save, b.seen, e.Value)
		if e.again.Value.Exists() {
			t.learnNoiseOf(e.Saved, e.Value, e.again.Value)
		}
	}
	drifts := t.driftIn(b, e)
	for _, v := range drifts {
		t.drifts[v.Path] = true
		v.Base, v.Save = b.Name, e.save
		for _, c := range e.changes[:min(len(e.changes), 4)] {
			v.Needs = slices.Compact(append(v.Needs, c.place+" = "+c.to.Brief()))
		}
		if len(e.changes) > 0 {
			v.Cause = "drift after " + e.changes[0].pattern
		}
		t.violate(v)
	}
}

// impossible counts an experiment's changes that the game would not write: names that were made up,
// and values that it throws away where it keeps the real one. It may take a few loads to rid itself of those.
func (t *tracer) impossible(b *base, e *experiment) (count int) {
	for _, c := range e.changes {
		isMadeUp := c.to.Kind() == schema.StringValue && !isNumeral(c.to.Text()) && !slices.ContainsFunc(t.survey.known(c.node), c.to.Equal)
		isThrownAway := c.isLeaf() && b.result.At(c.pointer).Equal(c.value) && !e.Value.At(c.pointer).Exists()
		if isMadeUp || isThrownAway {
			count++
		}
	}
	return count
}

// settles reports whether a drift ends within a few loads.
func (t *tracer) settles(e *experiment) bool {
	const mostLoads = 8
	last := *e.again
	for i := 0; i < mostLoads && last.Value.Exists(); i++ {
		next := t.load(last.Saved, last.Value)
		if next.Value.Exists() && len(t.noise.between(t.Today.root, last.Value, next.Value)) == 0 {
			return true
		}
		last = next
	}
	return false
}

func (t *tracer) learnNoiseOf(save formats.Save, like, result schema.Value) {
	if again := t.load(save, like); again.Value.Exists() {
		t.noise.learn(t.Today.root, result, again.Value)
	}
}

// narrowed returns an experiment with as few of the changes as halving finds that still drifts.
func (t *tracer) narrowed(b *base, e *experiment) *experiment {
	path := t.driftIn(b, e)[0].Path
	stillDrifts := func(part *experiment) bool {
		return slices.ContainsFunc(t.driftIn(b, part), func(v Violation) bool { return v.Path == path })
	}
	for len(e.changes) > 1 {
		part := t.run(b, e.changes[:len(e.changes)/2])
		if !stillDrifts(part) {
			part = t.run(b, e.changes[len(e.changes)/2:])
		}
		if !stillDrifts(part) {
			break
		}
		e = part
	}
	return e
}

// driftIn returns what an experiment's second load changed, at the patterns that are not known for it.
func (t *tracer) driftIn(b *base, e *experiment) (drifts []Violation) {
	add := func(v Violation) {
		isListed := slices.ContainsFunc(drifts, func(other Violation) bool { return parts.Within(v.Path, other.Path) })
		if !isListed && !t.isKnownDrift(v.Path) {
			drifts = append(drifts, v)
		}
	}
	switch {
	case e.again == nil || t.failure() != nil:
		return nil
	case !e.again.Value.Exists():
		if t.drifts[""] {
			return nil
		}
		return []Violation{{Law: Unloadable, Outcome: e.again.Outcome}}
	}
	var d differ
	d.compare(address{typ: t.Today.root}, e.Value, e.again.Value, 0)
	for _, p := range d.pairings {
		isShuffled := p.isReordered() && !t.noise.orders[p.name] && !p.hasFreeOrder()
		isResized := p.saved.Len() != p.loaded.Len() && !t.noise.memberships[p.name]
		if (isShuffled || isResized) && !t.IsTidied(e.Value, p.pointer) {
			add(Violation{Law: Drift, Path: p.pattern, At: p.name, Loaded: p.saved, Again: p.loaded})
		}
	}
	for _, found := range d.found {
		if t.noise.covers(found) || isLoadCount(found.name, found.before, found.after) || t.isLateDefault(b, found) || t.IsTidied(e.Value, found.pointer) {
			continue
		}
		at := found.address
		if found.whole != nil {
			at = *found.whole
		}
		add(Violation{Law: Drift, Path: at.pattern, At: at.name, Loaded: e.Value.At(at.pointer), Again: e.again.Value.At(at.pointer)})
	}
	return drifts
}

func (t *tracer) isKnownDrift(path string) bool {
	for ; path != ""; path = parentOf(path) {
		if t.drifts[path] {
			return true
		}
	}
	return false
}

// isLateDefault reports whether a second load only fills in what no load was given a value for.
func (t *tracer) isLateDefault(b *base, d difference) bool {
	if d.before.Exists() && !isEmpty(d.before) && d.before.Kind() != schema.NullValue {
		return false
	}
	return isBlank(d.after) || (!b.seen.At(d.pointer).Exists() && !b.result.At(d.pointer).Exists())
}

// hasFreeOrder reports whether a list's order means nothing, by its type.
func (p pairing) hasFreeOrder() bool {
	t := p.shape(p.saved)
	return t != nil && (t.Kind == schema.KindSet || len(t.ItemKey) > 0)
}

// areSteady reports whether each of many changes has been in a save that a second load left as it was.
// To tell their effects apart they are made again and again, which then takes one load and not two.
func areSteady(changes []change) bool {
	const many = 16 // a few may drift for lack of one that went with them, and cost little
	return len(changes) >= many && !slices.ContainsFunc(changes, func(c change) bool { return !c.steadyAs.Equal(c.to) })
}
