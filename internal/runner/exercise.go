package runner

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/compatcheck/compatcheck/oracles"
)

// A task is a job in the queue.
type task struct {
	job
	index int
	// again marks a case that failed outright, and is now to do without what made it.
	again bool
}

// An exercise puts some of one version's saves through the game, in order.
type exercise struct {
	*run
	version *version
	source  *source
	tally   *tally
	total   int
	claims  claims
}

// exercise stops early once the version has failed outright too often.
func (r *run) exercise(ctx context.Context, v *version, s *source, jobs []job) error {
	return r.exerciseWhile(ctx, v, s, jobs, func() bool { return !r.tallies[v].stopped })
}

// exerciseStored goes on whatever has failed, short of failures that each take long.
func (r *run) exerciseStored(ctx context.Context, v *version, s *source, jobs []job) error {
	t := r.tallies[v]
	return r.exerciseWhile(ctx, v, s, jobs, func() bool { return !t.stopped || !slices.ContainsFunc(t.causes, (*cause).takesLong) })
}

func (r *run) exerciseWhile(ctx context.Context, v *version, s *source, jobs []job, goOn func() bool) error {
	const batchSize = 256
	e := &exercise{run: r, version: v, source: s, tally: r.tallies[v], total: len(jobs), claims: claims{first: map[uint64]int{}}}
	queue := make([]task, len(jobs))
	for i, j := range jobs {
		queue[i] = task{job: j, index: i}
	}
	for len(queue) > 0 && goOn() {
		batch := queue[:min(len(queue), batchSize)]
		hearings, failure := e.hearBatch(ctx, batch)
		queue = queue[len(hearings):]
		for i, h := range hearings {
			if failure != nil {
				e.note(h, batch[i])
				continue
			}
			again, err := e.settle(ctx, h, batch[i])
			failure = err
			if again {
				queue = slices.Insert(queue, 0, task{ready([]trial{h.trial})[0], batch[i].index, true})
			}
		}
		if failure != nil {
			return failure
		}
	}
	return nil
}

// settle takes in a hearing, and reports whether its case is to be run again without what made it fail outright.
func (e *exercise) settle(ctx context.Context, h hearing, t task) (again bool, err error) {
	if h.valueHash != 0 && e.claims.isRepeat(h.valueHash, t.index) {
		return false, nil
	}
	if !h.endsBatch() {
		e.note(h, t)
		return false, nil
	}
	lesser := h
	lesser.verdict.Failures = slices.DeleteFunc(slices.Clone(h.verdict.Failures), func(f oracles.Failure) bool { return f.Fatal })
	e.count(e.tally, h, t.again)
	e.record(lesser)
	if again, err = e.explainFatal(ctx, h, t.again); err != nil {
		e.record(h) // as it is, since the run ends here
	}
	return again, err
}

func (e *exercise) note(h hearing, t task) {
	e.count(e.tally, h, t.again)
	e.tally.storedValues.add(h.storedValues)
	e.record(h)
	if h.applied && !h.endsBatch() {
		e.excuses.noteTried(checks[h.check].family, h.id)
	}
}

// hearBatch runs tasks up to the first that fails outright. With an error, it returns those that were finished.
func (e *exercise) hearBatch(ctx context.Context, batch []task) ([]hearing, error) {
	hearings := make([]hearing, len(batch))
	n, err := inParallel(ctx, e.Jobs, len(batch), func(i int) error {
		h, err := e.hearTask(ctx, batch[i])
		if err != nil || ctx.Err() != nil {
			return err
		}
		hearings[i] = h
		e.Progress(fmt.Sprintf("version %s: save %d of %d", e.version.Label, batch[i].index+1, e.total))
		if h.endsBatch() {
			return errEnough
		}
		return nil
	})
	if err != nil {
		return hearings, err
	}
	return hearings[:n], nil
}

// hearTask keeps of a case that passes only what is counted.
func (e *exercise) hearTask(ctx context.Context, task task) (hearing, error) {
	t, err := task.job()
	if err != nil {
		return hearing{}, fmt.Errorf("version %s: %w", e.version.Label, err)
	}
	if e.smallOnly && t.Save == nil && t.Value.Size() > largeSave {
		return hearing{}, nil
	}
	t = e.avoiding(e.version, e.source, t, task.again)
	var valueHash uint64
	if t.isOrdinary() && t.Save == nil && t.witness == nil && !t.minimal && !task.again {
		valueHash = hashOfValue(t.Value)
		if e.claims.isRepeat(valueHash, task.index) {
			return hearing{}, nil
		}
	}
	h, err := e.hearStored(ctx, t)
	h.valueHash, h.saveHash, h.storedValues = valueHash, e.hashOfGiven(h), e.storedValuesIn(h)
	// The planned cases are made to reach every field, but no plan foresees what a variation does.
	isTelling := t.isReference || task.again || (e.source != nil && e.source.realSize > 0)
	if h.verdict.Compared && isTelling && e.tally.values != nil {
		e.tally.values.observe(h.Value)
		if e.version == e.current() {
			e.echo.observe(e.tally.values.root, h.Value, h.verdict.State)
		}
	}
	h.verdict.Resaved, h.verdict.State = nil, noValue
	if len(h.verdict.Failures) == 0 {
		h.verdict.Save, h.Save, h.Value = nil, nil, noValue
	}
	return h, err
}

// hearAll judges trials in parallel, and records what fails. It is for checks that name their own failures' paths.
func (r *run) hearAll(ctx context.Context, doing string, jobs []job) error {
	hearings := make([]hearing, len(jobs))
	var finished atomic.Int64
	n, err := inParallel(ctx, r.Jobs, len(jobs), func(i int) error {
		t, err := jobs[i]()
		if err != nil {
			return err
		}
		h, err := r.hear(ctx, t)
		if err != nil || ctx.Err() != nil {
			return err
		}
		if len(h.verdict.Failures) > 0 {
			hearings[i] = h
		}
		hearings[i].verdict.Skipped, hearings[i].applied, hearings[i].check, hearings[i].Version = h.verdict.Skipped, h.applied, h.check, h.Version
		r.Progress(fmt.Sprintf("%s: %d of %d", doing, finished.Add(1), len(jobs)))
		if slices.ContainsFunc(h.verdict.Failures, func(f oracles.Failure) bool { return isHang(f) && !r.excuses.accepts(f, h.id) }) {
			return errEnough
		}
		return nil
	})
	if err != nil {
		n = len(jobs) // those that were finished still count
	}
	for _, h := range hearings[:n] {
		if h.applied {
			r.tallies[r.version(h.Version)].countInFamily(h)
		}
		r.record(h)
	}
	if n < len(jobs) {
		r.stoppedEarly(doing, "", "the search stopped at a hang; mend that first")
	}
	return err
}

// endsBatch reports whether the game failed outright. The cause is then looked for at
// once, since most cases after it could fail the same way, and slowly.
func (h hearing) endsBatch() bool {
	_, fatal := h.fatal()
	return fatal && h.check != checkLeak
}
