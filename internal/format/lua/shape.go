package lua

import (
	"errors"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/unstated"
	"github.com/compatcheck/compatcheck/schema"
)

// isSequence reports whether an object's keys are 1, 2, 3 and so on.
func isSequence(v schema.Value) bool {
	for i, m := range v.Members() {
		if m.Key != itemKey(i) {
			return false
		}
	}
	return len(v.Members()) > 0
}

func asList(object schema.Value) schema.Value {
	items := make([]schema.Value, object.Len())
	for i, m := range object.Members() {
		items[i] = m.Value
	}
	return schema.List(items...).WithStyle(object.Style())
}

func asObject(list schema.Value) schema.Value {
	members := make([]schema.Member, list.Len())
	for i, item := range list.Items() {
		members[i] = schema.Member{Key: itemKey(i), Value: item}
	}
	return schema.Object(members...).WithStyle(list.Style())
}

func isList(v schema.Value) bool        { return v.Kind() == schema.ListValue }
func hasMembers(v schema.Value) bool    { return len(v.Members()) > 0 }
func isEmptyObject(v schema.Value) bool { return v.Kind() == schema.ObjectValue && v.Len() == 0 }

// conform makes a table the list or the object that its type says.
func conform(v schema.Value, t *schema.Type) schema.Value {
	switch t.Kind {
	case schema.KindList, schema.KindSet, schema.KindSlots:
		if isEmptyObject(v) {
			return asList(v)
		}
	case schema.KindStruct, schema.KindMap, schema.KindUnion:
		if isList(v) {
			return asObject(v)
		}
	}
	return v
}

// unify makes the tables at a place all objects if one has keys of its own, and else all lists if one has items.
func unify(saves []schema.Value) []schema.Value {
	return unstated.ByPlace(saves, func(values []schema.Value) bool {
		if slices.ContainsFunc(values, func(v schema.Value) bool { return !v.IsContainer() }) {
			return false // the place will have no type to read such a shape by
		}
		shape := &schema.Type{Kind: schema.KindAny}
		if slices.ContainsFunc(values, hasMembers) {
			shape.Kind = schema.KindMap
		} else if slices.ContainsFunc(values, isList) {
			shape.Kind = schema.KindList
		}
		for i, v := range values {
			values[i] = conform(v, shape)
		}
		return true
	})
}

// checkUntyped refuses a value that would be read back in another shape, for want of a type that says which.
func checkUntyped(v schema.Value, root *schema.Type) (err error) {
	format.Rebuilt(v, root, func(part schema.Value, t *schema.Type) schema.Value {
		if t.Kind == schema.KindAny && changesShape(part) {
			err = errors.New("with no type, an empty table is read as an object and one with the keys 1 to n as a list")
		}
		return part
	})
	return err
}

func changesShape(v schema.Value) bool {
	return (isList(v) && v.Len() == 0) || isSequence(v) || slices.ContainsFunc(v.Items(), changesShape) ||
		slices.ContainsFunc(v.Members(), func(m schema.Member) bool { return changesShape(m.Value) })
}
