package loadrules

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

func enumOf(values []schema.Value) *schema.Type {
	t := &schema.Type{Kind: schema.KindEnum, Open: true}
	for _, v := range values {
		if t.Choice(v.Text()) == nil {
			t.Choices = append(t.Choices, schema.Choice{Name: v.Text(), Number: int64(len(t.Choices))})
		}
	}
	return t
}

// sampled returns a copy of a layout's type that generates only the values seen. Single makes a vector's floats 32 bits wide.
func sampled(layout *schema.Type, values []schema.Value, single bool) *schema.Type {
	t := &schema.Type{Kind: layout.Kind}
	switch layout.Kind {
	case schema.KindAny, schema.KindBool:
	case schema.KindStruct:
		for _, f := range layout.Fields {
			members := make([]schema.Value, len(values))
			for i, v := range values {
				members[i] = v.Get(f.Name)
			}
			t.Fields = append(t.Fields, &schema.Field{Name: f.Name, Type: sampled(f.Type, members, single)})
		}
	case schema.KindList:
		var items []schema.Value
		for _, v := range values {
			items = append(items, v.Items()...)
		}
		t.Elem = sampled(layout.Elem, items, single)
	default:
		if slices.ContainsFunc(values, func(v schema.Value) bool { return v.Kind() != values[0].Kind() || v.Kind() == schema.ObjectValue }) {
			return anything()
		}
		if single && t.Kind.IsFloat() && !slices.ContainsFunc(values, needsDouble) {
			t.Kind = schema.KindFloat32
		}
		t.NonFinite, t.Seen = slices.ContainsFunc(values, isNonFinite), examples(values)
	}
	return t
}

func needsDouble(v schema.Value) bool {
	f, _ := v.Float()
	return float64(float32(f)) != f && !math.IsNaN(f)
}

func isNonFinite(v schema.Value) bool {
	f, _ := v.Float()
	return math.IsNaN(f) || math.IsInf(f, 0)
}

// examples picks a few values, with the extremes among them. If all are too long to show, one empty text keeps them from being varied.
func examples(values []schema.Value) []schema.Value {
	const most, longest = 5, 120
	fit := slices.DeleteFunc(slices.Clone(values), func(v schema.Value) bool { return len(v.Text()) > longest || isNonFinite(v) })
	if len(fit) == 0 && len(values) > 0 && values[0].Kind() == schema.StringValue {
		return []schema.Value{schema.String("")}
	}
	slices.SortFunc(fit, func(a, b schema.Value) int {
		x, _ := a.Float()
		y, _ := b.Float()
		return cmp.Or(cmp.Compare(x, y), strings.Compare(a.Text(), b.Text()))
	})
	fit = slices.CompactFunc(fit, schema.Value.Equal)
	if len(fit) <= most {
		return fit
	}
	picked := make([]schema.Value, most)
	for i := range picked {
		picked[i] = fit[i*(len(fit)-1)/(most-1)]
	}
	return picked
}
