package valid

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A task is a job in the queue.
type task struct {
	job   testcase.Job
	index int
	// again marks a case that failed outright, and is now to do without what made it.
	again bool
}

// A finished task keeps what is counted, and of a case that passes nothing else.
type finished struct {
	testcase.Result
	task                task
	valueHash, saveHash uint64
	storedValues        storedValues
	comparison          comparison
	// isDeclined means that the game did not load a changed real save, which it need not.
	isDeclined bool
}

// A queue puts some of one version's saves through the game, in order.
type queue struct {
	*Saves
	version *project.Version
	tally   *Tally
	total   int
	claims  *claims
	// timed is nil for saves that run whatever the time.
	timed     *lateness
	isStopped func() bool
}

// A lateness counts the saves whose turn came, and those of them for which there was no time.
type lateness struct{ due, late atomic.Int64 }

func (l *lateness) note(notes *run.Notes, check string, v *project.Version) {
	notes.LeftOut(check, v.Label, int(l.late.Load()), int(l.due.Load()), "saves")
}

func (q *queue) isTooLate() bool {
	if q.timed == nil {
		return false
	}
	q.timed.due.Add(1)
	isLate := q.runner.IsLate()
	if isLate {
		q.timed.late.Add(1)
	}
	return isLate
}

// queueOf returns one that stops early once the version has failed outright too often.
func (s *Saves) queueOf(v *project.Version, total int, timed *lateness) *queue {
	t := s.tallies[v]
	return &queue{Saves: s, version: v, tally: t, total: total, claims: &claims{}, timed: timed, isStopped: func() bool { return t.Stopped || t.isTooSlow }}
}

func tasksOf(jobs []testcase.Job) []task {
	tasks := make([]task, len(jobs))
	for i, job := range jobs {
		tasks[i] = task{job: job, index: i}
	}
	return tasks
}

// Run puts some more saves of a version through the game, as far as there is time. Check names them, if there is not.
func (s *Saves) Run(ctx context.Context, check string, v *project.Version, jobs []testcase.Job) error {
	var timed lateness
	defer timed.note(s.runner.Notes, check, v)
	return s.queueOf(v, len(jobs), &timed).run(ctx, tasksOf(jobs))
}

