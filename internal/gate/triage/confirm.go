package triage

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/oracles"
)

// Repeated returns a result's failure that is like an earlier one, and at the same key if there is one.
func (t *Triage) Repeated(result testcase.Result, like oracles.Failure) (testcase.Failure, bool) {
	var alike []oracles.Failure
	for _, f := range result.Verdict.Failures {
		isAlike := f.Rule == like.Rule || (f.Rule.IsRunaway() && like.Rule.IsRunaway())
		if f.Fatal && like.Fatal {
			isAlike = isAlike && (!result.Check.IsOrdinary() || f.Cause().MayBeSame(like.Cause()))
		} else {
			isAlike = isAlike && f.Path == like.Path && t.policy.Waivers.CoverAlike(f.Finding, like.Finding)
		}
		if isAlike {
			alike = append(alike, f)
		}
	}
	if len(alike) == 0 {
		return testcase.Failure{}, false
	}
	atKey := slices.IndexFunc(alike, func(f oracles.Failure) bool { return f.At == like.At })
	return result.Failure(alike[max(0, atKey)]), true
}

// Again runs a failure's case in a fresh process, a few times if need be, and reports whether it repeats.
func (t *Triage) Again(ctx context.Context, f testcase.Failure) (testcase.Failure, bool, error) {
	tries := 3
	if f.TakesLong() || t.Any(func(g *Group) bool { return g.Rule == finding.RoundTripLeak }) {
		tries = 1
	}
	f.Test.Fresh = true
	for range tries {
		result, err := t.runner.Run(ctx, f.Test)
		if seen, repeats := t.Repeated(result, f.Failure); repeats || err != nil {
			return seen, repeats, err
		}
	}
	return f, false, nil
}

// Repeats counts how many of so many fresh processes show a failure again.
func (t *Triage) Repeats(ctx context.Context, f testcase.Failure, tries int) (n int, err error) {
	f.Test.Fresh = true
	for range tries {
		result, err := t.runner.Run(ctx, f.Test)
		if err != nil {
			return 0, err
		}
		if _, repeats := t.Repeated(result, f.Failure); repeats {
			n++
		}
	}
	return n, nil
}

// Confirm keeps a failure that an earlier case caused from being blamed on the case that showed it.
func (t *Triage) Confirm(ctx context.Context) error {
	_, err := parallel.Do(ctx, t.runner.Jobs, len(t.groups), func(i int) error { return t.confirm(ctx, t.groups[i]) })
	if err == nil {
		t.settleUnconfirmed()
	}
	return err
}

func (t *Triage) confirm(ctx context.Context, g *Group) error {
	if g.Confirmed || g.Severity != finding.Error {
		g.Confirmed = true
		return nil
	}
	for _, f := range g.failures {
		seen, repeats, err := t.Again(ctx, f)
		if err != nil {
			return err
		}
		if repeats {
			g.failures, g.Confirmed = []testcase.Failure{seen}, true
			break
		}
	}
	return nil
}

// settleUnconfirmed leaves at most one finding for the failures that did not repeat, and none if a leak explains them.
func (t *Triage) settleUnconfirmed() {
	i := slices.IndexFunc(t.groups, func(g *Group) bool { return !g.Confirmed && !g.Best().IsHang() })
	if i < 0 {
		i = slices.IndexFunc(t.groups, func(g *Group) bool { return !g.Confirmed })
	}
	leaks := t.Any(func(g *Group) bool {
		return g.Confirmed && (g.Rule == finding.RoundTripLeak || g.Best().Test.Check == testcase.RunningSlots)
	})
	if i >= 0 && !leaks {
		t.groups[i].becomeFlaky()
	}
	t.Drop(func(g *Group) bool { return !g.Confirmed })
}

func (g *Group) becomeFlaky() {
	g.Confirmed, g.Shrunk = true, true
	if g.Best().IsHang() {
		g.Severity = finding.Warning // a busy machine does that
	}
	g.Rule = finding.RoundTripFlaky
	g.Message = "This failure did not repeat in a fresh process. " + g.Message
	g.Fix = "look for state that outlives a load, and for what depends on time, threads or the order of a hash map; if copies of the game share a file, use --jobs 1"
}

// MarkUnsteady finds the lost values that do not come out the same each time, as with the order of a hash map.
// A baseline has to know them, as a save that kept one by chance says nothing of the next run.
func (t *Triage) MarkUnsteady(ctx context.Context) error {
	const repeats = 5
	_, err := parallel.Do(ctx, t.runner.Jobs, len(t.groups), func(i int) error {
		g := t.groups[i]
		first := g.Best()
		g.isUnsteady = g.Rule == finding.RoundTripFlaky
		for try := 0; try < repeats && g.isAboutValue() && !g.isUnsteady; try++ {
			result, err := t.runner.Run(ctx, first.Test)
			if err != nil {
				return err
			}
			seen, fails := t.Repeated(result, first.Failure)
			g.isUnsteady = !fails || seen.Loaded != first.Loaded || !slices.Equal(seen.Extents, first.Extents)
		}
		return nil
	})
	return err
}
