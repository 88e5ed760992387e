package runner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// merge leaves one lead for each cause, and notes on it where else the cause shows.
func (r *run) merge(leads []*lead) []*lead {
	leads = slices.Clone(leads)
	slices.SortStableFunc(leads, r.nearerTheCause)
	var groups [][]*lead
	for _, l := range leads {
		i := slices.IndexFunc(groups, func(group []*lead) bool {
			return slices.ContainsFunc(group, func(other *lead) bool { return sameCause(other, l) })
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], l)
	}
	merged := make([]*lead, len(groups))
	for i, group := range groups {
		merged[i] = group[0]
		for _, other := range group[1:] {
			merged[i].absorb(other)
		}
	}
	return r.mergeWholeStructs(merged)
}

func (l *lead) absorb(other *lead) {
	add := func(list []string, own string, more ...string) []string {
		for _, item := range more {
			if item != own && item != "" && !slices.Contains(list, item) {
				list = append(list, item)
			}
		}
		return list
	}
	l.AlsoVersions = add(l.AlsoVersions, l.Version, append([]string{other.Version}, other.AlsoVersions...)...)
	l.AlsoPaths = add(l.AlsoPaths, l.Path, append([]string{other.Path}, other.AlsoPaths...)...)
}

// aboutValues lists the rules that one wrong value can break at once, the most telling first.
var aboutValues = []finding.Rule{finding.RoundTripDrift, finding.RoundTripLost, finding.ForwardLost, finding.ForwardDefault, finding.RoundTripLeak, finding.RoundTrip.Rule(finding.Invariant), finding.Forward.Rule(finding.Invariant)}

// tellingCounts lists the counts rules that say more than others of the same cause, the most telling last.
var tellingCounts = []finding.Rule{finding.CountsSlotPosition, finding.CountsValidator}

func (l *lead) isAboutAValue() bool { return !l.best().Fatal && slices.Contains(aboutValues, l.Rule) }

func (r *run) nearerTheCause(a, b *lead) int {
	rank := func(l *lead) int {
		if l.Family() == "counts" {
			return -3 - (1 + slices.Index(tellingCounts, l.Rule))
		}
		if l.Rule == finding.RoundTripLost && l.FoundAt != "" {
			return -2
		}
		if l.Rule == finding.RoundTripDrift {
			// Which of the two came first decides, as the first cases are the same on every seed.
			return slices.Index(aboutValues, finding.RoundTripLost)
		}
		return slices.Index(aboutValues, l.Rule)
	}
	age := func(l *lead) int {
		if l.Family() == "counts" && l.Version == r.current().Label && (l.best().check == checkShortSave || l.best().check == checkRunningSlots) {
			return 1 // no player has such a save, so an old version's comes first
		}
		return -r.indexOf(l.Version)
	}
	// A lost value says more of the cause than the refusal that follows from it.
	isFatal := map[bool]int{true: 1}
	return cmp.Or(isFatal[a.best().Fatal]-isFatal[b.best().Fatal], age(a)-age(b), rank(a)-rank(b), len(b.FoundAt)-len(a.FoundAt),
		strings.Count(a.Path, "/")-strings.Count(b.Path, "/"))
}

func sameCause(a, b *lead) bool {
	if a.Severity != b.Severity {
		return false
	}
	if (a.Rule == b.Rule && a.best().CauseName != "" && a.best().CauseName == b.best().CauseName) || a.explains(b) || b.explains(a) {
		return true
	}
	if a.isAboutAValue() && b.isAboutAValue() {
		return a.Path == b.Path || (a.best().CauseName != "" && a.best().CauseName == b.best().CauseName) ||
			(a.FoundAt != "" && a.FoundAt == b.Path) || (b.FoundAt != "" && b.FoundAt == a.Path) ||
			(a.best().Field != nil && a.best().Field == b.best().Field && a.best().Field.Type.Kind != schema.KindAny)
	}
	if a.best().Fatal && b.best().Fatal {
		return a.Path == b.Path && strings.TrimPrefix(string(a.Rule), string(a.Family())) == strings.TrimPrefix(string(b.Rule), string(b.Family()))
	}
	if (a.best().Fatal && b.isAboutAValue()) || (b.best().Fatal && a.isAboutAValue()) {
		return a.Path == b.Path && a.Path != ""
	}
	return a.Rule == b.Rule && a.Path == b.Path && a.Family() != "schema"
}

// mergeWholeStructs turns the loss of every field of a struct into the loss of the struct.
func (r *run) mergeWholeStructs(leads []*lead) []*lead {
	for i := 0; i < len(leads); i++ {
		l := leads[i]
		field := l.best().Field
		if !l.isAboutAValue() || field == nil || l.FoundAt != "" {
			continue
		}
		parent, isField := strings.CutSuffix(l.Path, schema.Join("", field.Name))
		var siblings []*lead
		fields := r.comparedFieldsBeside(field)
		for _, f := range fields {
			path := schema.Join(parent, f.Name)
			if j := slices.IndexFunc(leads, func(o *lead) bool { return o.Path == path && o.Rule == l.Rule && o.Version == l.Version }); j >= 0 {
				siblings = append(siblings, leads[j])
			}
		}
		if !isField || parent == "" || len(siblings) < max(2, len(fields)) {
			continue
		}
		own := *l
		l.Path, l.AlsoPaths = parent, nil
		for _, sibling := range siblings {
			if sibling == l {
				sibling = &own
			}
			l.absorb(sibling)
		}
		leads = slices.DeleteFunc(leads, func(o *lead) bool { return o != l && slices.Contains(siblings, o) })
		i = slices.Index(leads, l)
	}
	return leads
}

func (r *run) comparedFieldsBeside(field *schema.Field) []*schema.Field {
	for _, t := range r.current().Schema.Types() {
		if slices.Contains(t.Fields, field) {
			return slices.DeleteFunc(slices.Clone(t.Fields), func(f *schema.Field) bool { return f.Volatile || f.Type.Const.Exists() })
		}
	}
	return nil
}
