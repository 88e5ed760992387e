// Package search is the long search for faults: it makes cases of a fuzzer's inputs, and keeps the first failure of each cause.
package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/oracles"
)

// A Fuzzer judges the cases that inputs stand for.
type Fuzzer struct {
	runner *testcase.Runner
	triage *triage.Triage
	*seeds

	mutex  sync.Mutex
	judged int64
	// firsts holds the first failure of each cause, by its key.
	firsts map[string]*first
	// tried counts the valid saves by version, and given holds a hash of each.
	tried map[string]int
	given map[[2]uint64]bool
	// excused holds the waived and known findings of the gate, by cause. It is nil until that has run.
	excused map[string]*triage.Group
	answers related.Answers
}

// A first is the first case that showed a cause.
type first struct {
	key     string
	order   int64
	failure oracles.Failure
	result  testcase.Result
	from    *fuzzCase
	fate    accept.Fate
	// statuses says what the cause makes of each version that it showed in.
	statuses map[string]finding.Status
	// isUncaught marks a crash of the loader on damage, and standsForAll the one that is reported for a game that catches nothing.
	isUncaught, standsForAll bool
}

// NewFuzzer gathers the saves and entries that inputs start from.
func NewFuzzer(ctx context.Context, p *project.Project, options run.Options) (*Fuzzer, error) {
	if p.Game.Target == nil {
		return nil, errors.New("there is no target to fuzz; add one to the configuration")
	}
	options.Seed = 1 // so that a kept input means the same in every run and process
	r, err := testcase.NewRunnerWithPolicy(p, options)
	if err != nil {
		return nil, err
	}
	z := &Fuzzer{runner: r, triage: triage.New(r), seeds: &seeds{runner: r}, firsts: map[string]*first{}, tried: map[string]int{}, given: map[[2]uint64]bool{}}
	return z, z.gather(ctx)
}

// try judges a case, and returns the errors that it is the first to show. Number is its place in the search.
func (z *Fuzzer) try(ctx context.Context, c *fuzzCase, number int) (fresh []oracles.Failure, err error) {
	result, err := z.runner.RunStored(ctx, c.toJudge())
	if err != nil {
		return nil, err
	}
	result.Listener, result.Cover = nil, false // a failure is confirmed and shrunk in the game as it ships
	z.mutex.Lock()
	defer z.mutex.Unlock()
	z.count(result)
	z.noteAnswer(c.strategy, result)
	return z.take(result, c, number), nil
}

// takeTrace takes in what a version's real saves lose, so that no search calls them sound.
func (z *Fuzzer) takeTrace(ctx context.Context, v *project.Version) error {
	result, err := z.runner.Run(ctx, testcase.Case{Check: testcase.Traced, Case: oracles.Case{Version: v.Label}})
	result.Verdict.Failures = slices.DeleteFunc(result.Verdict.Failures, func(f oracles.Failure) bool { return f.Severity != finding.Error })
	z.mutex.Lock()
	defer z.mutex.Unlock()
	z.take(result, nil, 0)
	return err
}

// take keeps each failure that is the first of its cause. It is called with the mutex held.
func (z *Fuzzer) take(result testcase.Result, c *fuzzCase, number int) (fresh []oracles.Failure) {
	const mostCauses = 256
	for _, f := range result.Verdict.Failures {
		if f.Family() == finding.Schema && !z.runner.Wants(finding.Schema) {
			continue
		}
		met := &first{
			order: z.orderOf(f, result.Minimal || result.Check == testcase.Traced, number), failure: f, result: result, from: c,
			statuses: map[string]finding.Status{}, isUncaught: isUncaught(result.Check, f),
		}
		sorted := f.Finding
		met.fate = z.sort(&sorted, met)
		met.key = z.keyOf(z.triage.CauseKey(f), met.fate)
		earlier := z.firsts[met.key]
		switch {
		case met.fate == accept.Off || (earlier == nil && len(z.firsts) == mostCauses):
			continue
		case earlier != nil:
			met.statuses = earlier.statuses
		case met.fate == accept.New && sorted.Severity == finding.Error:
			fresh = append(fresh, f)
		}
		met.statuses[f.Version] = f.Status()
		if earlier == nil || met.order < earlier.order {
			z.firsts[met.key] = met
		}
	}
	return fresh
}

// keyOf keeps what a waiver covers apart, so that it hides nothing that the waiver does not.
func (z *Fuzzer) keyOf(cause string, fate accept.Fate) string {
	return fuzz.Digest(fmt.Append(nil, z.runner.Project.Config.Kind, " ", cause, " ", fate))
}

// count counts a valid save once. Past the many that it can remember it counts no more.
func (z *Fuzzer) count(result testcase.Result) {
	const mostRemembered = 1 << 21
	z.judged++
	if !result.Applied || !result.Check.IsOrdinary() {
		return
	}
	hash := [2]uint64{testcase.HashOfSave(result.Verdict.Save), uint64(z.runner.Versions.IndexOf(result.Version))}
	if !z.given[hash] && len(z.given) < mostRemembered {
		z.given[hash] = true
		z.tried[result.Version]++
	}
}

// sort gives f its waiver or severity. Where a failure's path says nothing of its cause, only [Fuzzer.Excused] can tell that it is known.
func (z *Fuzzer) sort(f *finding.Finding, met *first) accept.Fate {
	seen := met.failure
	fault := accept.Fault{Failure: oracles.Failure{Finding: *f, Extents: seen.Extents}}
	if met.result.Check == testcase.Traced {
		fault.CaseID = accept.OfTrace
	}
	fate := z.runner.Policy.SortFault(&fault)
	*f = fault.Finding
	isBlamed := seen.Fatal && f.Path != ""
	if fate == accept.Known && hasNoFixedPath(seen) && !isBlamed {
		return accept.New
	}
	return fate
}

// orderOf puts a valid save before a damaged one, as it says more, then a stored finding, the newest version and the earliest case.
func (z *Fuzzer) orderOf(f oracles.Failure, isStored bool, number int) int64 {
	const ageShift, newShift, damagedShift = 40, 51, 52
	age := len(z.runner.Versions) - 1 - z.runner.Versions.IndexOf(f.Version)
	order := int64(age)<<ageShift | int64(number)
	if !isStored {
		order |= 1 << newShift
	}
	if f.Family() == finding.Hostile {
		order |= 1 << damagedShift
	}
	return order
}
