package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
)

func (s *step) planSequence(c *conversion, at place) {
	c.elem = s.plan(c.old.Elem, c.new.Elem, at.in("*"))
	switch {
	case c.old.Kind == KindSlots && c.new.Kind == KindSlots:
		s.planSlots(c, at)
	case c.new.Kind == KindSet && c.old.Kind != KindSet:
		s.narrowed(c, at, "a list, which can repeat an item,", "a set")
	case c.new.Kind == KindSlots && c.old.lengthRange().Max <= len(c.new.SlotNames):
		c.newSlot = s.initialSlot(c.new, at)
	default:
		s.planLength(c, at)
	}
}

// planSlots allows appending alone, because a save holds positions and not names.
func (s *step) planSlots(c *conversion, at place) {
	names := c.new.SlotNames
	for name := range c.new.Replaced {
		s.statement(c.new, "replaced", name, c.new.Pos, c.old.SlotNames)
	}
	var removed, moved []string
	for i, oldName := range c.old.SlotNames {
		switch j := slices.Index(names, cmp.Or(c.new.Replaced[oldName], oldName)); {
		case j < 0:
			removed = append(removed, oldName)
		case j != i:
			moved = append(moved, oldName)
		}
	}
	c.broken = len(removed)+len(moved) > 0
	switch {
	case len(removed) > 0:
		s.report(Breaking, finding.SchemaSlotsRemoved, at,
			fact("A version %s save has nowhere to put %s: version %s has no such slot in %s", s.from.Label, listed(removed), s.to.Label, at.name()),
			fmt.Sprintf("keep the slot as a placeholder; if it was only renamed, add `%s`", s.notation.Replaced(quote(removed[0]), "NEW_NAME")))
	case len(moved) > 0:
		s.report(Breaking, finding.SchemaSlotsMoved, at,
			fact("A version %s save restores %s into the wrong place: slots match by position, and version %s has another order", s.from.Label, listed(moved), s.to.Label),
			"put the old slots back in their places, and add new ones at the end")
	case len(names) > len(c.old.SlotNames):
		c.newSlot = s.initialSlot(c.new, at)
		s.report(Harmless, finding.SchemaSlotsAdded, at, s.newVersion("appends %s to %s", listed(names[len(c.old.SlotNames):]), at.name()), "")
	}
}

func (s *step) initialSlot(slots *Type, at place) Value {
	if slots.SlotDefault.Exists() || slots.Elem.Kind != KindStruct {
		return slots.Elem.complete(firstThatExists(slots.SlotDefault, slots.Elem.Zero()))
	}
	return s.defaultsOf(slots.Elem, at.in("*"))
}

func (s *step) defaultsOf(t *Type, at place) Value {
	var members []Member
	for _, f := range t.Fields {
		here := place{Join(at.path, f.Name), f.Pos}
		initial := f.initial()
		switch {
		case initial.Exists():
		case f.Type.Kind == KindStruct:
			initial = s.defaultsOf(f.Type, here)
		default:
			initial = unknown()
			s.reportNoDefault(f, here, "a slot with")
		}
		members = append(members, Member{f.Name, initial})
	}
	return Object(members...)
}

// listed returns names for a sentence.
func listed(names []string) string {
	const most = 24
	text := ""
	for i, name := range names {
		switch {
		case i == most:
			return fmt.Sprintf("%s and %d more", text, len(names)-most)
		case i > 0 && i == len(names)-1:
			text += " and "
		case i > 0:
			text += ", "
		}
		text += fmt.Sprintf("%q", name)
	}
	return text
}
