package gotypes

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	jsonformat "github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// An int counts as 64 bits wide on every machine, so that the schema is the same on all.
var wideKinds = map[reflect.Kind]schema.Kind{
	reflect.Int: schema.KindInt64, reflect.Uint: schema.KindUint64, reflect.Uintptr: schema.KindUint64,
}

func (c *codec) asScalar() {
	kind := c.goType.Kind()
	c.typ.Kind = schema.Kind(kind.String())
	switch {
	case wideKinds[kind] != "":
		c.typ.Kind = wideKinds[kind]
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		part := &schema.Type{Kind: schema.KindFloat64}
		if kind == reflect.Complex64 {
			part.Kind = schema.KindFloat32
		}
		c.typ.Kind, c.typ.Elem, c.typ.Length, c.typ.Wire = schema.KindList, part, &schema.Range{Min: 2, Max: 2}, "complex"
	}
	c.toGo = func(v schema.Value, dst reflect.Value) error { return c.expect(setScalar(v, dst), v) }
	c.fromGo = func(src reflect.Value, _ *walk) schema.Value { return readScalar(src) }
}

func setScalar(v schema.Value, dst reflect.Value) bool {
	switch {
	case dst.CanInt():
		n, ok := v.Int()
		dst.SetInt(n)
		return ok && (!dst.OverflowInt(n) || dst.Kind() == reflect.Int)
	case dst.CanUint():
		n, ok := v.Uint()
		dst.SetUint(n)
		return ok && (!dst.OverflowUint(n) || dst.Kind() == reflect.Uint)
	case dst.CanFloat():
		f, ok := v.Float()
		dst.SetFloat(f)
		return ok
	case dst.CanComplex() && len(v.Items()) == 2:
		re, _ := v.Items()[0].Float()
		im, _ := v.Items()[1].Float()
		dst.SetComplex(complex(re, im))
		return true
	case dst.Kind() == reflect.Bool:
		dst.SetBool(v.Bool())
		return v.Kind() == schema.BoolValue
	case dst.Kind() == reflect.String:
		dst.SetString(v.Text())
		return v.Kind() == schema.StringValue
	}
	return false
}

func readScalar(src reflect.Value) schema.Value {
	switch {
	case src.CanInt():
		return schema.Int(src.Int())
	case src.CanUint():
		return schema.Uint(src.Uint())
	case src.CanFloat():
		return schema.Float(src.Float())
	case src.CanComplex():
		return schema.List(schema.Float(real(src.Complex())), schema.Float(imag(src.Complex())))
	case src.Kind() == reflect.Bool:
		return schema.Bool(src.Bool())
	case src.Kind() == reflect.String:
		return schema.String(src.String())
	}
	return schema.Null()
}

func bytesValue(data []byte) schema.Value {
	return schema.String(base64.StdEncoding.EncodeToString(data))
}

func (c *codec) asBytes() {
	c.typ.Kind = schema.KindBytes
	c.toGo = func(v schema.Value, dst reflect.Value) error {
		data, err := base64.StdEncoding.DecodeString(v.Text())
		dst.SetBytes(data)
		return c.expect(err == nil && v.Kind() == schema.StringValue, v)
	}
	c.fromGo = func(src reflect.Value, _ *walk) schema.Value { return bytesValue(src.Bytes()) }
}

func (c *codec) asTime() {
	c.typ.Kind = schema.KindTime
	c.toGo = func(v schema.Value, dst reflect.Value) error {
		instant, err := time.Parse(time.RFC3339Nano, v.Text())
		setTime(dst, instant)
		return c.expect(err == nil, v)
	}
	c.fromGo = func(src reflect.Value, _ *walk) schema.Value {
		return schema.String(timeIn(src).Format(time.RFC3339Nano))
	}
}

func (c *codec) asRawJSON() {
	c.typ.Kind = schema.KindAny
	c.toGo = func(v schema.Value, dst reflect.Value) error {
		dst.SetBytes(v.AppendJSON(nil))
		return nil
	}
	c.fromGo = func(src reflect.Value, _ *walk) schema.Value {
		if src.Len() == 0 {
			return schema.Null()
		}
		if v, err := jsonformat.Parse(src.Bytes()); err == nil {
			return v
		}
		return schema.String(string(src.Bytes()))
	}
}

func (c *codec) asJSONNumber() {
	const beyondFloats = 1<<53 + 1
	c.typ.Kind = schema.KindAny
	c.typ.Seen = []schema.Value{schema.Int(0), schema.Int(-1), schema.Float(1.5), schema.Int(beyondFloats)}
	c.toGo = func(v schema.Value, dst reflect.Value) error {
		_, ok := v.Float()
		dst.SetString(v.String())
		return c.expect(ok, v)
	}
	c.fromGo = func(src reflect.Value, _ *walk) schema.Value { return numberValue(json.Number(src.String())) }
}

func numberValue(number json.Number) schema.Value {
	if number == "" {
		return schema.Int(0)
	}
	if v, ok := schema.Number(number.String()); ok {
		return v
	}
	return schema.String(number.String())
}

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
	key, elem := reflect.New(src.Type().Key()).Elem(), reflect.New(src.Type().Elem()).Elem()
	for range entriesOf(src, key, elem, w.once) {
		members = append(members, schema.Member{Key: readAny(key, w).Key(), Value: readAny(elem, w)})
	}
	slices.SortFunc(members, byKey)
	return schema.Object(members...)
}

func readAnyStruct(src reflect.Value, w *walk) schema.Value {
	if w.isSnapshot && isTime(src.Type()) {
		return schema.String(timeIn(src).UTC().Format(time.RFC3339Nano))
	}
	src = addressable(src)
	members := make([]schema.Member, 0, src.NumField())
	for i := range src.NumField() {
		f := src.Type().Field(i)
		isRead := f.IsExported()
		if w.isSnapshot {
			isRead = f.Name != "_" && f.Type.PkgPath() != "sync"
		}
		if m := w.stateOf; m != nil && m.owns(src.Type()) {
			isRead = slices.Contains(m.fillable(src.Type(), nil), i)
		}
		if isRead {
			members = append(members, schema.Member{Key: f.Name, Value: readAny(fieldOf(src, i), w)})
		}
	}
	return schema.Object(members...)
}
