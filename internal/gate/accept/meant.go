package accept

import (
	"cmp"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project"
)

// EntryFor returns what a baseline, or the list of what is meant, holds of a fault.
func EntryFor(p *project.Project, f Fault) corpus.Known {
	return corpus.Known{
		ID: p.Finish(f.Finding).ID, Rule: f.Rule, Version: f.Version, Path: f.Path, Kind: p.Config.Kind,
		Cause: CauseID(f.Failure), Saves: f.Marks.String(), AnySave: f.Unsteady,
	}
}

// CanBeMeant reports whether a rule's findings are faults of the game, and not mistakes in the project.
func CanBeMeant(rule finding.Rule) bool { return !slices.Contains(neverKnown, rule) }

func meantIn(p *project.Project) (meant []*entry, err error) {
	accepted, err := p.Store.Accepted()
	for _, a := range accepted {
		meant = append(meant, &entry{Known: a.Known, marks: parseMarks(a.Saves), reason: cmp.Or(a.Reason, "accepted")})
	}
	return meant, err
}

// WhyMeant returns the reason that the user gave for accepting a fault, or "".
func (b *Baseline) WhyMeant(f Fault) string {
	for _, e := range b.meant {
		if b.isMeantBy(e, f) {
			return e.reason
		}
	}
	return ""
}

func (b *Baseline) isMeantBy(e *entry, f Fault) bool {
	// The gate does some damage only to today's saves. A search does it to all, and meets the same loader.
	isSameDamage := f.Family() == finding.Hostile && e.Rule == f.Rule && e.Path == ""
	switch {
	case !CanBeMeant(f.Rule) || (!isSameDamage && !b.isOfRuleAndVersion(e, f.Finding)):
		return false
	case f.SameAs != nil:
		return b.isMeantBy(e, *f.SameAs)
	case !e.marks.has(OfTrace):
		return (e.Path == f.Path || slices.Contains(f.Needed, e.Path)) && (e.Cause == "" || e.Cause == CauseID(f.Failure))
	case len(e.marks[OfTrace]) == 0:
		// Another save may have only a part of what is lost whole.
		return e.Path == f.Path || (e.Path != "" && parts.Within(f.Path, e.Path))
	}
	return e.Path == f.Path && len(f.Extents) > 0 && e.marks.allow(OfTrace, f.Extents)
}

// Mended returns the faults that a trace showed when they were accepted, and that are none of those that the traces show now.
func (b *Baseline) Mended(faults []Fault) (mended []corpus.Known) {
	for _, e := range b.meant {
		if e.marks.has(OfTrace) && !slices.ContainsFunc(faults, func(f Fault) bool { return b.isMeantBy(e, f) }) {
			mended = append(mended, e.Known)
		}
	}
	return mended
}
