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
				s.reportNewName(finding.SchemaMemberReplaced, at, choice.Name,
					s.newVersion("replaces %q with %q", choice.Name, plan.successor.Name).then("so the loader must convert it"))
			} else if old.Numbered && new.Numbered && plan.successor.Number != choice.Number {
				shifted = append(shifted, choice.Name)
			}
		}
		c.arms[choice.Name] = plan
	}
	s.reportChoices(c, at, removed, added)
	if len(shifted) > 0 {
		s.report(Risky, finding.SchemaOrdinalShift, at,
			s.newVersion("gives %s other numbers, and %s is saved as a number", listed(shifted), at.name()).then("so the loader must convert it"),
			"add members at the end, or map the old numbers in the loader")
	}
	if old.Numbered != new.Numbered || old.Tag != new.Tag {
		s.report(Risky, finding.SchemaConverted, at, s.newVersion("names the choice in %s in another way", at.name()).then("so the loader must convert it"), "")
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
		s.report(Harmless, finding.SchemaMemberUnseen, at,
			fact("The samples of version %s do not show %s", s.to.Label, listed(removed)).then("which version %s had", s.from.Label).noNews(), "")
	case len(removed) > 0:
		successor := "NEW_NAME"
		if len(added) == 1 {
			successor = quote(added[0])
		}
		s.report(Breaking, finding.SchemaMemberRemoved, at,
			fact("A version %s save can hold %s in %s", s.from.Label, listed(removed), at.name()).then("which version %s does not have", s.to.Label),
			fmt.Sprintf("bring it back, or say what it becomes with `%s` and convert it in the loader", s.notation.Replaced(quote(removed[0]), successor)))
	}
	if len(added) > 0 {
		w := s.newVersion("has %s in %s", listed(added), at.name()).then("which version %s did not show", s.from.Label)
		w.gist = fmt.Sprintf("Now has %s in %s", listed(added), at.name())
		s.report(Harmless, finding.SchemaMemberAdded, at, w, "")
	}
}
