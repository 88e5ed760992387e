package gotypes

import (
	"encoding/json"
	"reflect"
	"slices"
	"time"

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

// Snapshot reads any value as it is now, unexported fields too. Nil and empty are the same in it, and locks are left out.
func Snapshot(value any) schema.Value {
	if value == nil {
		return schema.Value{}
	}
	return snapshot(reflect.ValueOf(value))
}

func snapshot(src reflect.Value) schema.Value { return readAny(src, &walk{isSnapshot: true}) }

// readAny reads a value whose type no schema describes.
func readAny(src reflect.Value, w *walk) schema.Value {
	switch src.Kind() {
	case reflect.Interface:
		return readAny(src.Elem(), w)
	case reflect.Pointer:
		if src.IsNil() || !w.enter(src) {
			return schema.Null()
		}
		defer w.leave(src)
		return readAny(src.Elem(), w)
	case reflect.Map:
		return readAnyMap(src, w)
	case reflect.Struct:
		return readAnyStruct(src, w)
	case reflect.Slice, reflect.Array:
		return (&codec{fromGo: readAny}).readAll(src, w)
	case reflect.String:
		if src.Type() == reflect.TypeFor[json.Number]() && !w.isSnapshot {
			return numberValue(json.Number(src.String()))
		}
	default:
	}
	return readScalar(src)
}

func readAnyMap(src reflect.Value, w *walk) schema.Value {
	if src.Len() == 0 && w.isSnapshot {
		return schema.Object()
	}
	if src.IsNil() || !w.enter(src) {
		return schema.Null()
	}
	defer w.leave(src)
	members := make([]schema.Member, 0, src.Len())
	for key, elem := range src.Seq2() {
		members = append(members, schema.Member{Key: readAny(key, w).Key(), Value: readAny(elem, w)})
	}
	slices.SortFunc(members, byKey)
	return schema.Object(members...)
}

func readAnyStruct(src reflect.Value, w *walk) schema.Value {
	if src.Type() == timeType && w.isSnapshot {
		instant, _ := reflect.TypeAssert[time.Time](src)
		return schema.String(instant.UTC().Format(time.RFC3339Nano))
	}
	src = addressable(src)
	members := make([]schema.Member, 0, src.NumField())
	for i := range src.NumField() {
		f := src.Type().Field(i)
		isRead := f.IsExported()
		if w.isSnapshot {
			isRead = f.Name != "_" && f.Type.PkgPath() != "sync"
		}
		if isRead {
			members = append(members, schema.Member{Key: f.Name, Value: readAny(fieldOf(src, i), w)})
		}
	}
	return schema.Object(members...)
}
