package schema

import (
	"fmt"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// A formerField is one whose name a later version gave up.
type formerField struct {
	*Field
	lastIn string
}

// reusedNames finds the new fields that take a name which old saves hold for something else.
// A loader that matches by name would pour the old value into them.
func reusedNames(steps []*step) []Change {
	var changes []Change
	former := map[*Type]map[string]formerField{}
	for _, s := range steps {
		if s.inferred() {
			continue // samples let a field come and go
		}
		for _, c := range s.structs {
			names := map[string]formerField{}
			maps.Copy(names, former[c.old])
			for _, f := range c.old.Fields {
				if !slices.ContainsFunc(c.fields, func(plan fieldPlan) bool { return plan.field.Name == f.Name && !plan.startsAnew() }) {
					names[f.Name] = formerField{f, s.from.Label}
				}
			}
			for _, plan := range c.fields {
				if old, reused := names[plan.field.Name]; reused && plan.startsAnew() && (!isUnknown(plan.initial) || plan.field.Omittable) {
					changes = append(changes, s.reuse(old, plan.field, c.at))
				}
				delete(names, plan.field.Name)
			}
			maps.Copy(names, former[c.new])
			former[c.new] = names
		}
	}
	return changes
}

func (p fieldPlan) startsAnew() bool {
	return p.source == nil && p.formula == nil && p.field.Is == "" && !p.field.Volatile && !p.field.Type.Const.Exists()
}

func (s *step) reuse(old formerField, f *Field, owner place) Change {
	w := fact("A version %s save holds %q (%s), and version %s uses that name for a new field (%s)", old.lastIn, f.Name, old.Type, s.to.Label, f.Type).
		then("so the loader must not read the one as the other")
	return Change{
		Rule: finding.SchemaNameReused, Level: Risky, Version: old.lastIn, Path: Join(owner.path, f.Name), Pos: f.Pos,
		Message: w.message(), gist: w.gist,
		Fix: fmt.Sprintf("give the new field a name that no version has had, or skip the old value when the save is from before version %s", s.to.Label),
	}
}
