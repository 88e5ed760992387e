package gotypes

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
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
		dst.Set(reflect.ValueOf(instant))
		return c.expect(err == nil, v)
	}
	c.fromGo = func(src reflect.Value, _ *walk) schema.Value {
		instant, _ := reflect.TypeAssert[time.Time](src)
		return schema.String(instant.Format(time.RFC3339Nano))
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
