// Package valid puts each version's stored and generated saves through the game, and tallies what came of them.
package valid

import (
	"context"
	"math"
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
	misfiled    []testcase.Case
	// smallOnly means that the game is too slow for large saves.
	smallOnly bool
	// failsWhenLarge is a failure that only a large save shows. Finding it again would be slow, and tell nothing new.
	failsWhenLarge *triage.Group
}

// New starts with no save tested.
func New(r *testcase.Runner, found *triage.Triage) *Saves {
	s := &Saves{runner: r, found: found, tallies: map[*project.Version]*Tally{}, given: map[uint64]bool{}}
	for _, v := range r.Versions {
		s.tallies[v] = &Tally{counts: counts{byFamily: map[finding.Family]int{}}}
	}
	return s
}

// Tally returns what a version has been put through so far.
func (s *Saves) Tally(v *project.Version) *Tally { return s.tallies[v] }

// Check tests every version, a stage at a time, so that the saves which tell most come first.
// In each stage the current version goes first: what it loses, every older one loses too.
func (s *Saves) Check(ctx context.Context) error {
	stages := []func(context.Context) error{
		s.open, s.glance, s.onEach(s.checkStoredFirst), s.onEach(s.checkFirstCases), s.checkLearned, s.onEach(s.checkStoredLast), s.onEach(s.checkPlanned),
	}
	if s.runner.Deadline.IsZero() {
		stages = append(stages, s.CheckRest)
	}
	for _, stage := range append(stages, s.checkMisfiled, s.checkDeclared) {
		if err := stage(ctx); err != nil {
			return err
		}
		s.runner.FitJobs()
	}
	return nil
}

// CheckRest runs the generated saves that no plan asks for, unless they have run. Under a deadline they wait for all other checks.
func (s *Saves) CheckRest(ctx context.Context) error {
	return s.onEach(func(ctx context.Context, v *project.Version) error {
		err := s.runGenerated(ctx, v, math.MaxInt)
		s.tallies[v].isFinished = err == nil
		s.tallies[v].waiting.timed.note(s.runner.Notes, "generated saves", v)
		return err
	})(ctx)
}

// tested returns this shard's versions, the newest first.
func (s *Saves) tested() (versions []*project.Version) {
	for _, v := range slices.Backward(s.runner.Versions) {
		if s.runner.ShareOf(v).HasAny() {
			versions = append(versions, v)
		}
	}
	return versions
}

func (s *Saves) onEach(check func(context.Context, *project.Version) error) func(context.Context) error {
	return func(ctx context.Context) error {
		for _, v := range s.tested() {
			if err := check(ctx, v); err != nil {
				return err
			}
		}
		return nil
	}
}

// InEveryShard does work that each of a version's shards needs, and that only one of them counts.
func (s *Saves) InEveryShard(v *project.Version, work func() error) error {
	t := s.tallies[v]
	before := t.less(t.ofLeader)
	err := work()
	if !s.runner.ShareOf(v).Leads() {
		t.ofLeader = t.less(before)
	}
	return err
}

// open prepares the other shards' versions too, as some checks look at a save of each.
func (s *Saves) open(ctx context.Context) error {
	findings := s.runner.StoredFindings()
	for _, v := range slices.Backward(s.runner.Versions) {
		if _, err := s.runner.OpenSource(ctx, v); err != nil {
			return err
		}
		s.noteLimitsOf(v)
		t := s.tallies[v]
		t.waiting.findings = findings[v.Label]
		s.listStored(v)
		if err := s.runner.Calibrate(ctx, v); err != nil {
			return err
		}
		if !s.runner.IsLearned(v.Label) {
			t.values = coverageOf(s.runner.Game.Upgrader, v)
		}
		if s.runner.Source(v) != nil && s.runner.Wants(testcase.CheckFor(v).Family) {
			t.waiting.generated = s.generatedJobs(v)
		}
	}
	return nil
}

// checkFirstCases gives the game the few generated saves that show most faults. A learned version's are judged by its trace.
func (s *Saves) checkFirstCases(ctx context.Context, v *project.Version) error {
	if s.runner.IsLearned(v.Label) {
		return nil
	}
	return s.runGenerated(ctx, v, testcase.Other+1)
}

func (s *Saves) checkPlanned(ctx context.Context, v *project.Version) error {
	if s.runner.Source(v) == nil {
		return nil
	}
	if err := s.runGenerated(ctx, v, s.runner.Source(v).Cases.Planned()); err != nil {
		return err
	}
	return s.InEveryShard(v, func() error { return s.Run(ctx, "loads after another save", v, testcase.Ready(s.leakCases(v)...)) })
}

// runGenerated runs the version's generated saves that have not run, up to an index.
func (s *Saves) runGenerated(ctx context.Context, v *project.Version, end int) error {
	t, share := s.tallies[v], s.runner.ShareOf(v)
	all := t.waiting.generated
	// Later checks do without what makes the planned saves fail, so every shard has to know it.
	planned := 0
	if len(all) > 0 && !s.runner.IsLearned(v.Label) {
		planned = s.runner.Source(v).Cases.Planned()
	}
	var shared, own []task
	for ; t.waiting.next < min(end, len(all)); t.waiting.next++ {
		switch i := t.waiting.next; {
		case i < planned:
			shared = append(shared, task{job: all[i], index: i})
		case share.Has(i):
			own = append(own, task{job: all[i], index: i})
		}
	}
	q := s.queueOf(v, len(all), &t.waiting.timed)
	q.claims = &t.waiting.claims
	if err := s.InEveryShard(v, func() error { return q.run(ctx, shared) }); err != nil {
		return err
	}
	err := q.run(ctx, own)
	t.drawn = t.waiting.next - int(t.waiting.timed.late.Load())
	return err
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
	switch {
	case !v.IsCurrent && s.runner.IsLearned(v.Label):
		pairs = pairs[1:] // its saves are all much like the real ones
	case v.IsCurrent && s.runner.Abilities().LongLived:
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
