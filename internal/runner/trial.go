package runner

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// The checks, by the names that stored findings know them by.
const (
	checkRoundTrip = "roundtrip"
	checkForward   = "forward"
	checkLeak      = "leak"
	checkRetired   = "retired"
)

// A judge is a check's oracle, and the family that switches it on.
type judge struct {
	family string
	oracle oracles.Oracle
}

var checks = joined(map[string]judge{
	checkRoundTrip: {"roundtrip", oracles.RoundTrip},
	checkForward:   {"forward", oracles.Forward},
	checkLeak:      {"roundtrip", oracles.Leak},
	checkRetired:   {"forward", oracles.Retired},
}, countsChecks, hostileChecks, playChecks, applyChecks, otherChecks)

func joined(tables ...map[string]judge) map[string]judge {
	all := map[string]judge{}
	for _, table := range tables {
		maps.Copy(all, table)
	}
	return all
}

// A trial is a case and the check to put it to.
type trial struct {
	oracles.Case
	check string
	// file names the stored save that the case is, if it is one.
	file   string
	frozen bool
	// unread says why that save's values could not be read.
	unread error
	// loadsUnmarked means that the game fails that save only with its byte-order mark.
	loadsUnmarked bool
	// isReference means that every run has this case. It has an id if a baseline is read or written.
	isReference bool
	id          caseID
	// before is what Case.Before holds, if it was generated.
	before        schema.Value
	beforeVersion string
	// witness, if set, is the old build that writes the case's save.
	witness *other
	// minimal means that the case was shrunk by an earlier run.
	minimal bool
}

// withValue returns the trial with a save made from another value.
func (t trial) withValue(v schema.Value) trial {
	t.Value, t.Save, t.file, t.minimal = v, nil, "", false
	t.Real, t.unread, t.loadsUnmarked, t.id = false, nil, false, ""
	return t
}

// A hearing is a trial with its verdict.
type hearing struct {
	trial
	verdict oracles.Verdict
	applied bool
	cost    loadCost
	// These are worked out while the values are at hand, for the tally.
	valueHash, saveHash uint64
	storedValues        storedValues
}

func (r *run) hear(ctx context.Context, t trial) (hearing, error) {
	const smallSave = 16 << 10
	start := time.Now()
	var verdict oracles.Verdict
	t, err := r.withSaves(ctx, t)
	if err == nil && t.witness != nil && t.Save == nil && t.check == checkForward {
		t, err = r.writtenByWitness(ctx, t)
	}
	game, watcher := r.gameFor(t)
	t.Fixed = t.isReference || t.minimal
	if err == nil {
		verdict, err = checks[t.check].oracle(ctx, game, t.Case)
	}
	err = r.converted.or(err)
	if errors.Is(err, oracles.ErrNotApplicable) {
		return hearing{trial: t}, nil
	}
	verdict.Failures = append(verdict.Failures, game.InputHarmed(finding.Family(checks[t.check].family), t.Version, watcher.harm)...)
	h := hearing{trial: t, verdict: verdict, applied: true, cost: watcher.cost}
	if took := int64(time.Since(start)); err == nil && !h.hung() && verdict.Save.Size() < smallSave && took > r.slowest.Load() {
		r.slowest.Store(took)
	}
	return h, err
}

func (h hearing) fatal() (oracles.Failure, bool) {
	for _, f := range h.verdict.Failures {
		if f.Fatal {
			return f, true
		}
	}
	return oracles.Failure{}, false
}

func (h hearing) hung() bool {
	return slices.ContainsFunc(h.verdict.Failures, isHang)
}

func isHang(f oracles.Failure) bool { return string(f.Rule) == string(f.Family())+"/hang" }

var errEnough = errors.New("enough")

// inParallel calls work with 0 to n-1 in order, and starts no more once a call fails or says
// errEnough. It returns how many calls count: up to the first that said so. The result
// is the same at any number of jobs.
func inParallel(ctx context.Context, jobs, n int, work func(i int) error) (int, error) {
	errs := make([]error, n)
	var next atomic.Int64
	var stopped atomic.Bool
	var workers sync.WaitGroup
	for range min(jobs, n) {
		workers.Go(func() {
			for !stopped.Load() && ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				if errs[i] = work(i); errs[i] != nil {
					stopped.Store(true)
				}
			}
		})
	}
	workers.Wait()
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	for i, err := range errs {
		if errors.Is(err, errEnough) {
			return i + 1, nil
		}
		if err != nil {
			return i, err
		}
	}
	return n, nil
}
