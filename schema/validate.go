package schema

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
	"unicode/utf8"
)

// Validate returns an error unless the game could have written v: every value
// fits its type, ids are unique, references resolve and dependencies hold. Members that the schema
// does not name are allowed.
func (s *Schema) Validate(v Value) error {
	c := &validator{ids: map[identity]bool{}}
	if err := c.check(s.Root, v); err != nil {
		return err
	}
	for _, ref := range c.refs {
		if !c.ids[ref] {
			// Only now is it worth spelling out where the reference is.
			return (&validator{dangling: ref}).check(s.Root, v)
		}
	}
	if breaches := s.Breaches(v); len(breaches) > 0 {
		return fmt.Errorf("%s: %s must be %s", breaches[0].Path, breaches[0].Actual.Brief(), breaches[0].Promise)
	}
	return nil
}

// validate checks a part of a save, whose references may point outside it.
func (t *Type) validate(v Value) error { return (&validator{}).check(t, v) }

type identity struct {
	field *Field
	id    string
}

type validator struct {
	at       trail
	ids      map[identity]bool
	refs     []identity
	dangling identity
}

func (c *validator) errorf(format string, args ...any) error {
	if len(c.at) == 0 {
		return fmt.Errorf(format, args...)
	}
	return fmt.Errorf("%s: %s", c.at.pointer(), fmt.Sprintf(format, args...))
}

func (c *validator) check(t *Type, v Value) error {
	if v.Kind() == UnknownValue || t.plainlyAdmits(v) {
		return nil
	}
	if err := t.admits(v); err != nil {
		return c.errorf("%v", err)
	}
	switch t.Kind {
	case KindOptional:
		if v.Kind() != NullValue {
			return c.check(t.Elem, v)
		}
	case KindRef:
		if v.Equal(t.None) {
			return nil
		}
		id := t.Elem.IDField()
		ref := identity{id, id.Type.Identity(v)}
		c.refs = append(c.refs, ref)
		if ref == c.dangling {
			return c.errorf("nothing has the %s %s", id.Name, v.Brief())
		}
		return c.check(id.Type, v)
	case KindStruct:
		return c.checkStruct(t, v)
	case KindUnion:
		if arm, content := t.Unwrap(v); arm != nil {
			return c.check(arm.Type, content)
		}
	case KindMap:
		return c.checkMap(t, v)
	case KindList, KindSet, KindSlots:
		return c.checkItems(t, v)
	}
	return nil
}

func (c *validator) checkStruct(t *Type, v Value) error {
	members := memberFinder{object: v}
	for i, f := range t.Fields {
		member := members.find(f.Name, i)
		if !member.Exists() && f.Omittable {
			member = f.Absent
			if !f.ID || !member.Exists() {
				continue
			}
		}
		if !f.ID && f.Type.plainlyAdmits(member) {
			continue
		}
		c.at.field(f.Name)
		if err := c.check(f.Type, member); err != nil {
			return err
		}
		if f.ID && c.ids != nil {
			id := identity{f, f.Type.Identity(member)}
			if c.ids[id] {
				return c.errorf("the id %s is used twice", member.Brief())
			}
			c.ids[id] = true
		}
		c.at.back()
	}
	return nil
}

func (c *validator) checkMap(t *Type, v Value) error {
	for _, m := range v.Members() {
		if t.Key.plainlyAdmits(String(m.Key)) && t.Elem.plainlyAdmits(m.Value) {
			continue
		}
		c.at.entry(m.Key)
		if err := c.check(t.Key, t.Key.KeyValue(m.Key)); err != nil {
			return err
		}
		if err := c.check(t.Elem, m.Value); err != nil {
			return err
		}
		c.at.back()
	}
	return nil
}

func (c *validator) checkItems(t *Type, v Value) error {
	seen := map[string]bool{}
	for i, item := range v.Items() {
		c.at.itemOf(nil, i, item)
		if err := c.check(t.Elem, item); err != nil {
			return err
		}
		if key, keyed := t.KeyOf(item); keyed && !item.hasUnknown() {
			if seen[key] {
				return c.errorf("an earlier item is the same, or has the same key")
			}
			seen[key] = true
		}
		c.at.back()
	}
	for _, name := range t.Always {
		if !slices.ContainsFunc(v.Items(), func(item Value) bool { return t.Elem.ChoiceOf(item) == t.Elem.Choice(name) }) {
			return c.errorf("no item is a %q", name)
		}
	}
	return nil
}

