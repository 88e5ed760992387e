package trace

import (
	"math/bits"
	"slices"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A probe is the changes that one leaf was put through.
type probe struct {
	// waiting holds the values that are yet to be tried.
	waiting   []schema.Value
	responses []response
	// arrival is where a changed value turned up as it was, if one did.
	arrival *difference
	// conditional is where one turned up once something else was changed too.
	conditional *address
}

// A response is what one change did to the loaded save.
type response struct {
	to schema.Value
	// status is "" for a change that the format cannot hold.
	status  target.Status
	effects []difference
}

func (r response) isIgnored() bool { return r.status == target.Loaded && len(r.effects) == 0 }

// respond takes in the effects of a change that the game accepted.
func (c change) respond(effects []difference) {
	p := c.probe
	if i := c.arrivalIn(effects); i >= 0 && !c.mayBeCoincidence() {
		p.arrival = &effects[i]
	}
	p.responses = append(p.responses, response{c.to, target.Loaded, effects})
}

// mayBeCoincidence reports whether a change is to zero, which many conversions leave as it is.
func (c change) mayBeCoincidence() bool {
	return isNumber(c.to) && isBlank(c.to) && slices.ContainsFunc(c.probe.responses, func(r response) bool { return len(r.effects) > 0 })
}

// arrivalIn returns the index of the effect that is the changed value itself, or -1. Its own place comes first.
func (c change) arrivalIn(effects []difference) int {
	// A writer may leave out a value that is at its default.
	isLeftOut := func(d difference) bool {
		return !d.after.Exists() && d.whole.pointer == d.pointer && d.before.Equal(c.value) && (isBlank(c.to) || c.to.Kind() == schema.BoolValue)
	}
	own := slices.IndexFunc(effects, func(d difference) bool {
		return isSameName(d.name, c.name) && (hasArrived(c.to, d.after) || isLeftOut(d))
	})
	if own >= 0 {
		return own
	}
	return slices.IndexFunc(effects, func(d difference) bool {
		return hasArrived(c.to, d.after) && (!d.before.Exists() || hasArrived(c.value, d.before))
	})
}

// arrivesByItself reports whether a change arrives where its real value does, and not in a place that another change has made, such as a new key.
func (c change) arrivesByItself(effects []difference) bool {
	i := c.arrivalIn(effects)
	return i >= 0 && (effects[i].before.Exists() || isBlank(c.value))
}

// isSettled reports whether more changes would tell nothing new of a leaf's fate.
func (p *probe) isSettled() bool {
	const mostRejections = 3
	return p.arrival != nil || len(p.waiting) == 0 || p.outcomes() > 1 || (p.wasRejected() && len(p.responses) == mostRejections)
}

// outcomes counts the different results that the changes had, but for none and for an item that is gone.
func (p *probe) outcomes() int {
	seen := map[string]bool{}
	for _, r := range p.responses {
		var text string
		for _, d := range r.effects {
			if d.after.Exists() {
				text += d.pointer + d.after.String()
			}
		}
		seen[text] = true
	}
	delete(seen, "")
	return len(seen)
}

// probeAll changes each leaf until its fate is plain.
func (t *tracer) probeAll(b *base, leaves []*node) {
	for _, n := range leaves {
		n.probe = &probe{waiting: t.candidates(n)}
		t.probed = append(t.probed, n)
	}
	t.settle(b, leaves)
}

func (t *tracer) settle(b *base, leaves []*node) {
	for t.spent < t.MostLoads && t.failure() == nil {
		leaves = slices.DeleteFunc(slices.Clone(leaves), func(n *node) bool { return n.probe.isSettled() || t.givesUp(n) })
		if len(leaves) == 0 {
			return
		}
		// Keys, names and switches decide how other values are read, so each kind of value has loads of its own.
		const keys = objects
		byKind := map[kinds][]change{}
		var alone [][]change
		for _, n := range leaves {
			kind := kindOf(n.value)
			if n.isKey {
				kind = keys
			}
			c := change{n, n.probe.waiting[0]}
			n.probe.waiting = n.probe.waiting[1:]
			if n.probe.rejections() > 1 {
				alone = append(alone, []change{c}) // to halve a set down to it would only cost more
			} else {
				byKind[kind] = append(byKind[kind], c)
			}
		}
		t.followSets(b, alone...)
		for _, kind := range []kinds{numbers, booleans, texts, keys} {
			t.follow(b, byKind[kind], 0)
		}
	}
}

// givesUp forgets the changes so far to a leaf that there is no time to settle, as they could pass for a loss.
func (t *tracer) givesUp(n *node) bool {
	if !n.isBack || !t.isLate() {
		return false
	}
	*n.probe = probe{}
	return true
}

// follow finds the effects of each change. It makes them all at once, and then tells apart those that are not yet plain.
// Codes tell nothing of changes whose effects mingle, so where they have failed it only halves, for so many levels.
func (t *tracer) follow(b *base, changes []change, uncoded int) {
	const fewestCoded, mostAlone, levelsAfterFailure, smallestGain = 5, 12, 3, 8
	if len(changes) == 0 {
		return
	}
	open := t.followSets(b, changes)
	if len(open) >= fewestCoded && uncoded == 0 {
		before := len(open)
		open = t.followCodes(b, open)
		if before-len(open) > before/smallestGain {
			t.follow(b, open, 0)
			return
		}
		uncoded = levelsAfterFailure
	}
	if len(open) <= mostAlone {
		t.followSets(b, slices.Collect(slices.Chunk(open, 1))...)
		return
	}
	t.follow(b, open[:len(open)/2], max(0, uncoded-1))
	t.follow(b, open[len(open)/2:], max(0, uncoded-1))
}

// followSets makes each set of changes, and returns those whose effects it could not tell.
func (t *tracer) followSets(b *base, sets ...[]change) (open []change) {
	for _, e := range t.tryToFollow(b, sets) {
		effects := t.effectsOf(b, e)
		byValue, sharing := map[string][]difference{}, map[string]int{}
		for _, d := range effects {
			byValue[plainKey(d.after)] = append(byValue[plainKey(d.after)], d)
		}
		for _, c := range e.changes {
			sharing[plainKey(c.to)]++
		}
		for _, c := range e.changes {
			own := byValue[plainKey(c.to)]
			switch {
			case len(e.changes) == 1 || len(effects) == 0:
				c.respond(effects)
			case sharing[plainKey(c.to)] == 1 && c.to.Kind() != schema.BoolValue && c.arrivesByItself(own):
				c.respond(own)
			default:
				open = append(open, c)
			}
		}
	}
	return open
}

// tryToFollow returns the accepted experiments, and notes each change that was not accepted.
func (t *tracer) tryToFollow(b *base, sets [][]change) []*experiment {
	accepted, rejected := t.try(b, t.MostLoads, sets...)
	for _, e := range rejected {
		if c := e.changes[0]; !c.hasResponse() {
			c.probe.responses = append(c.probe.responses, response{to: c.to, status: rejection(e)})
		}
	}
	needsControl := false
	for _, e := range accepted {
		if t.hasUnexplainedEffect(b, e) {
			needsControl = true
			t.noise.learnClocks(t.Today.root, t.game.View(changed(b.Value, e.changes)), e.Value)
		}
	}
	if needsControl {
		t.control(b)
	}
	return accepted
}

func rejection(e *experiment) target.Status {
	if e.Status == target.Loaded || e.Status == target.Recovered {
		return target.Refused
	}
	return e.Status
}

func (c change) hasResponse() bool {
	return slices.ContainsFunc(c.probe.responses, func(r response) bool { return r.to.Equal(c.to) })
}

// hasUnexplainedEffect reports whether a result has a value that may be a clock's: one that was not given, at a place that is not known to follow a change.
func (t *tracer) hasUnexplainedEffect(b *base, e *experiment) bool {
	given := map[[2]string]bool{}
	for _, c := range e.changes {
		given[[2]string{plainKey(c.value), plainKey(c.to)}] = true
		given[[2]string{plainKey(schema.Value{}), plainKey(c.to)}] = true
	}
	return slices.ContainsFunc(t.noise.between(t.Today.root, b.result, e.Value), func(d difference) bool {
		return !given[[2]string{plainKey(d.before), plainKey(d.after)}] && !t.responsive[d.name]
	})
}

// codes returns n different sets of rounds as bits, all of one size, so that none is a union of others.
func codes(n int) (all []uint32, rounds int) {
	for rounds = 2; len(all) < n; rounds++ {
		all = all[:0]
		for code := uint32(1); code < 1<<rounds && len(all) < n; code++ {
			if bits.OnesCount32(code) == rounds/2 {
				all = append(all, code)
			}
		}
	}
	return all, rounds - 1
}

// followCodes makes each change in its own choice of a few rounds. A value that differs in just those rounds is its effect.
// So the loads grow with the logarithm of the number of changes. It returns those whose effects it could not tell.
func (t *tracer) followCodes(b *base, changes []change) (open []change) {
	all, rounds := codes(len(changes))
	sets := make([][]change, rounds)
	for i, c := range changes {
		for round := range sets {
			if all[i]>>round&1 == 1 {
				sets[round] = append(sets[round], c)
			}
		}
	}
	sets = slices.DeleteFunc(sets, func(set []change) bool { return len(set) == 0 })
	r := t.readRounds(b, t.tryToFollow(b, sets))
	for _, c := range changes {
		effects := r.effects[r.madeIn[c.node]]
		switch {
		case c.hasResponse():
		case r.isIgnored[c.node]:
			c.respond(nil)
		case r.sharing[r.madeIn[c.node]] > 1 || len(effects) == 0:
			open = append(open, c)
		case c.arrivalIn(effects) < 0 && r.isMixed[c.name]:
			open = append(open, c)
		default:
			c.respond(effects)
		}
	}
	return open
}

// A reading sorts changes and effects by the experiments that they were in, each set of which is spelt as a string.
type reading struct {
	madeIn  map[*node]string
	sharing map[string]int
	effects map[string][]difference
	// isIgnored holds the leaves that were changed with no effect at all, and isMixed the names that several changes had an effect on.
	isIgnored map[*node]bool
	isMixed   map[string]bool
}

func (t *tracer) readRounds(b *base, experiments []*experiment) reading {
	r := reading{map[*node]string{}, map[string]int{}, map[string][]difference{}, map[*node]bool{}, map[string]bool{}}
	var firsts []difference
	seenIn, first, isSteady := map[string]string{}, map[string]schema.Value{}, map[string]bool{}
	for i, e := range experiments {
		effects := t.effectsOf(b, e)
		for _, c := range e.changes {
			r.madeIn[c.node] += string(rune('0' + i))
			r.isIgnored[c.node] = r.isIgnored[c.node] || len(effects) == 0
		}
		for _, d := range effects {
			if seenIn[d.pointer] == "" {
				firsts = append(firsts, d)
				first[d.pointer], isSteady[d.pointer] = d.after, true
			}
			seenIn[d.pointer] += string(rune('0' + i))
			isSteady[d.pointer] = isSteady[d.pointer] && first[d.pointer].Equal(d.after)
		}
	}
	for _, made := range r.madeIn {
		r.sharing[made]++
	}
	for _, d := range firsts {
		if seen := seenIn[d.pointer]; r.sharing[seen] > 0 && isSteady[d.pointer] {
			r.effects[seen] = append(r.effects[seen], d)
		} else {
			r.isMixed[d.name] = true
		}
	}
	return r
}
