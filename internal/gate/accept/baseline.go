package accept

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// A Baseline is the faults that were there when the user recorded them, and what this run has to add.
type Baseline struct {
	project *project.Project
	stored  corpus.Baseline
	// known is this kind's part of it, and triedBefore the reference cases that were tried when it was written.
	known       []*entry
	triedBefore map[CaseID]bool
	renames     renames
	// meant holds the faults that `review` has accepted.
	meant []*entry

	isUpdating bool
	// tried holds this run's reference cases, and recorded its errors, for a new baseline.
	tried    map[finding.Family][]CaseID
	recorded corpus.Baseline
}

// An entry is a known fault.
type entry struct {
	corpus.Known
	marks Marks
	// seen means that this run has met it.
	seen bool
	// reason is set for a fault that is meant.
	reason string
}

// A Fault is a failure, with what a baseline goes by of all the cases that showed it.
type Fault struct {
	oracles.Failure
	// CaseID is of the case that showed it first, if that is a reference case. Marks holds all that did.
	CaseID CaseID
	Marks  Marks
	// CheckedIn holds the families of the checks that showed it.
	CheckedIn []finding.Family
	// Needed holds the path of each value that a fatal failure needs.
	Needed []string
	// Unsteady means that the same save does not always give the same failure.
	Unsteady bool
	// SameAs, if set, is a fault that stands for this one.
	SameAs *Fault
}

// neverKnown lists the rules of which one finding stands for any number of faults, or for the configuration itself.
var neverKnown = []finding.Rule{finding.SchemaFrozenEdited, finding.SchemaUnbumped, finding.SchemaUnusedWaiver}

func openBaseline(p *project.Project, update bool, notes *run.Notes) (*Baseline, error) {
	stored, err := corpus.LoadBaseline(p.Config.BaselineFile())
	isMissing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isMissing {
		return nil, err
	}
	if isMissing && p.Config.Baseline != "" && !update {
		notes.Skip("baseline", "", "%s does not exist; `compatcheck check --update-baseline` writes it", p.Relative(p.Config.Baseline))
	}
	b := &Baseline{
		project: p, stored: stored, renames: renamesIn(p.Versions), isUpdating: update,
		triedBefore: map[CaseID]bool{}, tried: map[finding.Family][]CaseID{},
	}
	if b.meant, err = meantIn(p); err != nil {
		return nil, err
	}
	if update {
		return b, nil
	}
	for _, k := range stored.Findings {
		if k.Kind == p.Config.Kind {
			b.known = append(b.known, &entry{Known: k, marks: parseMarks(k.Saves)})
		}
	}
	for _, t := range stored.Tried {
		if t.Kind != p.Config.Kind {
			continue
		}
		for id := range strings.FieldsSeq(t.Saves) {
			b.triedBefore[id] = true
		}
	}
	return b, nil
}

// IsInUse reports whether the baseline has entries or is being written, so that reference cases need their ids.
func (b *Baseline) IsInUse() bool { return b.isUpdating || len(b.known) > 0 }

func (b *Baseline) willHold(rule finding.Rule) bool {
	return b.isUpdating && !slices.Contains(neverKnown, rule)
}

// WasTried reports whether a reference case was tried when the baseline was written. A valid save counts only if it loaded.
func (b *Baseline) WasTried(id CaseID) bool { return b.triedBefore[id] }

// NoteTried is for the next baseline. It passes over a case with no id.
func (b *Baseline) NoteTried(family finding.Family, id CaseID) {
	if id != "" {
		b.tried[family] = append(b.tried[family], id)
	}
}

// Knows reports whether an entry covers a fault.
func (b *Baseline) Knows(f Fault) bool {
	return slices.ContainsFunc(b.known, func(e *entry) bool { return b.coversFault(e, f) }) || b.WhyMeant(f) != ""
}

// HasGrown reports whether a fault is new only in that its case loses more than the baseline has.
func (b *Baseline) HasGrown(f Fault) bool {
	return !f.Fatal && slices.ContainsFunc(b.known, func(e *entry) bool {
		return e.marks.has(f.CaseID) && b.isOfRuleAndVersion(e, f.Finding) && b.renames.isSamePlace(e.Path, f.Path)
	})
}

func (b *Baseline) noteSeen(f Fault) {
	for _, e := range b.known {
		e.seen = e.seen || b.coversFault(e, f)
		for id := range f.Marks {
			e.seen = e.seen || b.covers(e, f.Failure, id)
		}
	}
}

// record adds a fault to the new baseline, with the reference cases that could have shown it.
func (b *Baseline) record(f Fault) {
	kind := b.project.Config.Kind
	b.recorded.Findings = append(b.recorded.Findings, EntryFor(b.project, f))
	for _, family := range f.CheckedIn {
		isThere := slices.ContainsFunc(b.recorded.Tried, func(t corpus.Tried) bool { return t.Family == family })
		if ids := slices.Compact(slices.Sorted(slices.Values(b.tried[family]))); !isThere && len(ids) > 0 {
			b.recorded.Tried = append(b.recorded.Tried, corpus.Tried{Kind: kind, Family: family, Saves: strings.Join(ids, " ")})
		}
	}
}

// A Reach says how far a run went, and so which faults it could have shown.
type Reach interface {
	// Ran reports whether a family's checks ran, and CouldShow whether all those that find a rule's faults did.
	Ran(finding.Family) bool
	CouldShow(finding.Rule) bool
	// Searched reports whether a version had the usual number of cases, with no new crash or refusal in their way.
	Searched(version string) bool
}

// wouldHaveShown reports whether this run went far enough to say that a known fault is gone.
func (b *Baseline) wouldHaveShown(k corpus.Known, reach Reach) bool {
	switch {
	case !reach.CouldShow(k.Rule):
		return false
	case b.project.Versions.Find(k.Version) == nil || k.Rule.Family() == finding.Schema:
		return true
	}
	marks := parseMarks(k.Saves)
	for _, ids := range b.tried {
		if slices.ContainsFunc(ids, marks.has) {
			return true
		}
	}
	return reach.Searched(k.Version)
}

// Gone lists the entries whose faults this run shows to be mended.
func (b *Baseline) Gone(reach Reach) (gone []reports.Gone) {
	for _, e := range b.known {
		if !e.seen && b.wouldHaveShown(e.Known, reach) {
			gone = append(gone, reports.Gone{ID: e.ID, Rule: e.Rule, Version: e.Version, Path: e.Path, Kind: e.Kind})
		}
	}
	return gone
}

// Write stores what was recorded, and keeps the entries that this run could not have shown.
func (b *Baseline) Write(reach Reach) error {
	all, kind := b.recorded, b.project.Config.Kind
	for _, k := range b.stored.Findings {
		isRecorded := slices.ContainsFunc(b.recorded.Findings, func(other corpus.Known) bool { return other.ID == k.ID })
		if k.Kind != kind || (!isRecorded && !b.wouldHaveShown(k, reach)) {
			all.Findings = append(all.Findings, k)
		}
	}
	for _, t := range b.stored.Tried {
		if t.Kind != kind || !reach.Ran(t.Family) {
			all.Tried = append(all.Tried, t)
		}
	}
	return all.Write(b.project.Config.BaselineFile())
}
