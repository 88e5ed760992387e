package family

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/damaged"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/gate/valid"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// A Run is what the families work with, and what they add to the result.
type Run struct {
	*testcase.Runner
	Found *triage.Triage
	Valid *valid.Saves

	Hostile damaged.Summary
	Builds  []reports.Build
}

// runAll runs this shard's cases in parallel, and records what fails. It is for checks that name their own failures' paths.
func (r *Run) runAll(ctx context.Context, doing string, jobs []testcase.Job) error {
	var taken, late atomic.Int64
	defer func() { r.Notes.LeftOut(doing, "", int(late.Load()), int(taken.Load()), "cases") }()
	return r.runThose(ctx, doing, jobs, func(c testcase.Case) bool {
		if !r.Takes(c) {
			return false
		}
		taken.Add(1)
		if r.IsLate() {
			late.Add(1)
			return false
		}
		return true
	})
}

// runOwed is [Run.runAll] for cases that neither a shard nor a deadline leaves out.
func (r *Run) runOwed(ctx context.Context, doing string, jobs []testcase.Job) error {
	return r.runThose(ctx, doing, jobs, func(testcase.Case) bool { return true })
}

func (r *Run) runThose(ctx context.Context, doing string, jobs []testcase.Job, takes func(testcase.Case) bool) error {
	results := make([]testcase.Result, len(jobs))
	var finished atomic.Int64
	n, err := parallel.Do(ctx, r.Jobs, len(jobs), func(i int) error {
		c, err := jobs[i]()
		if err != nil || c.Check == nil || !takes(c) {
			return err
		}
		c.Turn = i
		result, err := r.Run(ctx, c)
		if err != nil || ctx.Err() != nil {
			return err
		}
		results[i] = withoutSavesIfPassed(result)
		r.Progress(fmt.Sprintf("%s: %d of %d", doing, finished.Add(1), len(jobs)))
		if slices.ContainsFunc(result.Verdict.Failures, func(f oracles.Failure) bool { return f.IsHang() && !r.Policy.Accepts(f, c.ID) }) {
			return parallel.ErrEnough
		}
		return nil
	})
	if err != nil {
		n = len(jobs) // those that were finished still count
	}
	for _, result := range results[:n] {
		if result.Applied {
			r.Valid.Tally(r.Versions.Find(result.Version)).Count(result.Check.Family)
		}
		r.Found.Record(result)
	}
	if n < len(jobs) {
		r.Notes.StoppedEarly(doing, "", "the search stopped at a hang; mend that first")
	}
	return err
}

func withoutSavesIfPassed(result testcase.Result) testcase.Result {
	if len(result.Verdict.Failures) == 0 {
		result.Case = testcase.Case{Check: result.Check, Case: oracles.Case{Version: result.Version}}
		result.Verdict = oracles.Verdict{Skipped: result.Verdict.Skipped}
	}
	return result
}

// needs lists a check as skipped, with the hooks to add, unless the game has what it takes.
func (r *Run) needs(has bool, check, hooks string, ops ...target.Op) bool {
	if has {
		return true
	}
	if advice := target.AdviserFor(r.Game.Target).HowToAdd(hooks, ops...); advice != "" {
		r.Notes.SkipOptional(check, advice)
	}
	return false
}

// needsOps is [Run.needs] for the steps of a script.
func (r *Run) needsOps(check, hooks string, ops ...target.Op) bool {
	return r.needs(r.Abilities().Can(ops...), check, hooks, ops...)
}

// planned returns a version's planned save, without what is known to make the game fail. It has no check yet.
func (r *Run) planned(v *project.Version, index int) testcase.Case {
	return testcase.Of(nil, v, r.Valid.Loadable(v, r.Source(v).At(index)))
}

// responsiveVersions returns the versions, the newest first, less those whose search stopped at a failure that takes long.
func (r *Run) responsiveVersions() (versions []*project.Version) {
	for _, v := range slices.Backward(r.Versions) {
		isSlow := func(g *triage.Group) bool { return g.Version == v.Label && g.Best().TakesLong() }
		if r.ShareOf(v).HasAny() && (!r.Valid.Tally(v).Stopped || !r.Found.Any(isSlow)) {
			versions = append(versions, v)
		}
	}
	return versions
}

// failsRoundTrip reports whether today's plain saves have already shown an error that fails the gate.
func (r *Run) failsRoundTrip() bool {
	return r.Found.Any(func(g *triage.Group) bool {
		return g.Family() == finding.RoundTrip && g.Version == r.Versions.Current().Label && !r.Found.Accepts(g)
	})
}

// dropRepeats leaves out the rules of a family that would only repeat what has been found.
func (r *Run) dropRepeats(first finding.Rule, others ...finding.Rule) {
	r.Found.Drop(func(g *triage.Group) bool { return g.Rule == first || slices.Contains(others, g.Rule) })
	names := string(first)
	for _, other := range others {
		names += ", " + string(other.Fault())
	}
	r.Notes.Skip(names, "", "that would repeat what the round trip found; mend that first")
}

// plays puts a check to the planned sequences, and then to random ones, one for every so many cases.
// Every action is also played from each stored start, and so is every other random sequence.
func (r *Run) plays(check *testcase.Check, casesEach int, planned ...play.Moves) (jobs []testcase.Job) {
	const usualCases = 500
	for _, sequence := range planned {
		jobs = append(jobs, testcase.Ready(r.Playing(check, sequence))...)
	}
	starts := r.Starts()
	from := func(start testcase.Case, moves play.Moves) testcase.Case {
		start.Check, start.Moves = check, moves
		return start
	}
	for _, start := range starts[1:] {
		jobs = append(jobs, testcase.Ready(from(start, play.EveryAction(r.Abilities())))...)
	}
	for i := range cmp.Or(r.Cases, usualCases) / casesEach {
		start := starts[i%2*(i/2%len(starts))]
		jobs = append(jobs, func() (testcase.Case, error) { return from(start, play.Draw(r.Abilities(), r.Seed, i)), nil })
	}
	return jobs
}
