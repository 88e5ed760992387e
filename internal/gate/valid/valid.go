// Package valid puts each version's stored and generated saves through the game, and tallies what came of them.
package valid

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/project"
)

// Saves is the valid saves of one run.
type Saves struct {
	runner  *testcase.Runner
	found   *triage.Triage
	tallies map[*project.Version]*Tally
	// given holds a hash of each ordinary save that the game has been given.
	given       map[uint64]bool
	echo        echo
	comparisons []comparison
	// smallOnly means that the game is too slow for large saves.
	smallOnly bool
	// failsWhenLarge is a failure that only a large save shows. Finding it again would be slow, and tell nothing new.
	failsWhenLarge *triage.Group
}

// New starts with no save tested.
func New(r *testcase.Runner, found *triage.Triage) *Saves {
	s := &Saves{runner: r, found: found, tallies: map[*project.Version]*Tally{}, given: map[uint64]bool{}}
	for _, v := range r.Versions {
		s.tallies[v] = &Tally{byFamily: map[finding.Family]int{}}
	}
	return s
}

// Tally returns what a version has been put through so far.
func (s *Saves) Tally(v *project.Version) *Tally { return s.tallies[v] }

// Check tests every version. The current one goes first: what it loses, every older one loses too.
func (s *Saves) Check(ctx context.Context) error {
	findings := s.runner.StoredFindings()
	var misfiled []testcase.Case
	for _, v := range slices.Backward(s.runner.Versions) {
		if _, err := s.runner.OpenSource(v); err != nil {
			return err
		}
		s.noteLimitsOf(v)
		stored, finish := s.runner.StoredJobs(v)
		err := s.checkVersion(ctx, v, findings[v.Label], stored)
		if ctx.Err() == nil {
			misfiled = append(misfiled, finish()...)
		}
		if err != nil {
			return err
		}
		s.tallies[v].isFinished = true
	}
	// A save that lies in another version's folder is judged as its stamp says.
	for _, c := range misfiled {
		if err := s.runStored(ctx, s.runner.Versions.Find(c.Version), testcase.Ready(c)); err != nil {
			return err
		}
	}
	for _, v := range s.runner.Versions {
		s.noteUncompared(v)
		if s.runner.IsLearned(v.Label) || !s.wantsTrace(v) {
			continue
		}
		if err := s.checkTrace(ctx, v); err != nil {
			return err
		}
	}
	return nil
}

func (s *Saves) checkVersion(ctx context.Context, v *project.Version, findings []testcase.Case, stored []testcase.Job) error {
	tally := s.tallies[v]
	if err := s.runner.Calibrate(ctx, v); err != nil {
		return err
	}
	if !s.runner.IsLearned(v.Label) {
		tally.values = coverageOf(s.runner.Game.Upgrader, v)
	} else if err := s.checkTrace(ctx, v); err != nil {
		return err
	}
	if err := s.Run(ctx, v, testcase.Ready(findings...)); err != nil {
		return err
	}
	if err := s.runStored(ctx, v, stored); err != nil || s.runner.Source(v) == nil {
		return err
	}
	if s.runner.Wants(testcase.CheckFor(v).Family) {
		generated := s.generatedJobs(v)
		if err := s.Run(ctx, v, generated); err != nil {
			return err
		}
		tally.drawn = len(generated)
	}
	return s.Run(ctx, v, testcase.Ready(s.leakCases(v)...))
}

func (s *Saves) noteLimitsOf(v *project.Version) {
	family := testcase.CheckFor(v).Family
	if !s.runner.Wants(family) || v.Retired || s.runner.Source(v) != nil || s.runner.IsLearned(v.Label) {
		return
	}
	reason := "its saves are varied from real ones, and none that fits its schema is in its saves folder"
	switch {
	case v.Schema == nil:
		reason = "it has no schema, so only its stored saves are tested"
	case v.IsCurrent && s.runner.Abilities().OwnOnly:
		return // the game's notes say so
	case v.HasSharedStructs():
		reason = "its saves repeat structs that were shared, which a generated one would not, so only its stored saves are tested"
	case v.IsOpaque():
		reason = "its format is opaque, so only its stored saves are tested"
	case generators.IsTooLarge(v.Schema):
		reason = generators.ErrTooManyValues.Error() + ", so only its stored saves are tested"
	}
	s.runner.Notes.Skip(string(family), v.Label, "%s", reason)
}

// generatedJobs gives a second cycle, which doubles a case's cost, to the first cases and to a sample of the rest.
func (s *Saves) generatedJobs(v *project.Version) []testcase.Job {
	const forRetired, thoroughOfOld, thoroughEvery = 8, 4, 64
	cases := s.runner.Source(v).Cases
	count, thorough := s.runner.CaseCount(v), thoroughOfOld
	switch {
	case v.Retired:
		count = min(count, forRetired)
	case v.IsCurrent || s.runner.Abilities().LongLived:
		thorough = cases.Planned()
	}
	jobs := make([]testcase.Job, count)
	for i := range jobs {
		jobs[i] = func() (testcase.Case, error) {
			value, err := cases.At(i)
			c := testcase.Of(testcase.CheckFor(v), v, value)
			isChosen := i < thorough || i%thoroughEvery == 0
			c.Thorough = isChosen && (v.IsCurrent || value.Size() <= testcase.LargeSave)
			c.Brief = !c.Thorough
			if i < cases.Planned() {
				c = s.runner.AsReference(c)
			}
			return c, err
		}
	}
	return jobs
}

// leakCases load one of a version's saves after one of today's.
func (s *Saves) leakCases(v *project.Version) (cases []testcase.Case) {
	const fullest, emptiest, other = testcase.Fullest, testcase.Emptiest, testcase.Other
	today := s.runner.Source(s.runner.Versions.Current())
	if v.Retired || today == nil || !s.runner.Wants(finding.RoundTrip) {
		return nil
	}
	pairs := [][2]int{{fullest, emptiest}, {other, fullest}}
	if s.runner.Abilities().LongLived && v.IsCurrent {
		pairs = append(pairs, [][2]int{{fullest, other}, {emptiest, fullest}, {fullest, fullest}, {other, emptiest}}...)
	}
	for _, pair := range pairs {
		c := testcase.Of(testcase.Leak, v, s.runner.Source(v).At(pair[1]))
		c.BeforeValue = today.At(pair[0])
		cases = append(cases, c)
	}
	return cases
}

// Loads says what the saves so far show of the game as a whole.
func (s *Saves) Loads() triage.Loads {
	current := s.runner.Versions.Current()
	loads := triage.Loads{Nothing: true, IgnoresInput: s.echo.ignoresInput(s.tallies[current].values)}
	for _, v := range s.runner.Versions {
		if s.LoadsNothing(v) {
			loads.NoneOf = append(loads.NoneOf, v.Label)
		} else if !v.Retired && s.tallies[v].loaded > 0 {
			loads.Nothing = false
		}
	}
	loads.Nothing = loads.Nothing || s.LoadsNothing(current)
	return loads
}

// LoadsNothing reports whether a supported version's saves were tried, and all failed outright.
func (s *Saves) LoadsNothing(v *project.Version) bool {
	return !v.Retired && s.tallies[v].Judged > 0 && s.tallies[v].loaded == 0
}
