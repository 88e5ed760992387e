package gotypes

import (
	"reflect"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/schema"
)

// Snapshot reads any value as it is now, unexported fields too. Nil and empty are the same in it, and locks are left out.
func Snapshot(value any) schema.Value {
	if value == nil {
		return schema.Value{}
	}
	return snapshot(reflect.ValueOf(value), &walk{})
}

func snapshot(src reflect.Value, w *walk) schema.Value {
	switch src.Kind() {
	case reflect.Interface:
		return snapshot(src.Elem(), w)
	case reflect.Pointer:
		if src.IsNil() || !w.enter(src) {
			return schema.Null()
		}
		defer w.leave(src)
		return snapshot(src.Elem(), w)
	case reflect.Map:
		return snapshotMap(src, w)
	case reflect.Struct:
		return snapshotStruct(src, w)
	case reflect.Slice, reflect.Array:
		items := make([]schema.Value, src.Len())
		for i := range items {
			items[i] = snapshot(src.Index(i), w)
		}
		return schema.List(items...)
	case reflect.Invalid, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return schema.Null()
	default:
		return readScalar(src)
	}
}

func snapshotMap(src reflect.Value, w *walk) schema.Value {
	if src.Len() == 0 || !w.enter(src) {
		return schema.Object()
	}
	defer w.leave(src)
	members := make([]schema.Member, 0, src.Len())
	for key, elem := range src.Seq2() {
		name := snapshot(key, w)
		if name.Kind() != schema.StringValue {
			name = schema.String(name.String())
		}
		members = append(members, schema.Member{Key: name.Text(), Value: snapshot(elem, w)})
	}
	slices.SortFunc(members, byKey)
	return schema.Object(members...)
}

func snapshotStruct(src reflect.Value, w *walk) schema.Value {
	if src.Type() == reflect.TypeFor[time.Time]() {
		instant, _ := reflect.TypeAssert[time.Time](src)
		return schema.String(instant.UTC().Format(time.RFC3339Nano))
	}
	if !src.CanAddr() {
		copied := reflect.New(src.Type()).Elem()
		copied.Set(src)
		src = copied
	}
	members := make([]schema.Member, 0, src.NumField())
	for f, part := range src.Fields() {
		if f.Name != "_" && f.Type.PkgPath() != "sync" {
			readable := reflect.NewAt(f.Type, part.Addr().UnsafePointer()).Elem()
			members = append(members, schema.Member{Key: f.Name, Value: snapshot(readable, w)})
		}
	}
	return schema.Object(members...)
}
