package runner

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
)

// isOfValidSave reports whether a lead of the counts family comes from a save that a player could have.
func (l *lead) isOfValidSave() bool {
	return l.Family() == "counts" && (l.best().check == checkFewerSlots || l.best().check == checkNamedOrder)
}

// addsNothingTo reports whether a counts lead only repeats what valid saves have shown: it has no proof
// that a count or an order is the cause, or the user has waived the fault under its other name.
func (r *run) addsNothingTo(valid []*lead, l *lead) bool {
	return l.Family() == "counts" && slices.ContainsFunc(valid, func(other *lead) bool {
		unproven := l.isOfValidSave() && l.best().CauseName == "" && (other.Version == l.Version || other.Version == r.current().Label)
		if r.excuses.acceptsLead(other) {
			unproven = unproven && ((other.best().Fatal && l.best().Fatal) || parts.Within(other.Path, l.Path) || parts.Within(l.Path, other.Path))
		}
		return unproven || (l.explains(other) && len(r.waiversOf(other.Finding)) > 0)
	})
}

// explains reports whether a lead of the counts family names the cause of another.
func (l *lead) explains(other *lead) bool {
	inside := parts.Within(other.Path, l.Path)
	switch {
	case l.Family() != "counts":
		return false
	case other.Family() == "counts":
		return (l.best().CauseName != "" && l.best().CauseName == other.best().CauseName) || (l.Rule == finding.CountsSlotPosition && other.Rule == finding.CountsInitialState && inside)
	case l.Rule == finding.CountsInitialState:
		return other.isAboutAValue() && inside && (other.Path == l.Path || (other.Rule != finding.ForwardLost && other.Rule != finding.RoundTripLost))
	case l.Rule == finding.CountsSlotPosition || l.Rule == finding.CountsOrder:
		return inside && (other.isAboutAValue() || other.best().Fatal)
	case l.best().check == checkMissingPlugin:
		return other.Rule == "world"+l.Rule[len("counts"):] && other.Path == l.Path
	}
	return l.isOfValidSave() && other.best().Fatal && other.Version == l.Version && l.status() == other.status() && (inside || other.Path == "")
}
