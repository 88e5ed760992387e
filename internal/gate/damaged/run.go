package damaged

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/gate/valid"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// A search is the damaged saves of one run.
type search struct {
	runner *testcase.Runner
	found  *triage.Triage
	valid  *valid.Saves

	mutations []*mutation
	// firsts holds the first base of each version that has one.
	firsts []*Base
	// unreached names the fields that no mutation is planned for.
	unreached []string
	// crashesOnAll means that the game catches no error of its loader. A shard leaves that to the merge.
	crashesOnAll bool
}

// A mutation is a mutant on one base, and what came of it.
type mutation struct {
	hostile.Mutant
	base *Base
	// chosen is false for one that --cases leaves out.
	chosen bool
	// turn is its place in its version's plan.
	turn    int
	outcome outcome
	// isOrdinary marks a real save with one value that a player may well have. Its crash must not be lost among those on damage.
	isOrdinary bool
}

type outcome struct {
	done, fits, accepted, wasLate bool
	// refused holds the save, if it is small and was refused.
	refused formats.Save
	failure *testcase.Failure
}

// id is "" for a blind mutation.
func (m *mutation) id() accept.CaseID {
	if m.Blind {
		return ""
	}
	return accept.IDOf(m.base.version.Label, m.Name, m.Pattern)
}

// A Summary is how far a search got, and what the game answered.
type Summary struct {
	Coverage []reports.HostileCoverage
	Answers  related.Answers
}

// Run damages the saves of every supported version, and says how much of that it got to.
// What has failed is added to found even if the search cannot go on.
func Run(ctx context.Context, r *testcase.Runner, found *triage.Triage, saves *valid.Saves) (Summary, error) {
	s := &search{runner: r, found: found, valid: saves}
	if r.IsLate() {
		r.Notes.HadNoTime("hostile", "", "any damaged save")
		return Summary{}, nil
	}
	err := s.plan(ctx)
	if err == nil {
		err = s.runBatches(ctx)
		s.noteLate()
	}
	if err == nil {
		err = s.checkRefusals(ctx)
	}
	for _, m := range s.mutations {
		if m.outcome.done && m.outcome.fits {
			saves.Tally(m.base.version).Count(finding.Hostile)
			r.Policy.Baseline.NoteTried(finding.Hostile, m.id())
		}
	}
	return Summary{s.coverage(), s.answers()}, cmp.Or(err, s.report(ctx))
}

func (s *search) noteLate() {
	for _, v := range slices.Backward(s.runner.Versions) {
		late, total := 0, 0
		for _, m := range s.mutations {
			if m.base.version != v || !m.chosen {
				continue
			}
			total++
			if m.outcome.wasLate {
				late++
			}
		}
		s.runner.Notes.LeftOut("hostile", v.Label, late, total, "mutations")
	}
}

// IsCostly reports whether a failure used up the game's time or memory.
func IsCostly(f oracles.Failure) bool { return f.IsHang() || f.Rule == finding.HostileMemory }

// wasCostly also counts the death of a served game, whose engine may take many seconds to start again.
func (m *mutation) wasCostly() bool {
	f := m.outcome.failure
	return f != nil && (IsCostly(f.Failure) || f.CostsRestart)
}

// runBatches runs the chosen mutations. After a costly failure the rest of its kind are left out, and a second hang ends the search.
// The first few that are waived or known, or that cost only a restart, leave nothing out: what they hid would show after each review.
func (s *search) runBatches(ctx context.Context) error {
	const mostHangs, mostAccepted, mostRestarts = 2, 24, 6
	hangs, passedOver := 0, 0
	queue := s.batches()
	total := len(slices.Concat(queue...))
	var finished atomic.Int64
	for len(queue) > 0 && hangs < mostHangs {
		n, err := parallel.Do(ctx, s.runner.Jobs, len(queue), func(i int) error {
			err := s.runBatch(ctx, queue[i])
			s.runner.Progress(fmt.Sprintf("hostile: save %d of %d", min(total, int(finished.Add(int64(len(queue[i]))))), total))
			return err
		})
		if err != nil {
			return err
		}
		last := slices.IndexFunc(queue[n-1], (*mutation).wasCostly)
		if last < 0 {
			return nil
		}
		// What other workers had begun is forgotten, so that the result is the same at any number of jobs.
		for _, begun := range slices.Concat(queue[n:]...) {
			begun.outcome = outcome{}
		}
		costly := queue[n-1][last]
		failure := costly.outcome.failure.Failure
		isAccepted := s.runner.Policy.Accepts(failure, costly.id())
		isBearable := (isAccepted && passedOver < mostAccepted) || (!IsCostly(failure) && passedOver < mostRestarts)
		if isBearable && failure.Severity == finding.Error {
			passedOver++
			queue[n-1] = queue[n-1][last+1:]
			queue = slices.DeleteFunc(queue[n-1:], func(batch []*mutation) bool { return len(batch) == 0 })
			continue
		}
		if failure.IsHang() && !isAccepted {
			hangs++
		}
		queue = slices.DeleteFunc(queue[n:], func(batch []*mutation) bool { return batch[0].Name == costly.Name })
	}
	if len(queue) > 0 {
		s.runner.Notes.StoppedEarly("hostile", "", "the search stopped at its second hang; mend those first")
	}
	return nil
}

