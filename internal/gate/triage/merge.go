package triage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/schema"
)

// merge leaves one group for each cause, and notes on it where else the cause shows.
func (t *Triage) merge(groups []*Group) []*Group {
	groups = slices.SortedStableFunc(slices.Values(groups), t.nearerTheCause)
	var sets [][]*Group
	for _, g := range groups {
		i := slices.IndexFunc(sets, func(set []*Group) bool { return slices.ContainsFunc(set, g.isReportedWith) })
		if i < 0 {
			sets = append(sets, []*Group{g})
		} else {
			sets[i] = append(sets[i], g)
		}
	}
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
	add := func(list []string, own string, more ...string) []string {
		for _, item := range more {
			if item != own && item != "" && !slices.Contains(list, item) {
				list = append(list, item)
			}
		}
		return list
	}
	g.absorbed = append(g.absorbed, other)
	g.AlsoVersions = add(g.AlsoVersions, g.Version, append([]string{other.Version}, other.AlsoVersions...)...)
	g.AlsoPaths = add(g.AlsoPaths, g.Path, append([]string{other.Path}, other.AlsoPaths...)...)
}

// nearerTheCause orders groups so that the one which says most of a cause comes first.
func (t *Triage) nearerTheCause(a, b *Group) int {
	// A lost value says more of the cause than the refusal that follows from it.
	if a.Best().Fatal != b.Best().Fatal {
		if a.Best().Fatal {
			return 1
		}
		return -1
	}
	return cmp.Or(a.follows()-b.follows(), t.age(a)-t.age(b), a.rank()-b.rank(), len(b.FoundAt)-len(a.FoundAt), strings.Count(a.Path, "/")-strings.Count(b.Path, "/"))
}

// follows is 1 for a change from the record, which any broken law says more of, and -1 for what the user has declared of a traced place.
func (g *Group) follows() int {
	switch {
	case g.Rule.Fault() == finding.Changed:
		return 1
	case g.Best().From != "":
		return -1
	}
	return 0
}

func (t *Triage) age(g *Group) int {
	check := g.Best().Test.Check
	isCutShort := g.Family() == finding.Counts && (check == testcase.ShortSave || check == testcase.RunningSlots)
	if isCutShort && g.Version == t.runner.Versions.Current().Label {
		return 1 // no player has such a save, so an old version's comes first
	}
	return -t.runner.Versions.IndexOf(g.Version)
}

// rank is lowest for the rule that says most.
func (g *Group) rank() int {
	switch {
	case g.Rule == finding.CountsValidator:
		return -5
	case g.Rule == finding.CountsSlotPosition:
		return -4
	case g.Family() == finding.Counts:
		return -3
	case g.Rule == finding.RoundTripLost && g.FoundAt != "":
		return -2
	case g.Rule == finding.RoundTripDrift:
		// Which of the two came first decides, as the first cases are the same on every seed.
		return slices.Index(finding.ValueRules, finding.RoundTripLost)
	}
	return slices.Index(finding.ValueRules, g.Rule)
}

// isReportedWith reports whether two groups make one finding: they have the same cause, or one follows from the other.
func (g *Group) isReportedWith(other *Group) bool {
	a, b := g.Best(), other.Best()
	isSamePath := g.Path == other.Path
	isSameCause := g.cause().Same(other.cause())
	switch {
	case g.Severity != other.Severity:
		return false
	case g.explains(other) || other.explains(g):
		return true
	case g.isAboutValue() && other.isAboutValue():
		isSameField := a.Field != nil && a.Field == b.Field && a.Field.Type.Kind != schema.KindAny
		return isSameCause || isSamePath || isSameField || g.turnedUpAt(other) || other.turnedUpAt(g) || g.holds(other) || other.holds(g)
	case a.Fatal && b.Fatal:
		isNamedAlike := g.Rule == other.Rule && a.CauseName != "" && a.CauseName == b.CauseName
		return isNamedAlike || (g.needsLongText && other.needsLongText) || (isSamePath && g.Rule.Fault() == other.Rule.Fault())
	case (a.Fatal && other.isAboutValue()) || (b.Fatal && g.isAboutValue()):
		return isSamePath && g.Path != ""
	}
	// One rule at one path has one id, whatever its causes.
	return g.Rule == other.Rule && g.Family() != finding.Schema && (isSameCause || isSamePath)
}

func (g *Group) turnedUpAt(other *Group) bool { return g.FoundAt != "" && g.FoundAt == other.Path }

// holds reports whether the trace has found a fault in a whole part of the save, in which another group's value lies or comes from.
func (g *Group) holds(other *Group) bool {
	if g.Best().Test.Check != testcase.Traced || g.follows() > 0 {
		return false
	}
	from := other.Best().From
	return parts.Within(other.Path, g.Path) || (from != "" && schema.IsAt(from, g.Path))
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
