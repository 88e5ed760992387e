package accept

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// CauseID is how a baseline holds the cause of a fatal failure. It is "" for any other, whose rule and path are its cause.
func CauseID(f oracles.Failure) string {
	if !f.Fatal {
		return ""
	}
	return IDOf(f.Cause().Lasting().Key())
}

// coversFault tries an entry at the fault's path, or at another value that its failure needs.
func (b *Baseline) coversFault(e *entry, f Fault) bool {
	switch {
	case slices.Contains(neverKnown, f.Rule):
		return false
	case f.SameAs != nil:
		return b.coversFault(e, *f.SameAs)
	case slices.Contains(f.Needed, e.Path):
		f.Path = e.Path
	}
	return b.covers(e, f.Failure, f.CaseID)
}

// covers reports whether a failure is the fault that an entry records. Id is that of the case that showed it, if it has one.
func (b *Baseline) covers(e *entry, f oracles.Failure, id CaseID) bool {
	if !b.isOfRuleAndVersion(e, f.Finding) {
		return false
	}
	isSamePlace := b.renames.isSamePlace(e.Path, f.Path)
	switch {
	case e.AnySave:
		return isSamePlace
	case e.marks.has(id):
		// The value that a crash is blamed on may vary, and the save that shows it does not.
		return f.Fatal || (isSamePlace && e.marks.allow(id, f.Extents))
	case b.triedBefore[id]:
		return false
	}
	return isSamePlace && (e.Cause == "" || e.Cause == CauseID(f))
}

// ofAnyCycle lists the rules between which chance decides, for a value that does not come out the same each time.
var ofAnyCycle = []finding.Rule{finding.RoundTripLost, finding.RoundTripDrift, finding.RoundTripLeak, finding.RoundTripFlaky}

// isOfRuleAndVersion lets a fault in today's code stay known when the game gets a new version, and its saves become old ones.
func (b *Baseline) isOfRuleAndVersion(e *entry, f finding.Finding) bool {
	family := e.Rule.Family()
	if family == finding.Forward || family == finding.Schema {
		return e.Rule == f.Rule && e.Version == f.Version
	}
	since := b.project.Versions.IndexOf(e.Version)
	isLater := since >= 0 && since < b.project.Versions.IndexOf(f.Version)
	if e.Version != f.Version && !isLater {
		return false
	}
	isItsFirstCycle := e.Rule == finding.RoundTripDrift && f.Rule == finding.RoundTripLost
	isAnotherCycle := e.AnySave && slices.Contains(ofAnyCycle, e.Rule) && slices.Contains(ofAnyCycle, f.Rule)
	isNowOld := family == finding.RoundTrip && f.Rule == finding.Forward.Rule(e.Rule.Fault())
	isSameLoop := e.Rule.IsRunaway() && f.Rule.IsRunaway() && e.Path != ""
	return e.Rule == f.Rule || isSameLoop || isItsFirstCycle || isAnotherCycle || isNowOld
}

// renames pairs each name that a field has had with each of its later ones, as segments of a path.
type renames map[[2]string]bool

func renamesIn(versions project.History) renames {
	all := renames{}
	for _, v := range versions {
		if v.Schema == nil {
			continue
		}
		for _, t := range v.Schema.Types() {
			for _, f := range t.Fields {
				if f.Was != "" {
					all.add(schema.Escape(f.Was), schema.Escape(f.Name))
				}
			}
		}
	}
	return all
}

func (r renames) add(was, is string) {
	for earlier := range r {
		if earlier[1] == was {
			r[[2]string{earlier[0], is}] = true
		}
	}
	r[[2]string{was, is}] = true
}

// isSamePlace reports whether a path is a known one, or what the history has since renamed that to.
func (r renames) isSamePlace(known, path string) bool {
	if known == path || len(r) == 0 {
		return known == path
	}
	return slices.EqualFunc(strings.Split(known, "/"), strings.Split(path, "/"), func(was, is string) bool {
		return was == is || r[[2]string{was, is}]
	})
}
