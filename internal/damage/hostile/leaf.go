package hostile

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	strangeKey  = format.UnknownKey
	strangeName = "compatcheck-unknown"
)

// infinity is spelt as JSON allows, so that it gets past a strict parser.
var infinity = number("1e999")

func number(literal string) schema.Value {
	v, _ := schema.Number(literal)
	return v
}

func (s *site) leafChanges() []change {
	switch kind := s.value.Kind(); {
	case s.is(schema.KindAny, schema.KindRef):
		return nil
	case s.is(schema.KindEnum):
		return unknownChoices(s.typ)
	case (s.typ != nil && s.typ.Kind.IsFloat()) || (s.typ == nil && kind == schema.FloatValue):
		return s.floatChanges()
	case kind == schema.IntValue && s.typ == nil:
		return []change{
			to("below-range", schema.Int(-1)), to("largest", schema.Int(math.MaxInt32)),
			to("above-range", number("18446744073709551616")), to("infinite", infinity),
		}
	case kind == schema.IntValue:
		return s.integerChanges()
	case kind == schema.StringValue:
		return s.textChanges()
	}
	return nil
}

func unknownChoices(t *schema.Type) []change {
	if !t.Numbered {
		return []change{to("unknown-name", schema.String(strangeName))}
	}
	var low, high int64
	for _, c := range t.Choices {
		low, high = min(low, c.Number), max(high, c.Number)
	}
	return []change{to("below-range", plus(schema.Int(low), -1)), to("above-range", plus(schema.Int(high), 1)), to("largest", schema.Int(math.MaxInt32))}
}

// plus adds to an integer, past 64 bits if need be.
func plus(v schema.Value, step int64) schema.Value {
	n, ok := new(big.Int).SetString(v.String(), 10)
	if !ok {
		f, _ := v.Float()
		return schema.Float(f + float64(step))
	}
	return number(n.Add(n, big.NewInt(step)).String())
}

// bounds are those of what the game writes, which for a list of values are its ends.
func bounds(t *schema.Type) (low, high schema.Value) {
	if t.Const.Exists() {
		return t.Const, t.Const
	}
	if len(t.Values) == 0 {
		return t.Bounds()
	}
	byValue := func(a, b schema.Value) int {
		x, _ := a.Float()
		y, _ := b.Float()
		return big.NewFloat(x).Cmp(big.NewFloat(y))
	}
	return slices.MinFunc(t.Values, byValue), slices.MaxFunc(t.Values, byValue)
}

func (s *site) integerChanges() []change {
	low, high := bounds(s.typ)
	smallest, largest := (&schema.Type{Kind: s.typ.Kind}).Bounds()
	changes := []change{to("below-range", plus(low, -1)), to("above-range", plus(high, 1)), to("infinite", infinity)}
	dependent := s.isMember && s.field != nil && s.field.AtLeast+s.field.AtMost+s.field.Is+s.field.Check != ""
	if dependent || !high.Equal(largest) {
		// A count of two thousand million is allocated, where one of 2^63 is refused by the allocator.
		if n, _ := high.Float(); n < math.MaxInt32 && strings.HasSuffix(string(s.typ.Kind), "64") {
			largest = schema.Int(math.MaxInt32)
		}
		changes = append(changes, to("largest", largest))
	}
	least, _ := low.Float()
	if (dependent || least > 0) && !smallest.Equal(schema.Int(0)) {
		changes = append(changes, to("negative", schema.Int(-1)))
	}
	if least > 1 {
		changes = append(changes, to("zero", schema.Int(0)))
	}
	return changes
}

