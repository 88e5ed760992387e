package runner

import (
	"context"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A job makes its trial when its turn comes, so that a long run holds few saves at once.
type job func() (trial, error)

func ready(trials []trial) []job {
	jobs := make([]job, len(trials))
	for i, t := range trials {
		jobs[i] = func() (trial, error) { return t, nil }
	}
	return jobs
}

func (r *run) checkVersion(ctx context.Context, v *version, earlierFindings []trial) error {
	s, err := r.sourceOf(v)
	if err != nil {
		return err
	}
	r.noteLimitsOf(v, s)
	stored, reportStored := r.storedJobs(ctx, v)
	defer reportStored()
	tally := r.tallies[v]
	tally.values = r.coverageOf(v)
	if s != nil {
		if err := r.calibrate(ctx, v, s); err != nil {
			return err
		}
	}
	if err := r.exercise(ctx, v, s, ready(earlierFindings)); err != nil {
		return err
	}
	if err := r.exerciseStored(ctx, v, s, stored); err != nil || s == nil {
		return err
	}
	if r.wants(checks[r.checkFor(v)].family) {
		generated := r.generatedJobs(v, s)
		if err := r.exercise(ctx, v, s, generated); err != nil {
			return err
		}
		tally.drawn = len(generated)
	}
	if v.retired {
		return nil
	}
	return r.exercise(ctx, v, s, ready(r.sideTrials(v, s)))
}

func (r *run) noteLimitsOf(v *version, s *source) {
	family := checks[r.checkFor(v)].family
	switch {
	case !r.wants(family) || v.retired:
	case s == nil && v.Schema == nil:
		r.skip(family, v.Label, "it has no schema, so only its stored saves are tested")
	case s == nil && !formats.IsOpaque(v.format):
		r.skip(family, v.Label, "its saves are varied from real ones, and none that fits its schema is in its saves folder")
	case s == nil:
		r.skip(family, v.Label, "its format is opaque, so only its stored saves are tested")
	}
}

// generatedJobs gives a second cycle, which doubles a case's cost, to the first cases and to a sample of the rest.
func (r *run) generatedJobs(v *version, s *source) []job {
	const forRetired, thoroughOfOld, thoroughEvery = 8, 4, 64
	count, thorough := r.caseCount(v, s), thoroughOfOld
	switch {
	case v.retired:
		count = min(count, forRetired)
	case v == r.current() || r.game.Target.Abilities().LongLived:
		thorough = s.cases.Planned()
	}
	jobs := make([]job, count)
	for i := range jobs {
		jobs[i] = func() (trial, error) {
			value, err := s.cases.At(i)
			twice := (i < thorough || i%thoroughEvery == 0) && (v == r.current() || value.Size() <= largeSave)
			t := trial{check: r.checkFor(v), Case: oracles.Case{Version: v.Label, Value: value, Thorough: twice, Brief: !twice}}
			if i < s.cases.Planned() {
				t = r.asReference(t)
			}
			return t, err
		}
	}
	return jobs
}

// caseCount is the number of generated cases for a version.
func (r *run) caseCount(v *version, s *source) int {
	const ofRealSaves, forLongLived = 200, 500
	planned, pairs := s.cases.Planned(), s.cases.Paired()
	switch {
	case r.Cases > 0:
		return r.Cases
	case s.realSize > 0:
		return min(ofRealSaves, s.affordable())
	case r.game.Target.Abilities().LongLived:
		return max(planned+pairs, forLongLived)
	case v == r.current():
		// A command starts once a case, and does without the random ones to leave time for damaged saves.
		return planned + pairs
	default:
		return planned + pairs - pairs/4 // the seed chooses which
	}
}

// sideTrials are the checks that need only a few cases. Case 0 has everything in it, case 1 nothing, and case 2 other things.
func (r *run) sideTrials(v *version, s *source) []trial {
	at := func(check string, index int) trial {
		value, _ := s.cases.At(index)
		return trial{check: check, Case: oracles.Case{Version: v.Label, Value: value}}
	}
	var trials []trial
	if latest := r.sources[r.current()]; latest != nil && r.wants("roundtrip") {
		pairs := [][2]int{{0, 1}, {2, 0}}
		if r.game.Target.Abilities().LongLived && v == r.current() {
			pairs = append(pairs, [2]int{0, 2}, [2]int{1, 0}, [2]int{0, 0}, [2]int{2, 1})
		}
		for _, pair := range pairs {
			t := at(checkLeak, pair[1])
			t.before, _ = latest.cases.At(pair[0])
			t.beforeVersion = r.current().Label
			trials = append(trials, t)
		}
	}
	return trials
}

// write makes a save of a value. A game that takes a state writes the current version's itself.
func (r *run) write(ctx context.Context, version string, value schema.Value, fresh bool) (formats.Save, error) {
	if version != r.current().Label || !r.game.Target.Abilities().State {
		return r.game.Encode(oracles.Case{Version: version, Value: value})
	}
	outcome, err := r.game.Target.Run(ctx, target.Request{State: value, Fresh: fresh})
	if err == nil && outcome.Status != target.Loaded {
		err = oracles.ErrNotApplicable
	}
	return outcome.Saved, err
}

// withSaves makes the files of a leak trial.
func (r *run) withSaves(ctx context.Context, t trial) (_ trial, err error) {
	if t.check == checkLeak && t.Before == nil {
		t.Before, err = r.write(ctx, t.beforeVersion, t.before, t.Fresh)
	}
	if t.check == checkLeak && t.Save == nil && err == nil {
		t.Save, err = r.write(ctx, t.Version, t.Value, t.Fresh)
	}
	return t, err
}
