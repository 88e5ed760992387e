package search

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/internal/gate/damaged"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/oracles"
)

// isUncaught reports whether a failure is a crash on damage, before any play, which one handler round the load would turn into a refusal.
func isUncaught(check *testcase.Check, f oracles.Failure) bool {
	return check == damaged.Check && f.Rule == finding.HostileCrash && f.Steps == nil
}

// noteAnswer counts what the game does with a damaged save that is still well formed. It is called with the mutex held.
func (z *Fuzzer) noteAnswer(how strategy, result testcase.Result) {
	crashed := slices.ContainsFunc(result.Verdict.Failures, func(f oracles.Failure) bool { return isUncaught(result.Check, f) })
	switch {
	case (how != editedSave && how != mutatedSave) || !result.Applied:
	case crashed:
		z.answers.Crashes++
	case result.Verdict.Failures == nil && result.Verdict.Resaved == nil:
		z.answers.Refusals++
	}
}

// withOneUncaught leaves one of the crashes of a game that catches nothing, as the gate does.
// A run of fixed size keeps them all, since its shards could not agree on that.
func (z *Fuzzer) withOneUncaught(firsts []*first) []*first {
	isNewCrash := func(f *first) bool { return f.isUncaught && z.isNew(f) }
	i := slices.IndexFunc(firsts, isNewCrash)
	if i < 0 || z.runner.Cases > 0 || !z.answers.CatchesNothing() {
		return firsts
	}
	leader := firsts[i]
	leader.key, leader.standsForAll = z.keyOf(related.Uncaught.Key(), leader.fate), true
	return slices.DeleteFunc(firsts, func(f *first) bool { return f != leader && isNewCrash(f) })
}
