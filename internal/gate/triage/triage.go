package triage

import (
	"cmp"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A Triage holds the groups of one run. Its runner has a policy.
type Triage struct {
	runner *testcase.Runner
	policy *accept.Policy
	groups []*Group
	// fields numbers those that failures are about.
	fields map[*schema.Field]int
	// redactor is made when the first finding is stored, as it reads every save.
	redactor *redact.Redactor
}

// New starts with no group.
func New(r *testcase.Runner) *Triage {
	return &Triage{runner: r, policy: r.Policy, fields: map[*schema.Field]int{}}
}

// All returns the groups so far, in the order that they were found.
func (t *Triage) All() []*Group { return slices.Clone(t.groups) }

// Any reports whether any group is such.
func (t *Triage) Any(is func(*Group) bool) bool { return slices.ContainsFunc(t.groups, is) }

// Drop leaves out the groups that something else explains.
func (t *Triage) Drop(is func(*Group) bool) { t.groups = slices.DeleteFunc(t.groups, is) }

// Accepts reports whether a group leaves the gate green.
func (t *Triage) Accepts(g *Group) bool {
	return t.policy.Accepts(g.failure(), g.CaseID) || t.IsKnown(g)
}

// IsKnown reports whether the baseline has a group.
func (t *Triage) IsKnown(g *Group) bool { return t.policy.Baseline.Knows(g.fault()) }

// Record takes in a result's failures, and lists what it skipped.
func (t *Triage) Record(result testcase.Result) {
	for _, skip := range result.Verdict.Skipped {
		t.runner.Notes.Skip(skip.Check, "", "%s", skip.Reason)
	}
	for _, f := range result.Verdict.Failures {
		if f.Family() != finding.Schema || t.runner.Wants(finding.Schema) {
			t.Add(NewGroup(result.Failure(f)))
		}
	}
}

// RecordTraced takes in the failures of a trace, which has confirmed each and keeps to real saves.
func (t *Triage) RecordTraced(result testcase.Result) {
	for _, f := range result.Verdict.Failures {
		t.Add(tracedGroup(result.Failure(f)))
	}
}

func tracedGroup(f testcase.Failure) *Group {
	g := NewGroup(f)
	g.Confirmed, g.Shrunk, g.CaseID = true, true, accept.OfTrace
	g.extents = f.Extents
	return g
}

// Preview shows the errors of a trace before they are taken in. It is safe for concurrent use.
func (t *Triage) Preview(result testcase.Result) {
	for _, f := range result.Verdict.Failures {
		t.preview(tracedGroup(result.Failure(f)))
	}
}

func (t *Triage) preview(g *Group) {
	if t.runner.Preview != nil && g.Severity == finding.Error && !t.Accepts(g) {
		t.runner.Preview(g.Finding)
	}
}

// Add returns the group that now stands for the one found.
func (t *Triage) Add(found *Group) *Group {
	const mostKept = 3
	found.CaseID = cmp.Or(found.CaseID, found.Best().Test.ID)
	found.extents = found.Best().Extents
	i := slices.IndexFunc(t.groups, func(g *Group) bool { return t.isSameGroup(g, found) })
	if i < 0 {
		found.noteCaseOf(found)
		t.groups = append(t.groups, found)
		t.preview(found)
		return found
	}
	g := t.groups[i]
	g.noteCaseOf(found)
	switch {
	case g.Confirmed:
	case found.Confirmed:
		found.cases, found.Turn = g.cases, g.Turn
		*g = *found
	case found.FoundAt == g.FoundAt:
		// Only the first case, whose values all differ, is trusted on where a value went.
		g.failures = append(g.failures, found.Best())
		slices.SortStableFunc(g.failures, func(a, b testcase.Failure) int { return cost(a) - cost(b) })
		g.failures = g.failures[:min(len(g.failures), mostKept)]
	}
	return g
}

// isSameGroup keeps what is waived or known apart from what is not. A new baseline, and a waiver, also keep causes apart.
func (t *Triage) isSameGroup(a, b *Group) bool {
	if a.Rule != b.Rule || a.Version != b.Version || a.Path != b.Path || !t.policy.Waivers.CoverAlike(a.Finding, b.Finding) {
		return false
	}
	if t.runner.UpdateBaseline || (a.failsValidSave() && t.policy.Waivers.Cover(a.Finding)) {
		return accept.CauseID(a.failure()) == accept.CauseID(b.failure())
	}
	return t.IsKnown(a) == t.IsKnown(b)
}

// cost puts a case that an earlier run has shrunk first, and then the smallest.
func cost(f testcase.Failure) int {
	switch {
	case f.Test.Minimal:
		return 0
	case f.Test.Check.Plays:
		return len(f.Test.Moves) + 1
	}
	return f.Size()
}

// FailureOf returns a finding of this run's result with the facts of the failure that it reports.
func (t *Triage) FailureOf(f finding.Finding) oracles.Failure {
	var failure oracles.Failure
	if i := slices.IndexFunc(t.groups, func(g *Group) bool { return g.Rule == f.Rule && g.Version == f.Version && g.Path == f.Path }); i >= 0 {
		failure = t.groups[i].Best().Failure
	}
	failure.Finding = f
	return failure
}

// UnsteadyPaths are those at which today's saves lose values, as the valid saves have shown. "" stands for all.
func (t *Triage) UnsteadyPaths() []string {
	var paths []string
	for _, g := range t.groups {
		if g.Family() != finding.RoundTrip || g.Severity != finding.Error {
			continue
		}
		path := g.Path
		switch isFatal := g.Best().Fatal; {
		case g.Rule == finding.RoundTripLeak || (isFatal && !t.Accepts(g)):
			path = ""
		case isFatal || g.Rule == finding.RoundTripFileChanged:
			continue
		}
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
