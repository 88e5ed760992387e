package search

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/oracles"
)

// hasNoFixedPath reports whether a failure's path depends on the case that happened to show it.
func hasNoFixedPath(f oracles.Failure) bool {
	return f.Fatal || f.Family() == finding.Hostile || f.Family() == finding.Apply
}

// excuseFor returns the gate's accepted group of the same cause, or nil.
func (z *Fuzzer) excuseFor(f *first) *triage.Group {
	if uncaught := z.excused[related.Uncaught.Key()]; uncaught != nil && f.isUncaught {
		return uncaught
	}
	return z.excused[f.failure.Cause().Key()]
}

func (z *Fuzzer) isNew(f *first) bool { return f.fate == accept.New && z.excuseFor(f) == nil }

// countNew is called with the mutex held.
func (z *Fuzzer) countNew() (n int) {
	for _, f := range z.firsts {
		if z.isNew(f) {
			n++
		}
	}
	return n
}

// Excused returns the causes that the user has accepted. A waiver, a review or a baseline names a path, and a fuzzer
// meets the same crash at any path or none, so the gate is run once to learn what is behind each.
func (z *Fuzzer) Excused(ctx context.Context) ([]string, error) {
	r := z.runner
	if z.excused == nil && r.Policy.AcceptsAny() {
		g, err := gate.New(r.Project, run.Options{Seed: 1, Jobs: r.Jobs, Only: r.Only, Progress: r.Progress})
		if err == nil {
			_, err = g.Run(ctx)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		z.excused = excusesAmong(g.Found.All())
	}
	return slices.Collect(maps.Keys(z.excused)), nil
}

// excusesAmong files the gate's accepted groups by cause. That the game catches nothing is an excuse only if all such crashes are accepted.
func excusesAmong(groups []*triage.Group) map[string]*triage.Group {
	excuses := map[string]*triage.Group{}
	var uncaught []*triage.Group
	for _, group := range groups {
		if seen := group.Best().Failure; group.Fate != accept.New && hasNoFixedPath(seen) {
			excuses[seen.Cause().Key()] = group
		}
		if group.Cause != nil && *group.Cause == related.Uncaught {
			uncaught = append(uncaught, group)
		}
	}
	if uncaught != nil && !slices.ContainsFunc(uncaught, func(g *triage.Group) bool { return g.Fate == accept.New }) {
		excuses[related.Uncaught.Key()] = uncaught[0]
	}
	return excuses
}
