package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/damaged"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
)

// Conclude confirms, shrinks and stores what has failed. Of Go's own run it knows no more, so the result has no versions or times.
func (z *Fuzzer) Conclude(ctx context.Context) *reports.Result {
	result, _ := z.conclude(ctx, time.Minute)
	result.Versions, result.Fuzz = nil, &reports.Search{Executions: z.judged}
	return result
}

// conclude stops shrinking when the context ends or the time is up, and still confirms and stores the rest.
func (z *Fuzzer) conclude(ctx context.Context, shrinking time.Duration) (result *reports.Result, causes []reports.Cause) {
	notes, calm := z.runner.Notes, context.WithoutCancel(ctx)
	firsts := slices.SortedFunc(maps.Values(z.firsts), func(a, b *first) int { return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.key, b.key)) })
	if slices.ContainsFunc(firsts, func(f *first) bool { return f.fate == accept.New && hasNoFixedPath(f.failure) }) {
		if _, err := z.Excused(calm); err != nil {
			notes.LeftUndone("the findings were not held against the waivers and the baseline: %v", err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, shrinking)
	defer cancel()
	result = &reports.Result{Seed: z.runner.Seed}
	statuses := map[string]finding.Status{}
	for _, f := range z.withOneUncaught(firsts) {
		group, err := z.groupOf(ctx, calm, f)
		if err != nil {
			notes.LeftUndone("a failure is shown as it was first seen, since it could not be run again: %v", err)
			group = triage.NewGroup(f.result.Failure(f.failure))
		}
		if group == nil {
			notes.Skip(string(f.failure.Rule), f.failure.Version, "a failure did not repeat in a fresh process: %s", f.failure.Message)
			continue
		}
		if f.standsForAll {
			z.answers.SayUncaught(&group.Finding, target.AdviserFor(z.runner.Game.Target).HowToRefuse())
		}
		for version, status := range f.statuses {
			statuses[version] = status.Worse(statuses[version])
		}
		if id := z.file(result, group, f); id != "" {
			causes = append(causes, reports.Cause{Key: f.key, Order: f.order, Finding: id, Versions: slices.Sorted(maps.Keys(f.statuses))})
		}
	}
	for _, v := range z.runner.Versions {
		result.Versions = append(result.Versions, z.rowOf(v, statuses[v.Label]))
	}
	result.Skipped, result.Incomplete = notes.Skipped, notes.Incomplete
	result.Settle()
	results.NoteOtherVersions(result.Findings, causes)
	return result, causes
}

func (z *Fuzzer) rowOf(v *project.Version, status finding.Status) reports.Version {
	row := reports.Version{Kind: z.runner.Project.Config.Kind, Version: v.Label, Status: finding.StatusLoads.Worse(status), Cases: z.tried[v.Label]}
	switch {
	case v.Retired:
		row.Status = finding.StatusUnsupported
	case row.Cases == 0 && row.Status == finding.StatusLoads:
		row.Status = finding.StatusUntested
	}
	return row
}

// file puts a group where the configuration has it go, and returns its id if that is among the findings.
func (z *Fuzzer) file(result *reports.Result, group *triage.Group, from *first) (id string) {
	fate := z.sort(&group.Finding, from)
	if excuse := z.excuseFor(from); excuse != nil && from.fate == accept.New {
		group.Finding, fate = excuse.Finding, excuse.Fate
	}
	f, list := z.runner.Project.Finish(group.Placed()), fate.ListIn(result)
	if fate != accept.New {
		if list != nil && !finding.HasID(*list, f.ID) {
			*list = append(*list, f)
		}
		return ""
	}
	if !finding.HasID(*list, f.ID) {
		kept, err := z.triage.Keep(group)
		*list = append(*list, kept)
		if err != nil {
			z.runner.Notes.LeftUndone("a finding was not stored: %v", err)
		}
	} else if f.Family() != finding.Schema {
		z.runner.Notes.Skip("finding "+f.ID, "", "another failure has its rule, version and path, and shows once it is mended: %s", f.Message)
	}
	return f.ID
}

// groupOf returns nil for a failure that does not repeat. It shrinks until ctx ends, and confirms even then.
func (z *Fuzzer) groupOf(ctx, calm context.Context, f *first) (*triage.Group, error) {
	seen := f.result.Failure(f.failure)
	if !z.isNew(f) || f.result.Check == testcase.Traced { // a trace has confirmed its own
		return triage.NewGroup(seen), nil
	}
	if group, err := z.smallGroup(ctx, f, seen); ctx.Err() == nil && (group != nil || err != nil) {
		return group, err
	}
	return z.confirmed(calm, seen)
}

func (z *Fuzzer) confirmed(ctx context.Context, f testcase.Failure) (*triage.Group, error) {
	again, repeats, err := z.triage.Again(ctx, f)
	if !repeats {
		return nil, err
	}
	return triage.NewGroup(again), err
}

func (z *Fuzzer) smallGroup(ctx context.Context, f *first, seen testcase.Failure) (*triage.Group, error) {
	if seen.Fatal && z.triage.IsShrinkable(f.result.Case) {
		group, _, err := z.triage.Diagnose(ctx, f.result)
		if err != nil || !group.Confirmed {
			return nil, err
		}
		return group, nil
	}
	cut := &cutter{fuzzer: z, best: f.from, seen: seen, budget: z.triage.ShrinkBudget()}
	if seen.TakesLong() || damaged.IsCostly(f.failure) {
		cut.budget = triage.MostWaits / 2
	}
	small, err := z.triage.Shrink(ctx, cut.down(ctx), z.triage.ShrinkBudget())
	if err != nil {
		return nil, err
	}
	return z.confirmed(ctx, small)
}
