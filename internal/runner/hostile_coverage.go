package runner

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// coverage counts the mutations that fit, and the fields that met all of theirs. An old version's field counts if it has any of its own.
func (s *siege) coverage() []reports.HostileCoverage {
	const mostListed = 100
	if len(s.firsts) == 0 {
		return nil
	}
	c := reports.HostileCoverage{Kind: s.config.Kind}
	met := map[*schema.Field]bool{}
	for _, k := range s.strikes {
		if (k.result.done && !k.result.fits) || (!k.result.done && k.result.failure != nil) {
			continue
		}
		if k.Edit != nil && k.Edit.Field != nil {
			wasMet, known := met[k.Edit.Field]
			met[k.Edit.Field] = k.result.done && (wasMet || !known)
		}
		c.Mutations.Total++
		if !k.result.done {
			c.Missed = append(c.Missed, fmt.Sprintf("version %s %s", k.victim.version.Label, k.What))
			continue
		}
		c.Mutations.Covered++
		if !k.result.accepted && k.result.failure == nil {
			c.Refused++
		}
	}
	unreached := s.unreachedFields()
	c.Fields.Total, c.Missed = len(met)+len(unreached), append(unreached, c.Missed...)
	for _, wasMet := range met {
		if wasMet {
			c.Fields.Covered++
		}
	}
	c.Missed = c.Missed[:min(len(c.Missed), mostListed)]
	return []reports.HostileCoverage{c}
}

// unreachedFields names today's fields that are in no valid save that the game loads.
func (s *siege) unreachedFields() []string {
	var names []string
	if s.current().Schema == nil {
		return nil
	}
	reached := map[*schema.Field]bool{}
	for _, k := range s.strikes {
		if k.Edit != nil {
			reached[k.Edit.Field] = true
		}
	}
	for _, t := range s.current().Schema.Types() {
		for _, f := range t.Fields {
			if name := fmt.Sprintf("the field %s.%s", t, f.Name); !reached[f] && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