func (q *queue) run(ctx context.Context, waiting []task) error {
	const batchSize = 256
	for len(waiting) > 0 && !q.isStopped() {
		batch, err := q.runBatch(ctx, waiting[:min(len(waiting), batchSize)])
		waiting = waiting[len(batch):]
		for _, f := range batch {
			if err != nil {
				q.note(f) // the run ends here, and what was finished still counts
				continue
			}
			var again bool
			again, err = q.settle(ctx, f)
			if again {
				waiting = slices.Insert(waiting, 0, task{job: testcase.Ready(f.Case)[0], index: f.task.index, again: true})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// settle takes in a task, and reports whether its case is to be run again without what made it fail outright.
func (q *queue) settle(ctx context.Context, f finished) (again bool, err error) {
	if f.valueHash != 0 && q.claims.isRepeat(f.valueHash, f.task.index) {
		return false, nil
	}
	if !f.FailedOutright() {
		q.note(f)
		return false, nil
	}
	lesser := f.Result
	lesser.Verdict.Failures = slices.DeleteFunc(slices.Clone(f.Verdict.Failures), func(failure oracles.Failure) bool { return failure.Fatal })
	q.count(f)
	q.found.Record(lesser)
	if again, err = q.explainFatal(ctx, f.Result, f.task.again); err != nil {
		q.found.Record(f.Result) // as it is, since the run ends here
	}
	return again, err
}

func (q *queue) note(f finished) {
	q.count(f)
	if q.noteCrash(f) {
		return
	}
	q.tally.storedValues.add(f.storedValues)
	if f.comparison.job != nil {
		q.comparisons = append(q.comparisons, f.comparison)
	}
	q.found.Record(f.Result)
	if f.Applied && !f.FailedOutright() {
		q.runner.Policy.Baseline.NoteTried(f.Check.Family, f.ID)
	}
}

// runBatch runs tasks up to the first that fails outright. Its cause is then looked for at once, since most
// cases after it could fail the same way, and slowly. With an error, it returns those that were finished.
func (q *queue) runBatch(ctx context.Context, batch []task) ([]finished, error) {
	all := make([]finished, len(batch))
	n, err := parallel.Do(ctx, q.runner.Jobs, len(batch), func(i int) error {
		f, err := q.runTask(ctx, batch[i])
		if err != nil || ctx.Err() != nil {
			return err
		}
		all[i] = f
		q.runner.Progress(fmt.Sprintf("version %s: save %d of %d", q.version.Label, batch[i].index+1, q.total))
		if f.FailedOutright() || slices.ContainsFunc(f.Verdict.Failures, oracles.Failure.TakesLong) {
			return parallel.ErrEnough
		}
		return nil
	})
	if err != nil {
		return all, err
	}
	return all[:n], nil
}

func (q *queue) runTask(ctx context.Context, t task) (f finished, err error) {
	if !t.again && q.isTooLate() {
		return f, nil
	}
	c, err := t.job()
	if err != nil {
		return f, fmt.Errorf("version %s: %w", q.version.Label, err)
	}
	c.Turn = t.index
	if q.smallOnly && c.Save == nil && c.Value.Size() > testcase.LargeSave {
		return f, nil
	}
	job := t.job
	if avoided := q.avoiding(q.version, c, t.again); !avoided.Value.Equal(c.Value) {
		c, job = avoided, testcase.Ready(avoided)[0]
	}
	if isGenerated := c.Save == nil && c.Writer == nil && !c.Minimal; isGenerated && c.Check.IsOrdinary() && !t.again {
		f.valueHash = testcase.HashOfValue(c.Value)
		if q.claims.isRepeat(f.valueHash, t.index) {
			return finished{}, nil
		}
	}
	f.task = t
	f.Result, err = q.runner.RunStored(ctx, c)
	f.saveHash, f.storedValues = q.hashOfGiven(f), q.storedValuesIn(f.Result)
	q.observe(f)
	f.isDeclined = !f.Real && f.Verdict.Resaved == nil && q.runner.IsLearned(c.Version)
	switch {
	case !f.Verdict.Compared || c.Writer != nil:
	case len(f.Verdict.Failures) == 0:
		f.comparison.job = job
	case f.Verdict.State.Size() <= testcase.LargeSave:
		f.comparison = comparison{job, f.Verdict.State}
	}
	f.Verdict.Resaved, f.Verdict.State, f.Verdict.Value = nil, schema.Value{}, schema.Value{}
	if len(f.Verdict.Failures) == 0 {
		f.Verdict.Save, f.Save, f.Value = nil, nil, schema.Value{}
	}
	return f, err
}

// observe notes which values were compared. The planned cases are made to reach every field, but no plan foresees what a variation does.
func (q *queue) observe(f finished) {
	source := q.runner.Source(q.version)
	isTelling := f.IsReference || f.task.again || (source != nil && source.RealSize > 0)
	if !f.Verdict.Compared || !isTelling || q.tally.values == nil {
		return
	}
	q.tally.values.observe(f.Value)
	if q.version.IsCurrent {
		q.echo.observe(q.tally.values.root, f.Value, f.Verdict.State)
	}
}

// count adds a task to the tally. One that is run again, without what made it fail, is no further case.
func (q *queue) count(f finished) {
	t := q.tally
	if !f.Applied {
		return
	}
	if !f.Check.IsOrdinary() || f.Minimal {
		t.Count(f.Check.Family)
		return
	}
	if !f.FailedOutright() && !f.isDeclined {
		t.loaded++
	}
	if f.Verdict.Compared {
		t.Compared++
	}
	if f.task.again {
		return
	}
	t.Judged++
	isRepeat := q.given[f.saveHash] && f.File == ""
	q.given[f.saveHash] = f.saveHash != 0
	if !isRepeat {
		t.countNew(f.Result)
	}
}

// hashOfGiven names the save that a case gave the game. A game that writes its own may not write a state the same way twice.
func (q *queue) hashOfGiven(f finished) uint64 {
	isToday := f.Version == q.runner.Versions.Current().Label
	switch {
	case !f.Applied || !isToday || !f.Value.Exists() || !q.runner.Abilities().State:
		return testcase.HashOfSave(f.Verdict.Save)
	case f.valueHash != 0:
		return f.valueHash
	}
	return testcase.HashOfValue(f.Value)
}
