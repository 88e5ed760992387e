package trace

import (
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A Load is what the game made of a save.
type Load struct {
	target.Outcome
	// Value is what it then held or wrote. It is the zero Value if the save did not load, or the result cannot be read.
	Value schema.Value
}

// An experiment is one load of a real save with some changes.
type experiment struct {
	changes []change
	// save is nil if the format cannot hold the changes, and Load is then empty.
	save formats.Save
	Load
	// again is the load of what the game wrote, if that differs from what it was given.
	again *Load
}

func (e *experiment) isAccepted() bool { return e.Value.Exists() }

// costOfSlow is how many loads a hang or a restart of the game counts as.
const costOfSlow = 12

func (e *experiment) cost() int {
	switch {
	case e.save == nil:
		return 0
	case e.Status == target.Hung || e.CostsRestart || e.Exhausted:
		return costOfSlow
	}
	return 1
}

// load gives the game a save. After an error every load is empty, and the trace ends with that error.
func (t *tracer) load(save formats.Save, like schema.Value) Load {
	if t.failure() != nil {
		return Load{}
	}
	loaded, err := t.game.Load(t.ctx, save, like)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.Loads++
	if t.err == nil {
		t.err = err
	}
	return loaded
}

func (t *tracer) failure() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.err == nil {
		t.err = t.ctx.Err()
	}
	return t.err
}

func (t *tracer) run(b *base, changes []change) *experiment {
	e := &experiment{changes: changes}
	value := changed(b.Value, changes)
	e.save = t.game.Write(value)
	if e.save == nil {
		return e
	}
	given := t.game.View(value)
	e.Load = t.load(e.save, given)
	switch {
	case t.FatesOnly:
	case e.isAccepted() && areSteady(changes):
	case e.isAccepted() && len(t.noise.between(t.Today.root, given, e.Value)) > 0:
		e.again = new(t.load(e.Saved, e.Value))
	case !e.isAccepted() && e.Status == target.Loaded:
		// What the game wrote cannot be read here, which is its fault only if it cannot read that either.
		if again := t.load(e.Saved, given); again.Status != target.Loaded {
			e.again = &again
		}
	}
	return e
}

// runEach makes an experiment of each set of changes, and takes in what holds for any of them.
func (t *tracer) runEach(b *base, sets [][]change) []*experiment {
	all := make([]*experiment, len(sets))
	for i := range all {
		all[i] = &experiment{changes: sets[i]} // which stays if the run is cut off first
	}
	_, _ = parallel.Do(t.ctx, t.Jobs, len(sets), func(i int) error {
		all[i] = t.run(b, sets[i])
		return nil
	})
	for _, e := range all {
		if !e.isAccepted() && t.failure() != nil {
			e.save = nil // it was cut off, and not refused
		}
		t.spent += e.cost()
		if e.save != nil {
			t.Tried(e.save)
		}
		t.checkSecondLoad(b, e)
	}
	return all
}

// try makes each set of changes, and halves a set that the game does not accept until it finds the changes to blame.
// It returns the experiments that were accepted, and those of one change that was not. It gives up after about so many loads.
func (t *tracer) try(b *base, budget int, sets ...[]change) (accepted, rejected []*experiment) {
	const atOnce = 8 // and depth first, so that a small budget still gets down to a few single changes
	const longStreak = 16
	streak := 0
	limit := min(t.spent+len(sets)+budget, t.MostLoads)
	for len(sets) > 0 && t.spent < limit && t.failure() == nil {
		n := min(len(sets), atOnce, max(1, (limit-t.spent)/atOnce))
		var halves [][]change
		for _, e := range t.runEach(b, sets[:n]) {
			if e.isAccepted() {
				accepted, streak = append(accepted, e), 0
				continue
			}
			if len(e.changes) < 2 {
				rejected, streak = append(rejected, e), streak+1
				t.noteRejection(b, e)
				continue
			}
			alike := byLikeness(e.changes)
			if all := t.rejectsAll(b, e.changes, len(alike) == 1, streak >= longStreak); all != nil {
				rejected = append(rejected, all...)
				continue
			}
			if len(alike) == 1 {
				alike = slices.Collect(slices.Chunk(e.changes, 1))
			}
			halves = append(halves, slices.Concat(alike[:len(alike)/2]...), slices.Concat(alike[len(alike)/2:]...))
		}
		sets = append(halves, sets[n:]...)
	}
	return accepted, rejected
}

