package schema

import (
	"fmt"
	"slices"
)

// planHotfix returns the steps that take a hotfix's saves through the versions
// that came after the one it branched from. What only the hotfix has rides along
// until a version takes it up, so only the newest can be said to lose it.
func planHotfix(hotfix Version, later History, notation Notation) []*step {
	var steps []*step
	from := hotfix
	for i, to := range later {
		if i < len(later)-1 {
			to.Schema = to.Schema.clone()
			for _, carry := range planStep(from, to, notation).carryAlong {
				carry()
			}
		}
		steps = append(steps, planStep(from, to, notation))
		from = Version{Label: hotfix.Label, Schema: to.Schema}
	}
	return steps
}

// after returns the versions of the main line that do not lead up to a hotfix.
func (h History) after(hotfix Version) (History, error) {
	for range h {
		i := slices.IndexFunc(h, func(v Version) bool { return v.Label == hotfix.Parent })
		if i < 0 || h[i].Parent == "" {
			// A parent that is not here is older than all that are.
			return slices.DeleteFunc(slices.Clone(h[i+1:]), func(v Version) bool { return v.Parent != "" || v.Schema == nil }), nil
		}
		hotfix.Parent = h[i].Parent
	}
	return nil, fmt.Errorf("version %s is its own ancestor", hotfix.Label)
}

func (s *step) carryField(owner *Type, f *Field) {
	s.carryAlong = append(s.carryAlong, func() {
		if owner != nil && owner.Field(f.Name) == nil {
			rider := *f
			rider.Was, rider.From, rider.Entries = "", "", nil
			owner.Fields = append(owner.Fields, &rider)
		}
	})
}

func (s *step) carryChoice(owner *Type, rider Choice) {
	s.carryAlong = append(s.carryAlong, func() {
		for owner.findChoice(func(c *Choice) bool { return c.Number == rider.Number }) != nil {
			rider.Number++
		}
		if owner.Choice(rider.Name) == nil {
			owner.Choices = append(owner.Choices, rider)
		}
	})
}