func (s *site) floatChanges() []change {
	changes := []change{to("infinite", infinity), to("not-a-number", schema.Float(math.NaN()))}
	if s.typ == nil {
		return changes
	}
	beyond := func(bound schema.Value, sign float64) schema.Value {
		f, _ := bound.Float()
		return schema.Float(f + sign*max(1, math.Abs(f)))
	}
	low, high := s.typ.Bounds()
	if s.typ.Min.Exists() {
		changes = append(changes, to("below-range", beyond(low, -1)))
	}
	if s.typ.Max.Exists() || s.is(schema.KindFloat32) {
		changes = append(changes, to("above-range", beyond(high, 1)))
	}
	return changes
}

func (s *site) textChanges() []change {
	const longestLimit = 1 << 20
	switch {
	case s.is(schema.KindBytes):
		return []change{to("not-base64", schema.String("*")), to("emptied", schema.String(""))}
	case s.is(schema.KindTime):
		return []change{to("not-a-time", schema.String("9999-99-99T99:99:99Z")), to("emptied", schema.String(""))}
	}
	changes := []change{
		{name: "invalid-utf8", words: "text that is not UTF-8", part: schema.String("a\xff\xc3")},
		to("lone-surrogate", schema.String("a\xed\xa0\x80")),
	}
	t, unknown := s.typ, to("unknown-name", schema.String(strangeName))
	switch {
	case t != nil && t.Const.Exists():
		return []change{unknown}
	case t == nil || len(t.Values)+len(t.Seen) > 0 || t.Content != "":
		return append(changes, unknown, to("emptied", schema.String("")))
	}
	if t.Length != nil && t.Length.Min > 0 {
		changes = append(changes, to("emptied", schema.String("")))
	}
	if t.Length != nil && t.Length.Max < longestLimit {
		n := t.Length.Max + 1
		changes = append(changes, change{name: "too-long", words: fmt.Sprintf("%d characters", n), part: schema.String(strings.Repeat("a", n))})
	}
	return changes
}

func (s *site) referenceChanges() []change {
	if !s.is(schema.KindRef) {
		return nil
	}
	changes := s.danglingChanges()
	holder := s.enclosing(s.typ.Elem)
	if holder == nil {
		return changes
	}
	id := s.typ.Elem.IDField().Name
	changes = append(changes, change{name: "self-reference", words: "a reference to its own holder", part: holder.value.Get(id)})
	if siblings := holder.parent; siblings != nil && !holder.isMember {
		if ring, ok := inRing(siblings.value, holder.value, strings.TrimPrefix(s.pointer, holder.pointer), id); ok {
			changes = append(changes, change{name: "reference-cycle", words: "a cycle of references", part: ring, at: siblings})
		}
	}
	return changes
}

// danglingChanges use ids at the edge of their type, as those of a small save are low.
func (s *site) danglingChanges() []change {
	if s.value.Kind() == schema.StringValue {
		return []change{{name: "dangling", words: "a reference to nothing", part: schema.String(strangeName)}}
	}
	_, largest := (&schema.Type{Kind: s.typ.Elem.IDField().Type.Kind}).Bounds()
	return []change{{name: "dangling", words: "a reference to nothing", part: plus(largest, -2)}, to("negative", schema.Int(-2))}
}

// inRing has the holder, and the first other item of its container that has an id, refer to each other at a pointer.
func inRing(container, holder schema.Value, pointer, id string) (schema.Value, bool) {
	var own, other string
	note := func(key string, item schema.Value) {
		switch itsID := item.Get(id); {
		case itsID.Equal(holder.Get(id)):
			own = schema.Join("", key)
		case itsID.Exists() && other == "":
			other = schema.Join("", key)
		}
	}
	for i, item := range container.Items() {
		note(strconv.Itoa(i), item)
	}
	for _, m := range container.Members() {
		note(m.Key, m.Value)
	}
	if own == "" || other == "" {
		return container, false
	}
	// The other item may be another arm, or have an empty list there, so a copy of the holder takes its place.
	otherID := container.At(other).Get(id)
	return container.WithAt(own+pointer, otherID).WithAt(other, holder.WithAt(pointer, holder.Get(id)).With(id, otherID)), true
}
