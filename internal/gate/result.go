package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/static"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

func (g *Gate) result(ctx context.Context) *reports.Result {
	r, notes := g.Runner, g.Runner.Notes
	result := &reports.Result{Seed: r.Seed, Shard: g.shard}
	for _, v := range r.Versions {
		result.Versions = append(result.Versions, g.valid.Row(v, func() bool { return g.isStranded(v) }))
	}
	g.sortStatic(result)
	found := g.findings(ctx, result, g.Found.Sort(result, g.valid.Loads()))
	result.Findings = append(result.Findings, found...)
	if !finding.HasError(result.Findings) {
		for _, reason := range notes.CutOff {
			notes.LeftUndone("%s", reason)
		}
	}
	// Only a whole run shows that a fault is gone.
	if len(notes.Incomplete) == 0 && !notes.OutOfTime {
		list := unlessAnyShardSettles(result)
		*list = append(*list, g.unusedWaivers()...)
		g.closeBaseline(result)
	} else if r.UpdateBaseline {
		notes.LeftUndone("the baseline was left as it is")
	}
	result.Incomplete, result.Skipped, result.OutOfTime = notes.Incomplete, notes.Skipped, notes.OutOfTime
	result.Hostile, result.Builds = g.families.Hostile.Coverage, g.families.Builds
	g.noteDamage()
	result.Unreached = g.unreached
	result.Settle()
	return result
}

// isStranded reports whether a static rule has shown that a version's saves lose something.
func (g *Gate) isStranded(v *project.Version) bool {
	sample := func() schema.Value {
		if source := g.Runner.Source(v); source != nil {
			return source.At(testcase.Fullest)
		}
		return v.Schema.Root.Zero()
	}
	return slices.ContainsFunc(g.Runner.Notes.Findings, func(f finding.Finding) bool { return static.Strands(g.Runner.Versions, f, v, sample) })
}

func (g *Gate) sortStatic(result *reports.Result) {
	r := g.Runner
	for _, f := range r.Notes.Findings {
		if g.isSettledByOracles(f) && !r.Policy.Waivers.Cover(f) {
			continue
		}
		list := r.Policy.Sort(&f).ListIn(result)
		if list == &result.Findings && slices.Contains(leftToLoader, f.Rule) {
			list = unlessAnyShardSettles(result)
		}
		if list != nil {
			*list = append(*list, r.Project.Finish(f))
			g.offerForReview(r.Project.Finish(f), accept.Fault{Failure: oracles.Failure{Finding: f}})
		}
	}
}

// leftToLoader lists the static rules that only warn that the loader has work to do.
var leftToLoader = []finding.Rule{
	finding.SchemaRenamed, finding.SchemaConverted, finding.SchemaMemberReplaced, finding.SchemaOrdinalShift, finding.SchemaAbsenceChanged, finding.SchemaNameReused,
}

func (g *Gate) isSettledByOracles(f finding.Finding) bool {
	if !slices.Contains(leftToLoader, f.Rule) {
		return false
	}
	tally := g.valid.Tally(g.Runner.Versions.Find(f.Version))
	return tally.Compared > 0 || tally.Stopped
}

// findings shrinks and stores each group.
func (g *Gate) findings(ctx context.Context, result *reports.Result, groups []*triage.Group) []finding.Finding {
	if !g.isCutShort {
		if err := g.Found.ShrinkAll(ctx, groups); err != nil {
			g.cutShort(ctx, err)
		}
	}
	findings := make([]finding.Finding, len(groups))
	var unstored error
	for i, group := range groups {
		if group.Declare != "" && !g.valid.Bears(group.Declare) {
			group.Declare = ""
		}
		var err error
		findings[i], err = g.Found.Keep(group)
		unstored = cmp.Or(unstored, err)
		g.Found.Listed(result, group, findings[i])
		if !group.IsBeyondExcuse && !group.IsTotal {
			g.offerForReview(findings[i], group.Faults()...)
		}
	}
	if unstored != nil {
		g.Runner.Notes.LeftUndone("a finding could not be stored for replay: %v", unstored)
	}
	return findings
}

func (g *Gate) offerForReview(f finding.Finding, faults ...accept.Fault) {
	if g.Runner.OnError == nil || !accept.CanBeMeant(f.Rule) {
		return
	}
	entries := make([]corpus.Known, len(faults))
	for i, fault := range faults {
		entries[i] = accept.EntryFor(g.Runner.Project, fault)
	}
	g.Runner.OnError(f.ID, entries)
}

// unusedWaivers fails the gate for a waiver that matches nothing in the families that ran.
func (g *Gate) unusedWaivers() (findings []finding.Finding) {
	p := g.Runner.Project
	for _, waiver := range g.Runner.Policy.Waivers.Unused() {
		if (reach{g}).CouldShow(waiver.Rule) && (!waiver.Shared || p.WithAllKinds) {
			findings = append(findings, unusedWaiver(p, waiver))
		}
	}
	return p.Config.Severity.Applied(findings)
}

func unusedWaiver(p *project.Project, waiver config.Waiver) finding.Finding {
	return p.Finish(finding.Finding{
		Rule: finding.SchemaUnusedWaiver, Severity: finding.Error, Version: waiver.Version, Path: waiver.Path, Source: waiver.Source,
		Message: fmt.Sprintf("The waiver for %s matches nothing, so it could only hide a later fault.", waiver.Rule),
		Fix:     "remove it, or correct its rule, version and path",
	})
}

// closeBaseline writes the baseline if that was asked for, and else lists what is gone from it.
func (g *Gate) closeBaseline(result *reports.Result) {
	r := g.Runner
	if !r.UpdateBaseline {
		result.Gone = r.Policy.Baseline.Gone(reach{g})
		return
	}
	if err := r.Policy.Baseline.Write(reach{g}); err != nil {
		r.Notes.LeftUndone("the baseline was not written: %v", err)
		return
	}
	result.Baseline = r.Project.Relative(r.Project.Config.BaselineFile())
}

// A reach is an [accept.Reach].
type reach struct{ gate *Gate }

func (r reach) Ran(family finding.Family) bool { return r.gate.Runner.Wants(family) }

func (r reach) CouldShow(rule finding.Rule) bool {
	return r.Ran(rule.Family()) && (rule != finding.SchemaUndeclared || r.Ran(finding.RoundTrip))
}

func (r reach) Searched(version string) bool {
	isInTheWay := func(g *triage.Group) bool { return g.Version == version && g.Best().Fatal && g.Fate == accept.New }
	return r.gate.Runner.Cases == 0 && !r.gate.Found.Any(isInTheWay)
}
