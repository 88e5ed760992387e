package gotypes

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// native returns v as a Go program would keep it in an "any".
func native(v schema.Value, floatsOnly bool) any {
	switch v.Kind() {
	case schema.BoolValue:
		return v.Bool()
	case schema.StringValue:
		return v.Text()
	case schema.IntValue, schema.FloatValue:
		f, _ := v.Float()
		if v.Kind() == schema.FloatValue || (floatsOnly && schema.Float(f).Equal(v)) {
			return f
		}
		if n, ok := v.Int(); ok {
			return int(n)
		}
		n, _ := v.Uint()
		return n
	case schema.ListValue:
		items := make([]any, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = native(item, floatsOnly)
		}
		return items
	case schema.ObjectValue:
		object := map[string]any{}
		for _, m := range v.Members() {
			object[m.Key] = native(m.Value, floatsOnly)
		}
		return object
	default:
		return nil
	}
}

// readAny reads a value whose type no schema describes.
func readAny(src reflect.Value, w *walk) schema.Value {
	switch src.Kind() {
	case reflect.Interface:
		return readAny(src.Elem(), w)
	case reflect.Pointer, reflect.Map:
		if src.IsNil() || !w.enter(src) {
			return schema.Null()
		}
		defer w.leave(src)
		if src.Kind() == reflect.Pointer {
			return readAny(src.Elem(), w)
		}
		return readAnyMembers(src, w)
	case reflect.Struct:
		return readAnyMembers(src, w)
	case reflect.Slice, reflect.Array:
		return (&codec{fromGo: readAny}).readAll(src, w)
	case reflect.String:
		if src.Type() == reflect.TypeFor[json.Number]() {
			return numberValue(json.Number(src.String()))
		}
	default:
	}
	return readScalar(src)
}

func readAnyMembers(src reflect.Value, w *walk) schema.Value {
	var members []schema.Member
	if src.Kind() == reflect.Map {
		for key, elem := range src.Seq2() {
			members = append(members, schema.Member{Key: readAny(key, w).Key(), Value: readAny(elem, w)})
		}
		slices.SortFunc(members, byKey)
		return schema.Object(members...)
	}
	for f, part := range src.Fields() {
		if f.IsExported() {
			members = append(members, schema.Member{Key: f.Name, Value: readAny(part, w)})
		}
	}
	return schema.Object(members...)
}