// runBatch puts more mutations into each save, the more of them the game accepts.
// A refusal could hide what comes after it, so those of a save that is not accepted are run again in smaller sets, and at last alone.
func (s *search) runBatch(ctx context.Context, batch []*mutation) error {
	const growth, shrinkage = 8, 4
	settled, setbacks := 0, 0
	for size := 1; len(batch) > 0; {
		together := apart(batch, size)
		came, err := s.try(ctx, together)
		if err != nil {
			return err
		}
		if !came.accepted || came.failure != nil {
			size = max(1, len(together)/shrinkage)
			setbacks++
			if len(together) > 1 {
				continue
			}
		} else {
			size *= growth
		}
		settled += len(together)
		if setbacks > 0 {
			size = max(1, min(size, settled/setbacks/2))
		}
		for _, m := range together {
			m.outcome = came
		}
		if together[0].wasCostly() {
			return parallel.ErrEnough
		}
		batch = batch[len(together):]
	}
	return nil
}

// apart returns up to that many mutations from the start of a batch, of which none is inside another.
func apart(batch []*mutation, most int) []*mutation {
	n := 1
	for n < min(most, len(batch)) && !slices.ContainsFunc(batch[:n], func(m *mutation) bool { return m.Edit.Overlaps(*batch[n].Edit) }) {
		n++
	}
	return batch[:n]
}

// try gives the game one save with all these mutations.
func (s *search) try(ctx context.Context, together []*mutation) (outcome, error) {
	if s.runner.IsLate() {
		return outcome{wasLate: true}, nil
	}
	first := together[0]
	write := first.Make
	if len(together) > 1 {
		var edits []hostile.Edit
		for _, m := range together {
			edits = append(edits, *m.Edit)
		}
		write = func() (formats.Save, error) { return first.base.With(edits...) }
	}
	save, err := write()
	if errors.Is(err, hostile.ErrDoesNotFit) {
		return outcome{done: true}, s.runner.Project.ConverterError()
	}
	c := first.base.Case(first.Mutant, save)
	c.ID = first.id()
	result, err := s.runner.Run(ctx, c)
	if err != nil {
		return outcome{}, err
	}
	came, failures := outcome{done: true, fits: true, accepted: result.Verdict.Resaved != nil}, result.Verdict.Failures
	if len(failures) == 0 {
		if !came.accepted && !first.Large {
			came.refused = save
		}
		return came, nil
	}
	firstNew := slices.IndexFunc(failures, func(f oracles.Failure) bool { return !s.runner.Policy.Accepts(f, c.ID) })
	came.failure = new(result.Failure(failures[max(0, firstNew)]))
	isRefusedWithinLimit := first.Demand == hostile.MustLoad && came.failure.Rule.Fault() == finding.Fault(first.Breach)
	if isRefusedWithinLimit && first.Control != nil {
		return s.tryControl(ctx, first.Mutant, came)
	}
	return came, nil
}

// tryControl excuses a refusal within a limit if the game refuses the least of such padding too.
func (s *search) tryControl(ctx context.Context, a hostile.Mutant, refusal outcome) (outcome, error) {
	control, err := a.Control()
	if err != nil {
		return outcome{done: true}, nil //nolint:nilerr // without it, the demand cannot be made
	}
	answer, err := s.runner.Game.Target.Run(ctx, target.Request{Save: control})
	if answer.Status != target.Loaded {
		refusal.failure = nil
	}
	return refusal, err
}
