package triage

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
)

// hasPlayersSlots reports whether a group of the counts family comes from a save that a player could have.
func (g *Group) hasPlayersSlots() bool {
	check := g.Best().Test.Check
	return g.Family() == finding.Counts && (check == testcase.FewerSlots || check == testcase.NamedOrder)
}

// explains reports whether a group of the counts family names the cause of another.
func (g *Group) explains(other *Group) bool {
	isInside := parts.Within(other.Path, g.Path)
	switch {
	case g.Family() != finding.Counts:
		return false
	case other.Family() == finding.Counts:
		isNamedAlike := g.Best().CauseName != "" && g.Best().CauseName == other.Best().CauseName
		return isNamedAlike || (g.Rule == finding.CountsSlotPosition && other.Rule == finding.CountsInitialState && isInside)
	case g.Rule == finding.CountsInitialState:
		return other.isAboutValue() && isInside && (other.Path == g.Path || other.Rule.Fault() != finding.Lost)
	case g.Rule == finding.CountsSlotPosition || g.Rule == finding.CountsOrder:
		return isInside && (other.isAboutValue() || other.Best().Fatal)
	case g.Best().Test.Check == testcase.MissingPlugin:
		return other.Rule == finding.World.Rule(g.Rule.Fault()) && other.Path == g.Path
	}
	failsAlike := other.Best().Fatal && other.Version == g.Version && g.Status() == other.Status()
	return g.hasPlayersSlots() && failsAlike && (isInside || other.Path == "")
}

// SettleCounts drops the groups of the counts family that repeat what valid saves have shown, and shrinks the rest.
func (t *Triage) SettleCounts(ctx context.Context) error {
	ofValidSaves := slices.DeleteFunc(t.All(), func(g *Group) bool { return g.Finding.Status() == finding.StatusLoads })
	t.Drop(func(g *Group) bool {
		return g.Family() == finding.Counts && slices.ContainsFunc(ofValidSaves, func(valid *Group) bool { return t.addsNothingTo(valid, g) })
	})
	return t.shrinkLists(ctx)
}

// addsNothingTo reports whether a group of the counts family has no proof that a count or an
// order is the cause of what a valid save has shown, or the user has waived it under its other name.
func (t *Triage) addsNothingTo(valid, g *Group) bool {
	if g.explains(valid) && t.policy.Waivers.Cover(valid.Finding) {
		return true
	}
	isOfVersion := valid.Version == g.Version || valid.Version == t.runner.Versions.Current().Label
	if !g.hasPlayersSlots() || g.Best().CauseName != "" || !isOfVersion {
		return false
	}
	// A fault that is accepted may stay for good, so it stands only for what is like it.
	isAlike := (valid.Best().Fatal && g.Best().Fatal) || parts.Within(valid.Path, g.Path) || parts.Within(g.Path, valid.Path)
	return isAlike || !t.Accepts(valid)
}

// shrinkLists makes small the saves that [Triage.Shrink] would keep whole for their Detail, which here is only a pattern.
func (t *Triage) shrinkLists(ctx context.Context) error {
	var chosen []*Group
	for _, g := range t.groups {
		standsForIt := func(other *Group) bool { return other.isReportedWith(g) && t.nearerTheCause(other, g) <= 0 }
		if g.Family() == finding.Counts && g.Best().Test.Detail.Exists() && !slices.ContainsFunc(chosen, standsForIt) {
			chosen = append(slices.DeleteFunc(chosen, g.isReportedWith), g)
		}
	}
	_, err := parallel.Do(ctx, t.runner.Jobs, len(chosen), func(i int) error {
		f := chosen[i].Best()
		small, _, err := t.shrinkValue(t.newProbe(ctx, f, false), f, t.ShrinkBudget()/2)
		chosen[i].show(small)
		return err
	})
	return err
}
