package damaged

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// coverage counts the mutations that fit, and the fields that met all of theirs. An old version's field counts if it has any of its own.
func (s *search) coverage() []reports.HostileCoverage {
	const mostListed = 100
	if len(s.firsts) == 0 {
		return nil
	}
	c := reports.HostileCoverage{Kind: s.runner.Project.Config.Kind}
	metAll := map[*schema.Field]bool{}
	for _, m := range s.mutations {
		came := m.outcome
		isCopy := !came.done && came.failure != nil // see firstToDisturb
		if isCopy || (came.done && !came.fits) {
			continue
		}
		if m.Edit != nil && m.Edit.Field != nil {
			soFar, hasOthers := metAll[m.Edit.Field]
			metAll[m.Edit.Field] = came.done && (soFar || !hasOthers)
		}
		c.Mutations.Total++
		if !came.done {
			c.Missed = append(c.Missed, fmt.Sprintf("version %s %s", m.base.version.Label, m.What))
			continue
		}
		c.Mutations.Covered++
		if !came.accepted && came.failure == nil {
			c.Refused++
		}
	}
	c.Fields.Total = len(metAll) + len(s.unreached)
	for _, met := range metAll {
		if met {
			c.Fields.Covered++
		}
	}
	c.Missed = slices.Concat(s.unreached, c.Missed)
	c.Missed = c.Missed[:min(len(c.Missed), mostListed)]
	return []reports.HostileCoverage{c}
}

// unreachedFields names today's fields that are in no valid save that the game loads.
func (s *search) unreachedFields() (names []string) {
	today := s.runner.Versions.Current().Schema
	if today == nil {
		return nil
	}
	reached := map[*schema.Field]bool{}
	for _, m := range s.mutations {
		if m.Edit != nil {
			reached[m.Edit.Field] = true
		}
	}
	for _, t := range today.Types() {
		for _, f := range t.Fields {
			if name := fmt.Sprintf("the field %s.%s", t, f.Name); !reached[f] && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
