package triage

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/reports"
)

// Loads is what the valid saves show of the game as a whole. No waiver or baseline makes a game pass that loads nothing.
type Loads struct {
	// NoneOf holds the labels of the versions of which no save loads.
	NoneOf []string
	// Nothing means that the game loads none of today's saves, or none at all.
	Nothing bool
	// IgnoresInput means that what it saves does not follow what it is given.
	IgnoresInput bool
}

// Sort gives each group its fate, puts the waived and the known into the result, and returns the new ones, one for each cause.
// It sorts before it merges, so that a new fault cannot pass as part of a known one.
func (t *Triage) Sort(result *reports.Result, loads Loads) []*Group {
	t.dropBlameInTotal(loads)
	byFate := map[accept.Fate][]*Group{}
	for _, g := range t.groups {
		g.Fate = t.fateOf(g, loads)
		byFate[g.Fate] = append(byFate[g.Fate], g)
	}
	for _, g := range byFate[accept.Waived] {
		result.Waived = append(result.Waived, t.runner.Project.Finish(g.Finding))
	}
	for _, g := range t.mergeByReason(byFate[accept.Meant]) {
		result.Waived = append(result.Waived, t.Listed(result, g, t.runner.Project.Finish(g.Placed())))
	}
	for _, g := range t.merge(byFate[accept.Known]) {
		result.Known = append(result.Known, t.Listed(result, g, t.runner.Project.Finish(g.Placed())))
	}
	return t.merge(byFate[accept.New])
}

// dropBlameInTotal leaves out the values that a failure was blamed on, where the same failure needs none and no save loads.
func (t *Triage) dropBlameInTotal(loads Loads) {
	all := t.All()
	t.Drop(func(g *Group) bool {
		needsNoValue := func(other *Group) bool {
			return other.Path == "" && other.Rule == g.Rule && other.Version == g.Version && other.failsValidSave()
		}
		return g.Path != "" && loads.isTotal(g) && slices.ContainsFunc(all, needsNoValue)
	})
}

func (l Loads) isTotal(g *Group) bool {
	return g.failsValidSave() && slices.Contains(l.NoneOf, g.Version)
}

func (t *Triage) mergeByReason(groups []*Group) (merged []*Group) {
	for len(groups) > 0 {
		hasReason := func(g *Group) bool { return g.Waiver == groups[0].Waiver }
		merged = append(merged, t.merge(slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return !hasReason(g) }))...)
		groups = slices.DeleteFunc(slices.Clone(groups), hasReason)
	}
	return merged
}

func (t *Triage) fateOf(g *Group, loads Loads) accept.Fate {
	isTotal := loads.isTotal(g)
	g.IsTotal = isTotal
	if isTotal {
		g.preface = "No save of this version loads. "
		g.Fix = "check that the target handles this version and writes its save where it is asked to, and that `format`, the stamp and the schema match the game's saves; " +
			"to give the version up, set `oldest`, as no review accepts this"
	}
	if isTotal && t.runner.Abilities().ShowsHidden && g.Version == t.runner.Versions.Current().Label {
		g.preface = "Save or Load fails on every state that was made up from the game's types. "
		g.Fix = "if a state needs what the game's own code sets up, list constructors in Game.Examples, or put a real save in this version's saves folder"
	}
	isIgnored := g.isAboutValue() && g.Version == t.runner.Versions.Current().Label && (loads.IgnoresInput || g.Best().IgnoresInput)
	if isIgnored {
		g.preface = "No value of a save comes back. "
		g.Fix = "check that the target loads the file that it is given, and saves that game and not a new one"
	}
	// A waiver names no cause, so one for a few saves would cover them all.
	if reason := t.policy.Waivers.Use(g.Finding); reason != "" && !isTotal && !isIgnored {
		if !t.isBeyondWaivers(g) {
			g.Waiver = reason
			return accept.Waived
		}
		g.preface = "The waiver for this place is taken up by another cause. "
		g.Fix += "; if this cause is accepted too, give it a waiver of its own"
	}
	if isIgnored || (isTotal && loads.Nothing) {
		g.Severity, g.IsBeyondExcuse = finding.Error, true
		return accept.New
	}
	g.Severity = t.runner.Project.Config.Severity.Of(g.Finding)
	g.Waiver = t.policy.Baseline.WhyMeant(g.fault())
	if g.Waiver != "" {
		return accept.Meant
	}
	if g.Rule.Fault() == finding.Trimmed && g.Severity == finding.Warning && t.runner.HasRecord(t.runner.Versions.Find(g.Version)) {
		return accept.Off // the record has it, and any change to it fails
	}
	return t.policy.SortUnwaived(g.fault())
}

// isBeyondWaivers reports whether a crash or refusal of a valid save has more causes at its place than it has waivers.
// A waiver does not say which it is for, so it goes to the cause that fails the fewest saves.
func (t *Triage) isBeyondWaivers(g *Group) bool {
	if !g.failsValidSave() {
		return false
	}
	rivals := slices.DeleteFunc(t.All(), func(other *Group) bool {
		return !other.failsValidSave() || other.Rule != g.Rule || other.Version != g.Version || other.Path != g.Path
	})
	slices.SortStableFunc(rivals, func(a, b *Group) int { return a.cases.count - b.cases.count })
	return slices.Index(rivals, g) >= t.policy.Waivers.CausesCovered(g.Finding)
}
