package schema

import (
	"fmt"
	"slices"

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
	values := make([]Value, len(t.Choices))
	for i := range t.Choices {
		values[i] = t.Stored(&t.Choices[i])
	}
	return values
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
