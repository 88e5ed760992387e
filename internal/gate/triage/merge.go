package triage

import (
	"context"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/schema"
)

// merge leaves one group for each cause, and notes on it where else the cause shows.
func (t *Triage) merge(groups []*Group) []*Group {
	for _, g := range groups {
		g.evidence = t.evidenceOf(g)
	}
	sets := related.Sets(groups, func(g *Group) related.Evidence { return g.evidence })
	merged := make([]*Group, len(sets))
	for i, set := range sets {
		merged[i] = set[0]
		for _, other := range set[1:] {
			merged[i].absorb(other)
		}
	}
	return t.mergeWholeStructs(merged)
}

func (g *Group) absorb(other *Group) {
	g.absorbed = append(g.absorbed, other)
	g.Absorb(other.Finding)
}

// mergeWholeStructs turns the loss of every field of a struct into the loss of the struct.
func (t *Triage) mergeWholeStructs(groups []*Group) []*Group {
	for i := 0; i < len(groups); i++ {
		g := groups[i]
		parent, siblings := t.lostStruct(g, groups)
		if siblings == nil {
			continue
		}
		own := *g
		g.absorbed = nil
		g.Path, g.AlsoPaths = parent, nil
		for _, sibling := range siblings {
			if sibling == g {
				sibling = &own
			}
			g.absorb(sibling)
		}
		groups = slices.DeleteFunc(groups, func(other *Group) bool { return other != g && slices.Contains(siblings, other) })
		i = slices.Index(groups, g)
	}
	return groups
}

// lostStruct returns the path of the struct that a group's field is in, and the groups of all its fields, if each has one.
func (t *Triage) lostStruct(g *Group, groups []*Group) (parent string, siblings []*Group) {
	field := g.Best().Field
	if !g.isAboutValue() || field == nil || g.FoundAt != "" {
		return "", nil
	}
	parent, isField := strings.CutSuffix(g.Path, schema.Join("", field.Name))
	fields := t.comparedFieldsBeside(field)
	if !isField || parent == "" || len(fields) < 2 {
		return "", nil
	}
	for _, f := range fields {
		path := schema.Join(parent, f.Name)
		i := slices.IndexFunc(groups, func(other *Group) bool {
			return other.Path == path && other.Rule == g.Rule && other.Version == g.Version
		})
		if i < 0 {
			return "", nil
		}
		siblings = append(siblings, groups[i])
	}
	return parent, siblings
}

func (t *Triage) comparedFieldsBeside(field *schema.Field) []*schema.Field {
	for _, owner := range t.runner.Versions.Current().Schema.Types() {
		if slices.Contains(owner.Fields, field) {
			return slices.DeleteFunc(slices.Clone(owner.Fields), func(f *schema.Field) bool { return f.Volatile || f.Type.Const.Exists() })
		}
	}
	return nil
}

// hasPlayersSlots reports whether a group of the counts family comes from a save that a player could have.
func (g *Group) hasPlayersSlots() bool {
	check := g.Best().Test.Check
	return g.Family() == finding.Counts && (check == testcase.FewerSlots || check == testcase.NamedOrder)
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
	if t.evidenceOf(g).Explains(t.evidenceOf(valid)) && t.policy.Waivers.Cover(valid.Finding) {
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
		isAlike := func(other *Group) bool { return t.evidenceOf(other).IsReportedWith(t.evidenceOf(g)) }
		standsForIt := func(other *Group) bool { return isAlike(other) && t.evidenceOf(other).Compare(t.evidenceOf(g)) <= 0 }
		if g.Family() == finding.Counts && g.Best().Test.Detail.Exists() && !slices.ContainsFunc(chosen, standsForIt) {
			chosen = append(slices.DeleteFunc(chosen, isAlike), g)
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
