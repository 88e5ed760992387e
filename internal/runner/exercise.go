package runner

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/oracles"
)

// A tally counts what a version was put through.
type tally struct {
	generated, stored, compared int
	// avoided holds what makes the game fail outright. Later cases do without it, so that it hides no other fault.
	avoided      []generators.Trigger
	causes       int
	nothingLoads bool
}

// A task is a job in the queue. One that is run again, without what made it fail, counts once.
type task struct {
	job
	again bool
}

func (r *run) exercise(ctx context.Context, v *version, s *source, jobs []job) error {
	const batchSize = 256
	queue := make([]task, len(jobs))
	for i, j := range jobs {
		queue[i] = task{job: j}
	}
	for len(queue) > 0 && !r.tallies[v].nothingLoads {
		batch := queue[:min(len(queue), batchSize)]
		hearings, err := r.hearBatch(ctx, v, s, batch, len(jobs)-len(queue), len(jobs))
		if err != nil {
			return err
		}
		var fatal []hearing
		for i, h := range hearings {
			if !batch[i].again {
				r.tallies[v].count(h)
			}
			if _, is := h.fatal(); is && h.check != checkLeak {
				fatal = append(fatal, h)
			} else {
				r.record(h)
			}
		}
		again, err := r.explainFatal(ctx, v, s, fatal)
		if err != nil {
			return err
		}
		queue = slices.Concat(again, queue[len(hearings):])
	}
	return nil
}

func (t *tally) count(h hearing) {
	if !h.applied || h.minimal || h.check != checkRoundTrip && h.check != checkForward && h.check != checkRetired {
		return
	}
	if h.file == "" {
		t.generated++
	} else {
		t.stored++
	}
	if h.verdict.Compared {
		t.compared++
	}
}

// hearBatch stops at the first hang, as each costs a whole timeout.
func (r *run) hearBatch(ctx context.Context, v *version, s *source, batch []task, done, total int) ([]hearing, error) {
	hearings := make([]hearing, len(batch))
	var finished atomic.Int64
	n, err := inParallel(ctx, r.Jobs, len(batch), func(i int) error {
		t, err := batch[i].job()
		if err != nil {
			return fmt.Errorf("version %s: %w", v.Label, err)
		}
		if r.smallOnly && t.Save == nil && len(t.Value.AppendJSON(nil)) > largeSave {
			return nil
		}
		h, err := r.hearStored(ctx, r.avoiding(v, s, t, batch[i].again))
		if h.verdict.Resaved, h.verdict.State = nil, noValue; len(h.verdict.Failures) == 0 {
			h.verdict.Save, h.Save, h.Value = nil, nil, noValue
		}
		hearings[i] = h
		r.Progress(fmt.Sprintf("version %s: save %d of %d", v.Label, min(total, max(0, done)+int(finished.Add(1))), total))
		if err == nil && h.hung() {
			return errEnough
		}
		return err
	})
	return hearings[:n], err
}

// avoiding takes the known triggers out of a generated case, or of a stored one that has already failed.
func (r *run) avoiding(v *version, s *source, t trial, again bool) trial {
	avoided := r.tallies[v].avoided
	if len(avoided) == 0 || t.Save != nil && !again || !t.Value.Exists() {
		return t
	}
	if value, ok := s.Without(t.Value, avoided...); ok && !value.Equal(t.Value) {
		return t.withValue(value)
	}
	return t
}

// explainFatal finds the cause of the smallest case that the game failed outright, and
// returns the others to be run again without that cause.
func (r *run) explainFatal(ctx context.Context, v *version, s *source, fatal []hearing) ([]task, error) {
	const mostCauses, mostRunAgain = 6, 64
	tally := r.tallies[v]
	fatal = slices.DeleteFunc(fatal, func(h hearing) bool {
		if f, _ := h.fatal(); r.failsWhenLarge != nil && h.size() > largeSave/2 && !isHang(f) {
			f.Path = r.failsWhenLarge.Path
			r.addLead(&lead{Finding: f.Finding, sightings: []sighting{h.sighting(f)}, shrunk: true})
			return true
		}
		shrinkable := r.isShrinkable(h.trial)
		if !shrinkable {
			r.record(h)
		}
		return !shrinkable
	})
	if len(fatal) == 0 {
		return nil, nil
	}
	if tally.causes++; tally.causes > mostCauses {
		r.skip("all", v.Label, "the search stopped after %d different crashes, hangs and refusals; mend those first", mostCauses)
		tally.nothingLoads = true
		return nil, nil
	}
	smallest := slices.MinFunc(fatal, func(a, b hearing) int { return a.size() - b.size() })
	found, triggers, err := r.diagnose(ctx, s, smallest)
	if err != nil {
		return nil, err
	}
	r.addLead(found)
	if len(triggers) > 0 {
		if found != r.failsWhenLarge {
			tally.avoided = append(tally.avoided, triggers[0])
		}
	} else if found.confirmed && found.Severity == oracles.Error && found.best().file == "" {
		// Nothing in the save is to blame, so every other would fail too.
		tally.nothingLoads = true
		found.Message = fmt.Sprintf("Even the simplest save fails, whatever is in it. %s", found.Message)
		found.Fix = "check that the target handles this version and writes its save where it is asked to, and that `format`, the stamp and the schema match the game's saves"
	}
	var again []task
	for _, h := range fatal[:min(len(fatal), mostRunAgain)] {
		if len(triggers) > 0 || h.file != smallest.file {
			again = append(again, task{ready([]trial{h.trial})[0], true})
		}
	}
	return again, nil
}

func (r *run) isShrinkable(t trial) bool {
	v := r.version(t.Version)
	return r.sources[v] != nil && t.Value.Exists() && (t.Save == nil || v.Schema.Validate(t.Value) == nil)
}
