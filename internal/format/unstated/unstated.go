// Package unstated settles what a text file does not state: whether a missing value is null, and which of two shapes a value has.
package unstated

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// WithoutNulls leaves out the fields that are null by being absent, in a format that has no null.
func WithoutNulls(v schema.Value, root *schema.Type) schema.Value {
	return format.Rebuilt(v, root, func(part schema.Value, t *schema.Type) schema.Value {
		for _, field := range t.Fields {
			if isNullIfAbsent(field) && part.Get(field.Name).Kind() == schema.NullValue {
				part = part.With(field.Name, schema.Value{})
			}
		}
		return part
	})
}

// WithNulls is the reverse of [WithoutNulls].
func WithNulls(v schema.Value, root *schema.Type) schema.Value {
	return format.Rebuilt(v, root, func(part schema.Value, t *schema.Type) schema.Value {
		for _, field := range t.Fields {
			if isNullIfAbsent(field) && part.Kind() == schema.ObjectValue && !part.Get(field.Name).Exists() {
				part = part.With(field.Name, schema.Null())
			}
		}
		return part
	})
}

func isNullIfAbsent(f *schema.Field) bool { return f.Type.Kind == schema.KindOptional && !f.Omittable }

// ByPlace returns the saves after settle has changed the values that they hold at each place, from the outside in.
// Settle reports whether to go on inside them. The items of a list share a place, as do members with integer keys.
func ByPlace(saves []schema.Value, settle func(values []schema.Value) bool) []schema.Value {
	values := slices.Clone(saves)
	if !settle(values) {
		return values
	}
	const itemPlace = "[]"
	places := map[string][]*schema.Value{}
	for i, v := range values {
		items, members := slices.Clone(v.Items()), slices.Clone(v.Members())
		for j := range items {
			places[itemPlace] = append(places[itemPlace], &items[j])
		}
		for j, m := range members {
			name := "." + m.Key
			if _, err := strconv.Atoi(m.Key); err == nil {
				name = itemPlace
			}
			places[name] = append(places[name], &members[j].Value)
		}
		switch v.Kind() {
		case schema.ListValue:
			values[i] = schema.List(items...).WithStyle(v.Style())
		case schema.ObjectValue:
			values[i] = schema.Object(members...).WithStyle(v.Style())
		}
	}
	for _, slots := range places {
		inside := make([]schema.Value, len(slots))
		for i, slot := range slots {
			inside[i] = *slot
		}
		for i, settled := range ByPlace(inside, settle) {
			*slots[i] = settled
		}
	}
	return values
}

// An exponent needs its sign or a point before it, as 12e45 is more likely an id, and so is 007.
var decimal = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][+-]?\d+)?|[eE][+-]\d+)?$`)

// Number reads text that has no quotes as a number, unless it could be an id or is too large for its kind.
func Number(text string) (_ schema.Value, isNumber bool) {
	if !decimal.MatchString(text) {
		return schema.Value{}, false
	}
	number, _ := schema.Number(text)
	f, _ := number.Float()
	isTooLong := number.Kind() == schema.FloatValue && !strings.ContainsAny(text, ".eE")
	return number, !isTooLong && !math.IsInf(f, 0)
}
