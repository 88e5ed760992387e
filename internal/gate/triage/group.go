// Package triage turns failures into findings: it groups, confirms, shrinks, merges and stores them.
package triage

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/oracles"
)

// A Group gathers the failures of one rule at one path in one version. Its Finding is what will be reported.
type Group struct {
	finding.Finding
	// failures holds the few smallest, the best first.
	failures          []testcase.Failure
	Confirmed, Shrunk bool
	// NeedsLargeSave means that no small save shows the failure.
	NeedsLargeSave bool

	// CaseID is of the case that first showed the group.
	CaseID accept.CaseID
	// Needed holds the path of each value that a fatal failure needs.
	Needed []string
	// Cause, if set, is what many cases together have shown, in place of what one does.
	Cause *finding.Cause
	// SameCauseAs, if set, is a group that stands for this one in the baseline.
	SameCauseAs *Group
	// Turn, IsOfLoader and IsBlind are as in [related.Evidence].
	Turn                int
	IsOfLoader, IsBlind bool
	extents             []oracles.Extent
	cases               caseNotes
	isUnsteady          bool
	// needsLongText means that the failure comes of a text's length, which one limit may make it do at any place.
	needsLongText bool

	// Fate is set once the run's result is made.
	Fate accept.Fate
	// IsBeyondExcuse means that the game loads nothing, or ignores what it loads.
	IsBeyondExcuse bool
	// IsTotal means that no save of its version loads.
	IsTotal bool
	// evidence is what it was merged by.
	evidence related.Evidence
	// absorbed holds the groups that are reported with this one.
	absorbed []*Group
	// preface is what the run as a whole adds to the message of any one failure.
	preface string
}

// caseNotes is what is kept of every case that showed a group.
type caseNotes struct {
	count     int
	marks     accept.Marks
	checkedIn []finding.Family
}

// NewGroup starts a group of one failure.
func NewGroup(f testcase.Failure) *Group {
	return &Group{Finding: f.Finding, Turn: f.Test.Turn, failures: []testcase.Failure{f}, cases: caseNotes{marks: accept.Marks{}}}
}

// Best returns the failure that shows the group best.
func (g *Group) Best() testcase.Failure { return g.failures[0] }

// failure returns the group as one failure, at its own path.
func (g *Group) failure() oracles.Failure {
	f := g.Best().Failure
	f.Finding, f.Extents = g.Finding, g.extents
	return f
}

func (g *Group) cause() finding.Cause {
	if g.Cause != nil {
		return *g.Cause
	}
	return g.failure().Cause()
}

func (g *Group) fault() accept.Fault {
	f := accept.Fault{Failure: g.failure(), CaseID: g.CaseID, Marks: g.cases.marks, CheckedIn: g.cases.checkedIn, Needed: g.Needed, Unsteady: g.isUnsteady}
	if g.SameCauseAs != nil {
		f.SameAs = new(g.SameCauseAs.fault())
	}
	return f
}

// Faults returns those of the group, and of all that are reported with it.
func (g *Group) Faults() []accept.Fault {
	faults := []accept.Fault{g.fault()}
	for _, other := range g.absorbed {
		faults = append(faults, other.Faults()...)
	}
	return faults
}

// NoteCase counts one more case that shows the group.
func (g *Group) NoteCase(id accept.CaseID, extents ...oracles.Extent) {
	g.cases.marks.Add(id, extents)
	g.cases.count++
}

// noteCaseOf keeps what a baseline needs to know of another group's case.
func (g *Group) noteCaseOf(other *Group) {
	g.NoteCase(other.CaseID, other.extents...)
	if family := other.Best().Test.Check.Family; !slices.Contains(g.cases.checkedIn, family) {
		g.cases.checkedIn = append(g.cases.checkedIn, family)
	}
}

func (g *Group) failsValidSave() bool { return g.Best().Fatal && g.Best().Test.Check.IsOrdinary() }
func (g *Group) isAboutValue() bool   { return !g.Best().Fatal && g.Rule.IsAboutValue() }

// show makes a failure the one that the group's finding describes.
func (g *Group) show(f testcase.Failure) {
	g.failures = []testcase.Failure{f}
	g.Message, g.Saved, g.Expected, g.Loaded, g.Output = f.Message, f.Saved, f.Expected, f.Loaded, f.Output
	g.At, g.File, g.Declare, g.Steps = f.At, f.File, f.Declare, f.Steps
}

// Placed returns the group's finding. One for a whole struct has the struct's place, and no one line would declare it.
func (g *Group) Placed() finding.Finding {
	f := g.Finding
	f.Message = g.preface + f.Message
	at, depth := strings.Split(f.At, "/"), strings.Count(f.Path, "/")
	if isOfStruct := strings.HasPrefix(g.Best().Path, f.Path+"/"); isOfStruct && len(at) > depth+1 {
		f.At, f.Declare = strings.Join(at[:depth+1], "/"), ""
	}
	return f
}

// Status is its finding's, but for a group of the counts family whose save a player could have.
func (g *Group) Status() finding.Status {
	switch {
	case !g.hasPlayersSlots() || g.Severity != finding.Error:
		return g.Finding.Status()
	case g.Rule == finding.CountsFewerSlots:
		return finding.StatusRefused
	}
	return g.Rule.Fault().Status()
}
