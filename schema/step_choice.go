package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// An armPlan says what becomes of an old enum member or union arm.
type armPlan struct {
	successor *Choice
	content   *conversion // of a union's arm
	dropped   bool
}

func (s *step) planChoices(c *conversion, at place) {
	old, new := c.old, c.new
	for name := range new.Replaced {
		s.statement(new, "replaced", name, new.Pos, old.choiceNames())
	}
	for _, name := range new.Dropped {
		s.statement(new, "dropped", name, new.Pos, old.choiceNames())
	}
	c.arms = map[string]armPlan{}
	var removed, shifted []string
	added := new.choiceNames()
	for _, choice := range old.Choices {
		plan := armPlan{successor: new.Choice(cmp.Or(new.Replaced[choice.Name], choice.Name))}
		switch {
		case slices.Contains(new.Dropped, choice.Name):
			plan = armPlan{dropped: true}
		case plan.successor == nil:
			removed = append(removed, choice.Name)
			s.carryChoice(new, choice)
		default:
			added = slices.DeleteFunc(added, func(name string) bool { return name == plan.successor.Name })
			plan.content = s.planArm(c, &choice, plan.successor, at)
			if plan.successor.Name != choice.Name {
				s.report(Risky, finding.SchemaMemberReplaced, at, "", "Version %s replaces %q with %q, so the loader must convert it.", s.to.Label, choice.Name, plan.successor.Name)
			} else if old.Numbered && new.Numbered && plan.successor.Number != choice.Number {
				shifted = append(shifted, choice.Name)
			}
		}
		c.arms[choice.Name] = plan
	}
	s.reportChoices(c, at, removed, added)
	if len(shifted) > 0 {
		s.report(Risky, finding.SchemaOrdinalShift, at, "add members at the end, or map the old numbers in the loader",
			"Version %s gives %s other numbers, and %s is saved as a number, so the loader must convert it.", s.to.Label, listed(shifted), at.name())
	}
	if old.Numbered != new.Numbered || old.Tag != new.Tag {
		s.report(Risky, finding.SchemaConverted, at, "", "Version %s names the choice in %s in another way, so the loader must convert it.", s.to.Label, at.name())
	}
}

func (s *step) planArm(c *conversion, old, new *Choice, at place) *conversion {
	if c.old.Kind != KindUnion {
		return nil
	}
	if selector := armSelector(c.new, new); selector != "" && len(at.path) > 1 && at.path[len(at.path)-2:] == "/*" {
		at.path = Join(at.path[:len(at.path)-2], selector)
	}
	if new.Type.Kind != KindStruct {
		at = at.in(armContent)
	}
	return s.plan(old.Type, new.Type, at)
}

func (s *step) reportChoices(c *conversion, at place, removed, added []string) {
	at.pos = cmp.Or(c.new.Pos, at.pos)
	switch {
	case len(removed) > 0 && c.new.Open:
		s.report(Harmless, finding.SchemaMemberUnseen, at, "", "The samples of version %s do not show %s, which version %s had.", s.to.Label, listed(removed), s.from.Label)
	case len(removed) > 0:
		successor := "NEW_NAME"
		if len(added) == 1 {
			successor = quote(added[0])
		}
		s.report(Breaking, finding.SchemaMemberRemoved, at,
			fmt.Sprintf("bring it back, or say what it becomes with `replaced: {%s: %s}` and convert it in the loader", quote(removed[0]), successor),
			"A version %s save can hold %s in %s, which version %s does not have.", s.from.Label, listed(removed), at.name(), s.to.Label)
	}
	if len(added) > 0 {
		s.report(Harmless, finding.SchemaMemberAdded, at, "", "Version %s has %s in %s, which version %s did not show.", s.to.Label, listed(added), at.name(), s.from.Label)
	}
}
