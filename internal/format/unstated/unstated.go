// Package unstated settles what a text file does not state: whether a missing value is null, and which of two shapes a value has.
package unstated

import (
	"slices"
	"strconv"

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
