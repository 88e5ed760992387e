// Package related decides which failures make one finding, in one run or across the shards of one.
package related

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// Evidence is all that decides whether two failures make one finding. It has none of the game's words, so a shard can store it.
type Evidence struct {
	Rule     finding.Rule     `json:"rule"`
	Severity finding.Severity `json:"severity"`
	Version  string           `json:"version"`
	Path     string           `json:"path"`
	FoundAt  string           `json:"foundAt,omitempty"`
	// From is where the saved value was, for a place that the user has declared.
	From   string         `json:"from,omitempty"`
	Status finding.Status `json:"status"`

	Cause Fingerprint `json:"cause"`
	// CauseName and Field are digests of the name that an oracle gave the cause, and of the field that is wrong. Either may be 0.
	CauseName Digest `json:"causeName,omitempty"`
	Field     Digest `json:"field,omitempty"`

	Fatal         bool `json:"fatal,omitempty"`
	NeedsLongText bool `json:"needsLongText,omitempty"`
	// IsTraced, HasPlayersSlots and LacksPlugin say which check showed it.
	IsTraced        bool `json:"isTraced,omitempty"`
	HasPlayersSlots bool `json:"hasPlayersSlots,omitempty"`
	LacksPlugin     bool `json:"lacksPlugin,omitempty"`
	// Age is lowest for the version whose save shows a cause best.
	Age int `json:"age"`

	// The rest is for a merge. Turn is the place of its case among those that were shared out with it.
	Turn int `json:"turn,omitempty"`
	// IsOfLoader marks a crash on a damaged save that came before any play, and IsBlind damage that was aimed at no value.
	IsOfLoader bool `json:"isOfLoader,omitempty"`
	IsBlind    bool `json:"isBlind,omitempty"`
	// IsUntried marks damage that the game is not known to have stood.
	IsUntried bool `json:"isUntried,omitempty"`
}

// Sets sorts items into sets that each make one finding. The first of a set says most of its cause.
func Sets[T any](items []T, evidence func(T) Evidence) (sets [][]T) {
	type member struct {
		Evidence
		item T
	}
	members := make([]member, len(items))
	for i, item := range items {
		members[i] = member{evidence(item), item}
	}
	slices.SortStableFunc(members, func(a, b member) int { return a.Compare(b.Evidence) })
	var known [][]Evidence
	for _, m := range members {
		i := slices.IndexFunc(known, func(set []Evidence) bool { return slices.ContainsFunc(set, m.IsReportedWith) })
		if i < 0 {
			i, known, sets = len(known), append(known, nil), append(sets, nil)
		}
		known[i], sets[i] = append(known[i], m.Evidence), append(sets[i], m.item)
	}
	return sets
}

// Compare puts first the one that says most of a cause.
func (e Evidence) Compare(other Evidence) int {
	// A lost value says more of the cause than the refusal that follows from it.
	if e.Fatal != other.Fatal {
		if e.Fatal {
			return 1
		}
		return -1
	}
	return cmp.Or(
		e.follows()-other.follows(), e.Age-other.Age, e.rank()-other.rank(),
		len(other.FoundAt)-len(e.FoundAt), strings.Count(e.Path, "/")-strings.Count(other.Path, "/"),
	)
}

// follows is 1 for a change from the record, which any broken law says more of, and -1 for what the user has declared of a traced place.
func (e Evidence) follows() int {
	switch {
	case e.Rule.Fault() == finding.Changed:
		return 1
	case e.From != "":
		return -1
	}
	return 0
}

// rank is lowest for the rule that says most.
func (e Evidence) rank() int {
	switch {
	case e.Rule == finding.CountsValidator:
		return -5
	case e.Rule == finding.CountsSlotPosition:
		return -4
	case e.Rule.Family() == finding.Counts:
		return -3
	case e.Rule == finding.RoundTripLost && e.FoundAt != "":
		return -2
	case e.Rule == finding.RoundTripDrift:
		// Which of the two came first decides, as the first cases are the same on every seed.
		return slices.Index(finding.ValueRules, finding.RoundTripLost)
	}
	return slices.Index(finding.ValueRules, e.Rule)
}

// IsAboutValue reports whether the save loaded, and a value is wrong.
func (e Evidence) IsAboutValue() bool { return !e.Fatal && e.Rule.IsAboutValue() }

// IsReportedWith reports whether two failures make one finding: they have the same cause, or one follows from the other.
func (e Evidence) IsReportedWith(other Evidence) bool {
	isSamePath, isSameCause := e.Path == other.Path, e.Cause.Same(other.Cause)
	switch {
	case e.Severity != other.Severity:
		return false
	case e.Explains(other) || other.Explains(e):
		return true
	case e.IsAboutValue() && other.IsAboutValue():
		isSameField := e.Field != 0 && e.Field == other.Field
		return isSameCause || isSamePath || isSameField || e.turnedUpAt(other) || other.turnedUpAt(e) || e.holds(other) || other.holds(e)
	case e.Fatal && other.Fatal:
		isNamedAlike := e.Rule == other.Rule && e.isNamedAs(other)
		return isNamedAlike || (e.NeedsLongText && other.NeedsLongText) || (isSamePath && e.Rule.Fault() == other.Rule.Fault())
	case (e.Fatal && other.IsAboutValue()) || (other.Fatal && e.IsAboutValue()):
		return isSamePath && e.Path != ""
	}
	// One rule at one path has one id, whatever its causes.
	return e.Rule == other.Rule && e.Rule.Family() != finding.Schema && (isSameCause || isSamePath)
}

func (e Evidence) isNamedAs(other Evidence) bool {
	return e.CauseName != 0 && e.CauseName == other.CauseName
}

func (e Evidence) turnedUpAt(other Evidence) bool { return e.FoundAt != "" && e.FoundAt == other.Path }

// holds reports whether the trace has found a fault in a whole part of the save, in which the other's value lies or comes from.
func (e Evidence) holds(other Evidence) bool {
	if !e.IsTraced || e.follows() > 0 {
		return false
	}
	return parts.Within(other.Path, e.Path) || (other.From != "" && schema.IsAt(other.From, e.Path))
}

// Explains reports whether a failure of the counts family names the cause of another.
func (e Evidence) Explains(other Evidence) bool {
	isInside := parts.Within(other.Path, e.Path)
	switch {
	case e.Rule.Family() != finding.Counts:
		return false
	case other.Rule.Family() == finding.Counts:
		return e.isNamedAs(other) || (e.Rule == finding.CountsSlotPosition && other.Rule == finding.CountsInitialState && isInside)
	case e.Rule == finding.CountsInitialState:
		return other.IsAboutValue() && isInside && (other.Path == e.Path || other.Rule.Fault() != finding.Lost)
	case e.Rule == finding.CountsSlotPosition || e.Rule == finding.CountsOrder:
		return isInside && (other.IsAboutValue() || other.Fatal)
	case e.LacksPlugin:
		return other.Rule == finding.World.Rule(e.Rule.Fault()) && other.Path == e.Path
	}
	failsAlike := other.Fatal && other.Version == e.Version && e.Status == other.Status
	return e.HasPlayersSlots && failsAlike && (isInside || other.Path == "")
}
