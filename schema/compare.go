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
	// Undeclared marks a place in a member or an arm that the schema does not name.
	// With no Expected value, only the actual value has it.
	Undeclared bool
	// Size counts the values that differ here, or the items that a list lacks.
	Size int
	// Alike holds the later differences that this one stands for.
	Alike []Difference
}

// Compare returns the first difference for each pattern and key. It compares meanings:
// volatile fields, the order of keys and of sets, and the spelling of numbers are free.
// A nil schema names nothing, so every difference is undeclared.
func (s *Schema) Compare(expected, actual Value) []Difference {
	if expected.Equal(actual) {
		return nil
	}
	c := &comparer{}
	if s == nil {
		c.compareUndeclared(expected, actual)
	} else {
		c.compare(s.Root, expected, actual)
	}
	return c.found
}

type comparer struct {
	at       trail
	field    *Field
	found    []Difference
	reported map[string]int // the index in found, by keyed place
	// undeclared means that the value in hand lies outside the schema.
	undeclared bool

	// rules are those that judge a value, and adding those that may give one to an entry that was not saved.
	rules, adding []tidyRule
	scope         *rewriter // what the rules' formulas see
}

func (c *comparer) report(expected, actual Value) {
	d := Difference{Pattern: c.at.pattern(), At: c.at.keyed(), Expected: expected, Actual: actual, Field: c.field, Undeclared: c.undeclared, Size: 1}
	if expected.Kind() == ListValue && actual.Kind() == ListValue {
		d.Size = max(0, expected.length()-actual.length())
	}
	if i, isRepeat := c.reported[d.Pattern+d.At]; isRepeat {
		c.found[i].Alike = append(c.found[i].Alike, d)
		return
	}
	if c.reported == nil {
		c.reported = map[string]int{}
	}
	d.Path = c.at.pointer()
	c.reported[d.Pattern+d.At] = len(c.found)
	c.found = append(c.found, d)
}

// schemaless is the type of what the schema does not name. Its members show by name in a pattern.
var schemaless = func() *Type {
	t := &Type{Kind: KindStruct}
	t.Elem = t
	return t
}()

func (c *comparer) compareUndeclared(expected, actual Value) {
	if expected.has(reportedGone) && !actual.Exists() {
		return
	}
	const mostFields = 64 // more keys than this are data
	t := schemaless
	if len(expected.Members()) > mostFields {
		t = anything
	}
	field, undeclared := c.field, c.undeclared
	c.field, c.undeclared = nil, true
	c.compare(t, expected, actual)
	c.field, c.undeclared = field, undeclared
}

func (c *comparer) compare(t *Type, expected, actual Value) {
	switch {
	case expected.Kind() == UnknownValue || (c.rules != nil && c.judgedByRule(t, expected, actual)):
	case t.Kind == KindOptional:
		c.compare(t.Elem, expected, actual)
	case t.Kind.isSequence() && expected.Equal(Object()) && actual.Equal(List()):
		// Lua and PHP write an empty list so.
	case expected.Kind() != actual.Kind() || !expected.IsContainer():
		if !t.sameLeaf(expected, actual) {
			c.report(expected, actual)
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
		return x == y || (single && float32(x) == float32(y))
	}
	tolerance, floor := 1e-12, math.SmallestNonzeroFloat64
	if single {
		tolerance, floor = 1e-6, math.SmallestNonzeroFloat32
	}
	return math.Abs(x-y) <= max(tolerance*math.Abs(x), 16*floor)
}

func (c *comparer) compareStructs(t *Type, expected, actual Value) {
	outer := c.field
	wanted, got := memberFinder{object: expected}, memberFinder{object: actual}
	for i, f := range t.Fields {
		want, have := firstThatExists(wanted.find(f.Name, i), f.Absent), got.find(f.Name, i)
		// A field that follows from others is checked against them, as a breach.
		if f.Volatile || f.Is != "" || !want.Exists() || (c.rules == nil && !want.IsContainer() && want.Equal(have)) {
			continue
		}
		c.field = f
		if c.scope != nil {
			c.scope.self = located{t, expected}
		}
		c.at.field(f.Name)
		c.compare(f.Type, want, firstThatExists(have, f.Absent))
		c.at.back()
	}
	c.field = outer
	for _, m := range unnamedMembers(t, expected) {
		c.at.field(m.Key)
		c.compareUndeclared(expected.Get(m.Key), memberCalled(expected, actual, m.Key))
		c.at.back()
	}
	for _, m := range unnamedMembers(t, actual) {
		if !expected.Get(m.Key).Exists() {
			c.at.field(m.Key)
			c.compareUndeclared(Value{}, m.Value)
			c.at.back()
		}
	}
}

func (c *comparer) compareUnions(t *Type, expected, actual Value) {
	arm, want := t.Unwrap(expected)
	if arm == nil {
		c.at.tagged(t, expected)
		c.compareUndeclared(expected, actual)
		return
	}
	c.at.arm(t, arm)
	switch other, have := t.Unwrap(actual); {
	case other != arm:
		c.at.field(t.Tag)
		c.report(expected.Get(t.Tag), actual.Get(t.Tag))
		c.at.back()
	case arm.Type.Kind == KindStruct:
		c.compare(arm.Type, want, have)
	default:
		c.at.field(armContent)
		c.compare(arm.Type, want, have)
		c.at.back()
		c.compareStructs(&Type{Fields: []*Field{{Name: t.Tag, Volatile: true}, {Name: armContent, Volatile: true}}}, expected, actual)
	}
}

func (c *comparer) compareMaps(t *Type, expected, actual Value) {
	expected, actual = withPlainKeys(t, expected), withPlainKeys(t, actual)
	wanted, got := memberFinder{object: expected}, memberFinder{object: actual}
	for i, m := range expected.Members() {
		c.at.entry(m.Key)
		c.compare(t.elemOrAnything(), m.Value, got.find(m.Key, i))
		c.at.back()
	}
	for i, m := range actual.Members() {
		if !wanted.find(m.Key, i).Exists() {
			c.at.entry(m.Key)
			c.compareAdded(t.elemOrAnything(), m.Value)
			c.at.back()
		}
	}
}

// withPlainKeys respells keys that have several spellings, and keeps the last of a repeated key.
func withPlainKeys(t *Type, entries Value) Value {
	respell := t.Key != nil && (t.Key.Kind.IsFloat() || t.Key.Kind == KindTime)
	if !respell && !hasRepeatedKey(entries.Members()) {
		return entries
	}
	members := slices.Clone(entries.Members())
	for i := 0; respell && i < len(members); i++ {
		members[i].Key = t.Key.Identity(t.Key.KeyValue(members[i].Key))
	}
	return mergeMembers(members, func(_, later Value) Value { return later })
}

func hasRepeatedKey(members []Member) bool {
	seen := make(map[string]bool, len(members))
	for _, m := range members {
		seen[m.Key] = true
	}
	return len(seen) < len(members)
}
