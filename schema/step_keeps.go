package schema

import "slices"

// markKept finds the conversions that give back each value as it came. Most steps
// change little of a save, and an old one passes through all of them.
func (s *step) markKept() {
	for _, c := range s.planned {
		c.keeps = c.changesNothingItself()
	}
	for changed := true; changed; {
		changed = false
		for _, c := range s.planned {
			if c.keeps && c.changesAPart() {
				c.keeps, changed = false, true
			}
		}
	}
}

func (c *conversion) changesNothingItself() bool {
	old, new := c.old, c.new
	switch {
	case c.broken || c.unchecked || c.newSlot.Exists() || old.Kind != new.Kind || !old.Const.Equal(new.Const) || !old.None.Equal(new.None):
		return false
	case len(new.Dropped) > 0 || len(new.Replaced) > 0:
		return false // these may speak of a leftover
	case old.Kind == KindRef:
		return c.elem != nil
	case old.Kind == KindStruct:
		return slices.EqualFunc(c.fields, old.Fields, func(plan fieldPlan, f *Field) bool {
			return plan.conversion != nil && plan.source == f && plan.field.Name == f.Name && plan.field.Was == "" && plan.field.Absent.Equal(f.Absent)
		})
	case c.arms != nil:
		return old.Tag == new.Tag && !slices.ContainsFunc(old.Choices, func(choice Choice) bool {
			successor := c.arms[choice.Name].successor
			return successor == nil || successor.Name != choice.Name || !new.Stored(successor).Equal(old.Stored(&choice))
		})
	default:
		return slices.Equal(old.ItemKey, new.ItemKey)
	}
}

func (c *conversion) changesAPart() bool {
	changes := func(part *conversion) bool { return part != nil && !part.keeps }
	for _, arm := range c.arms {
		if changes(arm.content) {
			return true
		}
	}
	return changes(c.elem) || changes(c.key) || slices.ContainsFunc(c.fields, func(plan fieldPlan) bool { return changes(plan.conversion) })
}
