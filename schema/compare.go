package schema

import (
	"math"
	"slices"
)

// A Difference is one place where a loaded value is not the expected one.
type Difference struct {
	// Path points into the expected value. Pattern is the same with * for each
	// index and map key, or a selector such as type=door for an item of a union.
	Path, Pattern string
	// At is the pattern with map keys spelt out, and the items of a keyed list selected by their key.
	At               string
	Expected, Actual Value
	// Field is the innermost field on the way, or nil.
	Field *Field
	// Undeclared marks a member of the actual value that the schema does not name.
	Undeclared bool
}

// Compare returns the first difference for each pattern, or the first few that are at different keys. It compares meanings:
// volatile fields, the order of keys and of sets, and the spelling of numbers are free.
func (s *Schema) Compare(expected, actual Value) []Difference {
	if expected.Equal(actual) {
		return nil
	}
	c := &comparer{}
	c.compare(s.Root, expected, actual)
	return c.found
}

type comparer struct {
	at       trail
	field    *Field
	found    []Difference
	reported map[string][]string // the keyed places, by pattern

	rules []tidyRule
	scope *rewriter // what the rules' formulas see
}

func (c *comparer) report(expected, actual Value, undeclared bool) {
	const mostKeys = 8 // more than one, so that a waiver for one key hides no other
	pattern := c.at.pattern()
	if len(c.reported[pattern]) == mostKeys || slices.Contains(c.reported[pattern], c.at.keyed()) {
		return
	}
	if c.reported == nil {
		c.reported = map[string][]string{}
	}
	c.reported[pattern] = append(c.reported[pattern], c.at.keyed())
	c.found = append(c.found, Difference{c.at.pointer(), pattern, c.at.keyed(), expected, actual, c.field, undeclared})
}

func (c *comparer) compare(t *Type, expected, actual Value) {
	switch {
	case expected.Kind() == UnknownValue || c.rules != nil && c.judgedByRule(t, expected, actual):
	case t.Kind == KindOptional:
		c.compare(t.Elem, expected, actual)
	case expected.Kind() != actual.Kind() || expected.Kind() != ListValue && expected.Kind() != ObjectValue:
		if !t.sameLeaf(expected, actual) {
			c.report(expected, actual, false)
		}
	case expected.Kind() == ListValue:
		c.compareLists(t, expected, actual)
	case t.Kind == KindStruct:
		c.compareStructs(t, expected, actual)
	case t.Kind == KindUnion:
		c.compareUnions(t, expected, actual)
	default:
		c.compareMaps(t, expected, actual)
	}
}

func (t *Type) sameLeaf(expected, actual Value) bool {
	if expected.Equal(actual) {
		return true
	}
	if !expected.isFinite() || !actual.isFinite() || !t.Kind.IsFloat() {
		return t.Kind == KindTime && t.same(expected, actual)
	}
	x, _ := expected.Float()
	y, _ := actual.Float()
	single := t.Kind == KindFloat32 || expected.has(widened)
	if !expected.has(computed) {
		return x == y || single && float32(x) == float32(y)
	}
	tolerance, floor := 1e-12, math.SmallestNonzeroFloat64
	if single {
		tolerance, floor = 1e-6, math.SmallestNonzeroFloat32
	}
	return math.Abs(x-y) <= max(tolerance*math.Abs(x), 16*floor)
}

func (c *comparer) compareStructs(t *Type, expected, actual Value) {
	outer, declared := c.field, 0
	wanted, got := memberFinder{object: expected}, memberFinder{object: actual}
	for i, f := range t.Fields {
		want, have := firstThatExists(wanted.find(f.Name, i), f.Absent), got.find(f.Name, i)
		if have.Exists() {
			declared++
		}
		// A field that follows from others is checked against them, as a breach.
		if f.Volatile || f.Is != "" || !want.Exists() || c.rules == nil && !want.isContainer() && want.Equal(have) {
			continue
		}
		if c.field = f; c.scope != nil {
			c.scope.self = located{t, expected}
		}
		c.at.field(f.Name)
		c.compare(f.Type, want, firstThatExists(have, f.Absent))
		c.at.back()
	}
	c.field = outer
	if declared == actual.length() {
		return
	}
	for _, m := range actual.Members() {
		if t.Field(m.Key) == nil && !expected.Get(m.Key).Exists() {
			c.at.field(m.Key)
			c.report(Value{}, m.Value, true)
			c.at.back()
		}
	}
}

func (c *comparer) compareUnions(t *Type, expected, actual Value) {
	arm, want := t.Unwrap(expected)
	if arm == nil {
		c.compare(anything, expected, actual)
		return
	}
	c.at.arm(t, arm)
	switch other, have := t.Unwrap(actual); {
	case other != arm:
		c.at.field(t.Tag)
		c.report(expected.Get(t.Tag), actual.Get(t.Tag), false)
		c.at.back()
	case arm.Type.Kind == KindStruct:
		c.compare(arm.Type, want, have)
	default:
		c.at.field(armContent)
		c.compare(arm.Type, want, have)
		c.at.back()
	}
}

func (c *comparer) compareMaps(t *Type, expected, actual Value) {
	expected, actual = t.withPlainKeys(expected), t.withPlainKeys(actual)
	wanted, got := memberFinder{object: expected}, memberFinder{object: actual}
	for i, m := range expected.Members() {
		c.at.entry(m.Key)
		c.compare(t.elemOrAnything(), m.Value, got.find(m.Key, i))
		c.at.back()
	}
	for i, m := range actual.Members() {
		if !wanted.find(m.Key, i).Exists() {
			c.at.entry(m.Key)
			c.report(Value{}, m.Value, false)
			c.at.back()
		}
	}
}

// withPlainKeys respells keys that have several spellings, and keeps the last of a repeated key.
func (t *Type) withPlainKeys(entries Value) Value {
	respell := t.Key != nil && (t.Key.Kind.IsFloat() || t.Key.Kind == KindTime)
	if !respell && !hasRepeatedKey(entries.Members()) {
		return entries
	}
	var members []Member
	indexes := map[string]int{}
	for _, m := range entries.Members() {
		if respell {
			m.Key = t.Key.Identity(t.Key.KeyValue(m.Key))
		}
		if i, repeated := indexes[m.Key]; repeated {
			members[i] = m
		} else {
			indexes[m.Key], members = len(members), append(members, m)
		}
	}
	return Object(members...)
}

func hasRepeatedKey(members []Member) bool {
	const worthIndexing = 16
	var seen map[string]bool
	if len(members) > worthIndexing {
		seen = make(map[string]bool, len(members))
	}
	for i, m := range members {
		if seen[m.Key] || seen == nil && slices.ContainsFunc(members[:i], func(other Member) bool { return other.Key == m.Key }) {
			return true
		}
		if seen != nil {
			seen[m.Key] = true
		}
	}
	return false
}