// byLikeness puts together the changes that make the same difference to the same field of different items. They mostly fare alike.
func byLikeness(changes []change) (alike [][]change) {
	indexes := map[[3]string]int{}
	for _, c := range changes {
		key := [3]string{c.ofName().path, c.value.Brief(), c.to.Brief()}
		if _, isThere := indexes[key]; !isThere {
			indexes[key] = len(alike)
			alike = append(alike, nil)
		}
		alike[indexes[key]] = append(alike[indexes[key]], c)
	}
	return alike
}

// rejectsAll tries a few of many changes alone, if they are alike or if nothing has been accepted for long, as behind a checksum.
// If none is accepted, the rest are not worth a load each, and it returns a rejection for each. Else it returns nil.
func (t *tracer) rejectsAll(b *base, changes []change, areAlike, seemsHopeless bool) (rejected []*experiment) {
	const fewestAlike, fewest = 4, 12
	last := len(changes) - 1
	var few []int
	switch {
	case areAlike && len(changes) >= fewestAlike:
		few = []int{0, last}
	case seemsHopeless && len(changes) >= fewest:
		few = []int{0, last / 3, 2 * last / 3, last}
	default:
		return nil
	}
	var sets [][]change
	for _, i := range few {
		sets = append(sets, []change{changes[i]})
	}
	tried := t.runEach(b, sets)
	if slices.ContainsFunc(tried, (*experiment).isAccepted) {
		return nil
	}
	for _, c := range changes {
		rejected = append(rejected, &experiment{changes: []change{c}})
	}
	for k, i := range few {
		rejected[i] = tried[k]
		t.noteRejection(b, tried[k])
	}
	return rejected
}

// A Crash is a changed save that the game broke down on. The change may not have been valid, so it is for the hostile checks.
type Crash struct {
	// Path is the place that was changed, and What completes "a save ...".
	Path, What string
	Real, Save formats.Save
	// IsOrdinary means that the value is one that a player may well have, and no edge or resized list.
	IsOrdinary bool
}

func (t *tracer) noteRejection(b *base, e *experiment) {
	if len(e.changes) == 0 || e.save == nil {
		return
	}
	c := e.changes[0]
	if c.isBounded() && !c.to.IsContainer() {
		t.violate(Violation{Law: Refused, Path: c.pattern, At: c.name, Given: c.to, Base: b.Name, Save: e.save, Outcome: e.Outcome})
		return
	}
	isKnown := slices.ContainsFunc(t.Crashes, func(other Crash) bool { return other.Path == c.pattern })
	if !isKnown && (e.Status == target.Crashed || e.Status == target.Hung || e.Saving) {
		isOrdinary := !c.value.IsContainer() && slices.ContainsFunc(t.candidates(c.node), c.to.Equal)
		t.Crashes = append(t.Crashes, Crash{Path: c.pattern, What: "with " + c.String(), Real: b.Save, Save: e.save, IsOrdinary: isOrdinary})
	}
}

func (c change) String() string {
	if c.to.IsContainer() {
		return counted(c.to.Len(), "item") + " at " + c.place
	}
	return c.to.Brief() + " at " + c.place
}

// control loads a real save again, so that a clock which has ticked since is not taken for an effect.
func (t *tracer) control(b *base) {
	b.controls++
	if again := t.load(b.rewritten, b.seen); again.Value.Exists() {
		t.noise.learn(t.Today.root, b.result, again.Value)
	}
}

// effectsOf returns how an experiment's result differs from the real save's.
func (t *tracer) effectsOf(b *base, e *experiment) []difference {
	effects := t.noise.between(t.Today.root, b.result, e.Value)
	for _, d := range effects {
		if d.whole == nil {
			t.responsive[d.name] = true
		} else if d.after.Exists() && !e.changes[0].to.IsContainer() {
			b.isRestored[[2]string{d.name, plainKey(d.after)}] = true
		}
	}
	return effects
}
