package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// planLeaf judges a step between types that contain no others, or that do not match at all.
func (s *step) planLeaf(c *conversion, at place) {
	old, new := c.old, c.new
	switch {
	case old.Kind.isNumber() && new.Kind.isNumber():
		s.planNumber(c, at)
	case old.Kind == new.Kind:
		s.planLength(c, at)
	case isStoredLike(old, new) || isStoredLike(new, old):
		// Text or a number that gains or loses names is the same in a save.
		c.unchecked = true
		if possibleValues(old) == nil && !new.Open {
			s.narrowed(c, at, old.String(), new.String())
		}
	default:
		s.retyped(c, at)
		return
	}
	possible := possibleValues(old)
	if i := slices.IndexFunc(possible, func(v Value) bool { return new.admits(v) != nil }); i >= 0 {
		s.narrowed(c, at, "values such as "+possible[i].Brief(), "a type without it")
	} else if possible == nil && len(new.Values) > 0 {
		s.narrowed(c, at, old.String(), "only "+List(new.Values...).Brief())
	}
}

func isStoredLike(t, plain *Type) bool {
	if t.Kind == KindEnum && t.Numbered {
		return plain.Kind.IsInteger()
	}
	return (t.Kind == KindEnum || t.Kind == KindTime) && plain.Kind == KindString
}

// possibleValues returns all of a type's values if the schema lists them.
func possibleValues(t *Type) []Value {
	switch {
	case t.Const.Exists():
		return []Value{t.Const}
	case t.Kind != KindEnum || len(t.Values) > 0:
		return t.Values
	}
	return mapped(t.Choices, func(c Choice) Value { return t.Stored(&c) })
}

func (s *step) planNumber(c *conversion, at place) {
	old, new := c.old, c.new
	oldLow, oldHigh := old.Bounds()
	newLow, newHigh := new.Bounds()
	if exact := map[Kind]int64{KindFloat32: 1 << 24, KindFloat64: 1 << 53}[new.Kind]; exact > 0 && old.Kind.IsInteger() {
		newLow = slices.MaxFunc([]Value{newLow, Int(-exact)}, compareNumbers)
		newHigh = slices.MinFunc([]Value{newHigh, Int(exact)}, compareNumbers)
	}
	switch {
	case possibleValues(old) != nil:
	case s.inferred() && old.Kind != new.Kind:
		// Samples do not show a number's width, and 2.0 is often saved as 2.
		c.unchecked = true
		s.report(Harmless, finding.SchemaTypeWidened, at,
			fact("The samples of %s look like %s in version %s and like %s in version %s", at.name(), old.Kind, s.from.Label, new.Kind, s.to.Label), "")
	case (old.Kind.IsFloat() && new.Kind.IsInteger()) || (old.Kind == KindFloat64 && new.Kind == KindFloat32):
		s.narrowed(c, at, string(old.Kind), string(new.Kind))
		c.broken = true
	case compareNumbers(oldLow, newLow) < 0 || compareNumbers(oldHigh, newHigh) > 0:
		s.narrowed(c, at, describeRange(old.Kind, oldLow, oldHigh), describeRange(new.Kind, newLow, newHigh))
		c.broken = old.Kind.IsInteger() && new.Kind.IsFloat()
	case old.NonFinite && !new.NonFinite:
		s.narrowed(c, at, "floats with NaN and Infinity", "finite ones")
	case old.Kind != new.Kind:
		s.report(Harmless, finding.SchemaTypeWidened, at, s.newVersion("widens %s from %s to %s", at.name(), old.Kind, new.Kind), "")
	}
}

func describeRange(kind Kind, low, high Value) string {
	return fmt.Sprintf("%s (%s to %s)", kind, low, high)
}

func (t *Type) lengthRange() Range {
	switch {
	case t.Kind == KindSlots:
		return Range{len(t.SlotNames), len(t.SlotNames)}
	case t.Length != nil:
		return *t.Length
	}
	return Range{0, NoMaxLength}
}

func (r Range) String() string {
	switch {
	case r.Min == r.Max:
		return fmt.Sprintf("length %d", r.Min)
	case r.Max == NoMaxLength:
		return fmt.Sprintf("length %d or more", r.Min)
	}
	return fmt.Sprintf("length %d to %d", r.Min, r.Max)
}

func (s *step) planLength(c *conversion, at place) {
	if old, new := c.old.lengthRange(), c.new.lengthRange(); possibleValues(c.old) == nil && (old.Min < new.Min || old.Max > new.Max) {
		s.narrowed(c, at, old.String(), new.String())
	}
}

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
	quoted := mapped(names, strconv.Quote)
	if len(names) > most {
		quoted = append(quoted[:most], fmt.Sprintf("%d more", len(names)-most))
	}
	if last := len(quoted) - 1; last > 0 {
		return strings.Join(quoted[:last], ", ") + " and " + quoted[last]
	}
	return strings.Join(quoted, "")
}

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
	if list, isItem := strings.CutSuffix(at.path, "/*"); isItem && new.Name != "" {
		at.path = Join(list, armSelector(c.new, new))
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