// plainlyAdmits is a quick test that most leaves pass. False means only that [Type.admits] must say.
func (t *Type) plainlyAdmits(v Value) bool {
	if t.Const.Exists() || len(t.Values) > 0 {
		return false
	}
	switch v.Kind() {
	case BoolValue:
		return t.Kind == KindBool
	case StringValue:
		return t.Kind == KindString && t.Length == nil
	case IntValue:
		low, high := t.Kind.integerRange()
		n := int64(v.bits)
		return high > 0 && !v.has(aboveInt64) && low <= n && (n < 0 || v.bits <= high) && !t.Min.Exists() && !t.Max.Exists()
	case FloatValue:
		size := math.Abs(math.Float64frombits(v.bits))
		return ((t.Kind == KindFloat64 && size <= math.MaxFloat64) || (t.Kind == KindFloat32 && size <= math.MaxFloat32)) && !t.Min.Exists() && !t.Max.Exists()
	default:
		return false
	}
}

// admits checks v itself, and not what it contains.
func (t *Type) admits(v Value) error {
	same := func(allowed Value) bool { return t.same(allowed, v) }
	switch {
	case !v.Exists():
		return errors.New("missing")
	case !t.hasShape(v):
		return fmt.Errorf("%s is not a valid %s", v.Brief(), t)
	case t.Const.Exists() && !same(t.Const):
		return fmt.Errorf("%s is not the constant %s", v.Brief(), t.Const.Brief())
	case len(t.Values) > 0 && !slices.ContainsFunc(t.Values, same):
		return fmt.Errorf("%s is not among %s", v.Brief(), List(t.Values...).Brief())
	case t.Kind.isNumber() && !t.inRange(v):
		low, high := t.Bounds()
		return fmt.Errorf("%s is outside %s to %s", v.Brief(), low, high)
	case t.Kind == KindSlots && v.length() != len(t.SlotNames):
		return fmt.Errorf("%d slots in place of %d", v.length(), len(t.SlotNames))
	case t.Length != nil && (t.lengthOf(v) < t.Length.Min || t.lengthOf(v) > t.Length.Max):
		return fmt.Errorf("the length %d is outside %d to %d", t.lengthOf(v), t.Length.Min, t.Length.Max)
	}
	return nil
}

func (t *Type) hasShape(v Value) bool {
	switch t.Kind {
	case KindAny, KindOptional, KindRef:
		return true
	case KindBool:
		return v.Kind() == BoolValue
	case KindFloat32, KindFloat64:
		return v.isNumber()
	case KindString:
		return v.Kind() == StringValue
	case KindBytes:
		_, isBytes := v.Bytes()
		return isBytes
	case KindTime:
		_, err := time.Parse(time.RFC3339Nano, v.Text())
		return err == nil
	case KindList, KindSet, KindSlots:
		return v.Kind() == ListValue
	case KindMap, KindStruct:
		return v.Kind() == ObjectValue
	case KindEnum:
		return t.ChoiceOf(v) != nil || (t.Open && (v.Kind() == StringValue || (t.Numbered && v.isNumber())))
	case KindUnion:
		return t.ChoiceOf(v) != nil || (t.Open && v.Kind() == ObjectValue)
	}
	_, whole := wholeNumber(v)
	return whole
}

func (t *Type) inRange(v Value) bool {
	if !v.isFinite() {
		return t.NonFinite
	}
	low, high := t.Bounds()
	if t.Kind == KindFloat32 {
		f, l, h := asFloat32(v), asFloat32(low), asFloat32(high)
		return !math.IsInf(float64(f), 0) && l <= f && f <= h
	}
	return compareNumbers(low, v) <= 0 && compareNumbers(v, high) <= 0
}

func asFloat32(v Value) float32 {
	f, _ := v.Float()
	return float32(f)
}

func (t *Type) lengthOf(v Value) int {
	switch t.Kind {
	case KindString:
		return utf8.RuneCountInString(v.Text())
	case KindBytes:
		data, _ := v.Bytes()
		return len(data)
	}
	return v.length()
}
