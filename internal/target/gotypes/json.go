package gotypes

import (
	"slices"
	"strconv"

	jsonformat "github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// ToJSON returns a value as encoding/json writes it: with the "string" option applied.
func ToJSON(t *schema.Type, v schema.Value) schema.Value {
	v, _ = rewrite(t, v, func(t *schema.Type, v schema.Value) (schema.Value, bool) {
		if HasWord(t, wordQuoted) {
			return schema.String(v.String()), true
		}
		return v, false
	})
	return v
}

var emptyValues = map[schema.Kind]schema.Value{
	schema.KindList: schema.List(), schema.KindSet: schema.List(), schema.KindSlots: schema.List(),
	schema.KindMap: schema.Object(), schema.KindBytes: schema.String(""),
}

// FromJSON is the reverse of [ToJSON]. It also reads the null of a nil slice or map as empty.
func FromJSON(t *schema.Type, v schema.Value) schema.Value {
	v, _ = rewrite(t, v, func(t *schema.Type, v schema.Value) (schema.Value, bool) {
		if v.Kind() == schema.NullValue && emptyValues[t.Kind].Exists() {
			return emptyValues[t.Kind], true
		}
		if HasWord(t, wordQuoted) {
			if inner, err := jsonformat.Parse([]byte(v.Text())); err == nil {
				return inner, true
			}
		}
		return v, false
	})
	return v
}

// rewrite passes each part of v through change, innermost first. It copies only what leads to a change.
func rewrite(t *schema.Type, v schema.Value, change func(*schema.Type, schema.Value) (schema.Value, bool)) (_ schema.Value, changed bool) {
	switch {
	case t.Kind == schema.KindOptional && v.Kind() != schema.NullValue:
		return rewrite(t.Elem, v, change)
	case t.Kind == schema.KindUnion:
		if arm, content := t.Unwrap(v); arm != nil && content.Exists() {
			content, _ = rewrite(arm.Type, content, change)
			return t.Wrap(arm, content), true
		}
	case v.Kind() == schema.ListValue && t.Elem != nil:
		for i, item := range v.Items() {
			if item, differs := rewrite(t.Elem, item, change); differs {
				if !changed {
					v, changed = schema.List(slices.Clone(v.Items())...), true
				}
				v.Items()[i] = item
			}
		}
	case v.Kind() == schema.ObjectValue:
		for i, m := range v.Members() {
			if member, differs := rewrite(memberType(t, m.Key, i), m.Value, change); differs {
				if !changed {
					v, changed = schema.Object(slices.Clone(v.Members())...), true
				}
				v.Members()[i].Value = member
			}
		}
	}
	v, differs := change(t, v)
	return v, changed || differs
}

var anything = &schema.Type{Kind: schema.KindAny}

func memberType(t *schema.Type, key string, likelyIndex int) *schema.Type {
	if likelyIndex < len(t.Fields) && t.Fields[likelyIndex].Name == key {
		return t.Fields[likelyIndex].Type
	}
	if f := t.Field(key); f != nil {
		return f.Type
	}
	if t.Kind == schema.KindMap {
		return t.Elem
	}
	return anything
}

// Mismatches returns the pointers of the parts of want that got does not hold.
// If lenient, got may leave out what is zero or empty.
func Mismatches(want, got schema.Value, lenient bool) []string {
	var paths []string
	var visit func(path string, want, got schema.Value, lenient bool)
	visit = func(path string, want, got schema.Value, lenient bool) {
		lenientWithin := lenient && (want.Kind() == got.Kind() || !got.Exists())
		for _, m := range want.Members() {
			visit(schema.Join(path, m.Key), m.Value, got.Get(m.Key), lenientWithin)
		}
		for i, item := range want.Items() {
			visit(schema.Join(path, strconv.Itoa(i)), item, got.At("/"+strconv.Itoa(i)), lenientWithin)
		}
		isLeaf := len(want.Members())+len(want.Items()) == 0
		excused := lenient && !got.Exists() && slices.ContainsFunc(blankValues, want.Equal)
		if isLeaf && !excused && !want.Equal(got) {
			paths = append(paths, path)
		}
	}
	visit("", want, got, lenient)
	return paths
}

var blankValues = []schema.Value{schema.Null(), schema.Int(0), schema.Bool(false), schema.String(""), schema.List(), schema.Object()}
