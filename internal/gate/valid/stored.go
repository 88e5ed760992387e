package valid

import (
	"context"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
)

// A backlog is a version's work that waits for its stage.
type backlog struct {
	findings []testcase.Case
	// stored holds this shard's saves. Finish notes what is amiss with them, and returns those whose stamp is another version's.
	stored []storedJob
	finish func() []testcase.Case
	// next is the index of the first generated save that has not had its turn.
	generated []testcase.Job
	next      int
	claims    claims
	timed     lateness
}

type storedJob struct {
	task
	isInEveryShard, needsTrace bool
}

// listStored gives each of a version's shards its first saves, which later checks may build on, and a part of the rest.
func (s *Saves) listStored(v *project.Version) {
	const inEveryShard = 16
	share, waiting := s.runner.ShareOf(v), &s.tallies[v].waiting
	var saves []corpus.StoredSave
	for i, stored := range v.Saves {
		if share.Has(i) || (share.HasAny() && i < inEveryShard) {
			saves = append(saves, stored)
		}
	}
	var jobs []testcase.Job
	jobs, waiting.finish = s.runner.StoredJobs(v, saves)
	for i, job := range jobs {
		needsTrace := s.runner.IsLearned(v.Label) && !s.runner.IsTraced(v, saves[i])
		waiting.stored = append(waiting.stored, storedJob{task{job: job, index: i}, i < inEveryShard, needsTrace})
	}
}

func (s *Saves) checkStoredFirst(ctx context.Context, v *project.Version) error {
	return s.checkStored(ctx, v, false)
}

func (s *Saves) checkStoredLast(ctx context.Context, v *project.Version) error {
	err := s.checkStored(ctx, v, true)
	if ctx.Err() == nil {
		s.misfiled = append(s.misfiled, s.tallies[v].waiting.finish()...)
	}
	return err
}

// checkStored runs the stored findings and saves that are judged by the version's trace, or else the others.
func (s *Saves) checkStored(ctx context.Context, v *project.Version, needTrace bool) error {
	t := s.tallies[v]
	var findings, shared, own []task
	if needTrace == s.runner.IsLearned(v.Label) {
		findings = tasksOf(testcase.Ready(t.waiting.findings...))
	}
	for _, stored := range t.waiting.stored {
		switch {
		case stored.needsTrace != needTrace:
		case stored.isInEveryShard:
			shared = append(shared, stored.task)
		default:
			own = append(own, stored.task)
		}
	}
	q := s.storedQueue(v, len(t.waiting.stored))
	err := s.InEveryShard(v, func() error {
		if err := s.queueOf(v, len(findings), nil).run(ctx, findings); err != nil {
			return err
		}
		return q.run(ctx, shared)
	})
	if err != nil {
		return err
	}
	return q.run(ctx, own)
}

// storedQueue goes on whatever has failed, short of failures that each take long.
func (s *Saves) storedQueue(v *project.Version, total int) *queue {
	q := s.queueOf(v, total, nil)
	q.isStopped = s.tallies[v].StoppedAtSlowFailure
	return q
}

// checkMisfiled judges a save that lies in another version's folder as its stamp says.
func (s *Saves) checkMisfiled(ctx context.Context) error {
	for _, c := range s.misfiled {
		if err := s.storedQueue(s.runner.Versions.Find(c.Version), 1).run(ctx, tasksOf(testcase.Ready(c))); err != nil {
			return err
		}
	}
	return nil
}
