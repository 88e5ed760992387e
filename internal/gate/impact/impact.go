// Package impact says what a change does to old saves: how today's traces differ from those of its base.
// It judges nothing, and so also shows what the change has itself recorded or accepted.
package impact

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/reports"
)

// Add compares each version that a run has traced with the commit that the run is against.
func Add(ctx context.Context, r *testcase.Runner, result *reports.Result) {
	commit, err := git.Resolve(ctx, r.Project.Repository, r.Against)
	if err != nil || r.Game.Target == nil {
		return // the result says why there is nothing to compare
	}
	result.Base = commit
	b := &base{today: r, commit: commit}
	defer b.close()
	for i, v := range result.Versions {
		if len(v.Places) == 0 || !r.ShareOf(r.Versions[i]).Leads() {
			continue
		}
		r.Progress("version " + v.Version + ": comparing with " + r.Against)
		found := &reports.Impact{}
		if found.Changes, err = b.changes(ctx, v.Version); err != nil {
			found.NotCompared = err.Error()
		}
		result.Versions[i].Impact = found
	}
}

// A base is the game at the commit that a change is proposed to. It is opened only for a version that it has no record of.
type base struct {
	today  *testcase.Runner
	commit string

	runner  *testcase.Runner
	failure error
}

func (b *base) close() {
	if b.runner != nil {
		_ = b.runner.Project.Close() // what it showed stands
	}
}

func (b *base) open(ctx context.Context) (*testcase.Runner, error) {
	if b.runner != nil || b.failure != nil {
		return b.runner, b.failure
	}
	p, err := b.today.Project.OpenAt(ctx, b.commit)
	if err != nil {
		b.failure = errors.Join(errors.New("the base cannot be traced"), err)
		return nil, b.failure
	}
	b.runner, b.failure = testcase.NewRunner(p, run.Options{Seed: b.today.Seed, Jobs: b.today.Jobs})
	return b.runner, b.failure
}

// record returns what the base's loader does with a version's saves.
func (b *base) record(ctx context.Context, version string) (*corpus.Trace, error) {
	p := b.today.Project
	if record, err := p.Store.TraceAt(ctx, p.Repository, b.commit, version); record != nil || err != nil {
		return record, err
	}
	r, err := b.open(ctx)
	if err != nil {
		return nil, err
	}
	v := r.Versions.Find(version)
	if v == nil || v.Retired {
		return nil, errors.New("the base does not have it")
	}
	if err := r.Prepare(ctx, v); err != nil {
		return nil, err
	}
	traced, err := r.Trace(ctx, version)
	if err != nil {
		return nil, err
	}
	if len(traced.Traced) == 0 {
		return nil, errors.New("the base loads none of its saves")
	}
	err = traced.Repeat(ctx)
	return new(traced.Record(nil, func(trace.Place) bool { return true })), err
}

func (b *base) changes(ctx context.Context, version string) ([]reports.PlaceChange, error) {
	if b.today.IsLate() {
		return nil, errors.New("there was no time")
	}
	before, err := b.record(ctx, version)
	if err != nil {
		return nil, err
	}
	today, err := b.today.Trace(ctx, version)
	if err != nil {
		return nil, err
	}
	changes, err := today.SteadyChanges(ctx, *before)
	if err != nil {
		return nil, err
	}
	record, _ := b.today.Project.Store.Trace(version) // the gate reports one that cannot be read
	var open []trace.Change
	if record != nil {
		open = today.Changes(*record)
	}
	var all []reports.PlaceChange
	for _, c := range oneForEachPlace(changes) {
		change := reports.PlaceChange{Path: c.Path, When: c.When, Before: c.Before, After: c.After}
		_, change.WentTo, _ = strings.Cut(before.Places[c.From], " to ")
		change.Recorded = record != nil && !slices.ContainsFunc(open, func(o trace.Change) bool { return o.Path == c.Path })
		if isOfFate(c) {
			place := today.Places[slices.IndexFunc(today.Places, func(p trace.Place) bool { return p.Path == c.Path })]
			change.Fate, change.To, change.After = reports.Fate(place.Fate), place.To, ""
		}
		all = append(all, change)
	}
	return all, nil
}

func isOfFate(c trace.Change) bool { return c.Base == "" }

// oneForEachPlace leaves out the values that follow from a new fate, and all but the plainest of a place's others.
func oneForEachPlace(changes []trace.Change) (kept []trace.Change) {
	isExplained := map[string]bool{}
	isOfRealSave := func(c trace.Change) bool { return c.When == "" }
	for _, isWanted := range []func(trace.Change) bool{isOfFate, isOfRealSave, func(trace.Change) bool { return true }} {
		for _, c := range changes {
			if isWanted(c) && !isExplained[c.From] {
				isExplained[c.From] = true
				kept = append(kept, c)
			}
		}
	}
	return kept
}
