package protocol

import (
	"encoding/binary"
	"errors"
	"reflect"

	"github.com/compatcheck/compatcheck/schema"
)

// Encode returns the data of a message for a script, a step's result or another value of our own plain types.
func Encode[T any](v T) []byte { return appendAny(nil, reflect.ValueOf(&v).Elem()) }

// Decode is the reverse of [Encode].
func Decode[T any](data []byte) (v T, err error) {
	d := &decoder{rest: data}
	d.readAny(reflect.ValueOf(&v).Elem())
	if d.garbled || len(d.rest) > 0 {
		err = errGarbled
	}
	return v, err
}

var errGarbled = errors.New("a worker's message is garbled")

// appendAny writes the parts of x in order, with no names. x must be addressable.
func appendAny(dst []byte, x reflect.Value) []byte {
	switch x.Kind() {
	case reflect.Bool:
		return appendValue(dst, schema.Bool(x.Bool()))
	case reflect.String:
		return appendSized(dst, x.String())
	case reflect.Pointer:
		dst = appendFlag(dst, !x.IsNil())
		if !x.IsNil() {
			dst = appendAny(dst, x.Elem())
		}
	case reflect.Slice:
		if x.Type() == bytesType {
			return appendSized(dst, x.Bytes())
		}
		if x.Type() == textsType {
			dst = appendFlag(dst, !x.IsNil())
		}
		dst = binary.AppendUvarint(dst, uint64(x.Len()))
		for i := range x.Len() {
			dst = appendAny(dst, x.Index(i))
		}
	case reflect.Map:
		dst = binary.AppendUvarint(dst, uint64(x.Len()))
		for key, elem := range x.Seq2() {
			dst = appendAny(appendAny(dst, key), elem)
		}
	case reflect.Struct:
		if v, isValue := x.Addr().Interface().(*schema.Value); isValue {
			return appendValue(dst, *v)
		}
		for i := range x.NumField() {
			dst = appendAny(dst, x.Field(i))
		}
	default:
		return binary.AppendUvarint(dst, uint64(x.Int()))
	}
	return dst
}

// A list of texts may be an allow-list, so nil is told from empty.
var bytesType, textsType = reflect.TypeFor[[]byte](), reflect.TypeFor[[]string]()

func (d *decoder) readAny(x reflect.Value) {
	switch x.Kind() {
	case reflect.Bool:
		x.SetBool(d.value().Bool())
	case reflect.String:
		x.SetString(string(d.sized()))
	case reflect.Pointer:
		if d.flag() {
			x.Set(reflect.New(x.Type().Elem()))
			d.readAny(x.Elem())
		}
	case reflect.Slice:
		if x.Type() == bytesType {
			x.SetBytes(d.sized())
			return
		}
		if x.Type() == textsType && d.flag() {
			x.Set(reflect.ValueOf([]string{}))
		}
		count := d.count()
		x.Grow(count)
		x.SetLen(count)
		for i := range count {
			d.readAny(x.Index(i))
		}
	case reflect.Map:
		x.Set(reflect.MakeMap(x.Type()))
		for range d.count() {
			key, elem := reflect.New(x.Type().Key()).Elem(), reflect.New(x.Type().Elem()).Elem()
			d.readAny(key)
			d.readAny(elem)
			x.SetMapIndex(key, elem)
		}
	case reflect.Struct:
		if v, isValue := x.Addr().Interface().(*schema.Value); isValue {
			*v = d.value()
			return
		}
		for i := range x.NumField() {
			d.readAny(x.Field(i))
		}
	default:
		x.SetInt(int64(d.number()))
	}
}
