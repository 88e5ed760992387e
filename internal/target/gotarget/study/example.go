package study

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/schema"
)

// An exampleMaker fills a schema with small, distinct values that any Save
// should take. Edges are for the oracles: here they would only hide the format.
type exampleMaker struct {
	samples map[string][]schema.Value
	stem    string
	count   int
	variant int
	budget  int
	ids     map[*schema.Field]int
	outer   []*schema.Type
}

func (v *View) example(variant int) schema.Value { return v.exampleWith(variant, "s") }

// exampleWith starts every text with the stem.
func (v *View) exampleWith(variant int, stem string) schema.Value {
	const budget = 2000
	m := &exampleMaker{samples: v.Samples, stem: stem, count: variant, variant: variant, budget: budget, ids: map[*schema.Field]int{}}
	return v.Schema.Settle(m.value(v.Schema.Root))
}

func pick[T any](m *exampleMaker, among []T) T { return among[m.count%len(among)] }

func (m *exampleMaker) value(t *schema.Type) schema.Value {
	m.count++
	m.budget--
	switch {
	case t.Const.Exists():
		return t.Const
	case len(m.samples[t.Name]) > 0:
		return pick(m, m.samples[t.Name])
	case len(t.Values)+len(t.Seen) > 0:
		return pick(m, slices.Concat(t.Values, t.Seen))
	case slices.Contains(m.outer, t) || m.budget < 0:
		return t.Zero()
	}
	m.outer = append(m.outer, t)
	defer func() { m.outer = m.outer[:len(m.outer)-1] }()
	switch t.Kind {
	case schema.KindOptional:
		return m.value(t.Elem)
	case schema.KindStruct:
		return m.structure(t)
	case schema.KindUnion:
		return m.arm(t, m.variant)
	case schema.KindList, schema.KindSet, schema.KindSlots, schema.KindMap:
		return m.container(t)
	case schema.KindRef:
		return identity(t.Elem.IDField().Type, 1)
	default:
		return m.leaf(t)
	}
}

func (m *exampleMaker) arm(union *schema.Type, index int) schema.Value {
	arm := &union.Choices[index%len(union.Choices)]
	return union.Wrap(arm, m.value(arm.Type))
}

func (m *exampleMaker) structure(t *schema.Type) schema.Value {
	members := make([]schema.Member, len(t.Fields))
	for i, f := range t.Fields {
		members[i] = schema.Member{Key: f.Name, Value: m.value(f.Type)}
		if f.ID {
			m.ids[f]++
			members[i].Value = identity(f.Type, m.ids[f])
		}
	}
	return schema.Object(members...)
}

func identity(t *schema.Type, n int) schema.Value {
	if t.Kind == schema.KindString {
		return schema.String("id" + strconv.Itoa(n))
	}
	return schema.Int(int64(n))
}

// container holds one item, or one of each arm, if its length is free.
func (m *exampleMaker) container(t *schema.Type) schema.Value {
	length := 1
	if t.Elem.Kind == schema.KindUnion && t.Kind == schema.KindList {
		length = len(t.Elem.Choices)
	}
	length = lengthWithin(t, length)
	if t.Kind == schema.KindSlots {
		length = len(t.SlotNames)
	}
	var items []schema.Value
	var members []schema.Member
	for i := range length {
		switch {
		case t.Kind == schema.KindMap:
			members = append(members, schema.Member{Key: m.value(t.Key).Key(), Value: m.value(t.Elem)})
		case t.Elem.Kind == schema.KindUnion && !slices.Contains(m.outer, t.Elem):
			items = append(items, m.arm(t.Elem, m.variant+i))
		default:
			items = append(items, m.value(t.Elem))
		}
	}
	if t.Kind == schema.KindMap {
		return schema.Object(members...)
	}
	return schema.List(items...)
}

func lengthWithin(t *schema.Type, length int) int {
	if t.Length == nil {
		return length
	}
	return min(max(length, t.Length.Min), t.Length.Max)
}

func (m *exampleMaker) leaf(t *schema.Type) schema.Value {
	const largest = 97
	text := m.stem + strconv.Itoa(m.count)
	length := lengthWithin(t, len(text))
	text = (text + strings.Repeat("x", length))[:length]
	switch t.Kind {
	case schema.KindBool:
		return schema.Bool(true)
	case schema.KindString, schema.KindAny:
		return schema.String(text)
	case schema.KindBytes:
		return schema.String(base64.StdEncoding.EncodeToString([]byte(text)))
	case schema.KindTime:
		return schema.String(time.Date(2001, time.February, m.count, 4, 5, 6, 0, time.UTC).Format(time.RFC3339))
	case schema.KindEnum:
		return t.Stored(new(pick(m, t.Choices)))
	}
	low, high := t.Bounds()
	number := schema.Int(int64(1 + m.count%largest))
	for _, candidate := range []schema.Value{number, high} {
		isSmall := t.Max.Exists() || candidate.Equal(number)
		if isSmall && (&schema.Schema{Root: t}).Validate(candidate) == nil {
			return candidate
		}
	}
	return low
}
