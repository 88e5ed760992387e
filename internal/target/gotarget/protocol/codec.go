package protocol

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"unsafe"

	"github.com/compatcheck/compatcheck/internal/base/slab"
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

// Values cross the pipe in a form of their own, as JSON would cost a parse and alter text that is not UTF-8.

// Kinds beside those of package schema.
const (
	unsignedValue = 0x7F // an integer above the largest int64
	speltValue    = 0x7E // a number that may have more digits than a float keeps, as of a big.Int
)

const floatSize = 8

func appendValue(dst []byte, v schema.Value) []byte {
	dst = append(dst, byte(v.Kind()))
	switch v.Kind() {
	case schema.BoolValue:
		return appendFlag(dst, v.Bool())
	case schema.IntValue:
		n, fits := v.Int()
		if !fits {
			dst[len(dst)-1] = unsignedValue
		}
		return binary.AppendUvarint(dst, uint64(n))
	case schema.FloatValue:
		f, _ := v.Float()
		// The largest float is a common edge, and slow to spell and parse.
		if math.Abs(f) > math.MaxInt64 && math.Abs(f) != math.MaxFloat64 {
			dst[len(dst)-1] = speltValue
			return appendSized(dst, v.String())
		}
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(f))
	case schema.StringValue:
		return appendSized(dst, v.Text())
	case schema.ListValue:
		dst = binary.AppendUvarint(dst, uint64(len(v.Items())))
		for _, item := range v.Items() {
			dst = appendValue(dst, item)
		}
	case schema.ObjectValue:
		dst = binary.AppendUvarint(dst, uint64(len(v.Members())))
		for _, m := range v.Members() {
			dst = appendValue(appendSized(dst, m.Key), m.Value)
		}
	default:
	}
	return dst
}

// A decoder reads the parts of a message in turn. After a fault it is garbled, and reads zeros.
type decoder struct {
	rest    []byte
	garbled bool

	items   slab.Of[schema.Value]
	members slab.Of[schema.Member]
}

func (d *decoder) number() uint64 {
	if len(d.rest) > 0 && d.rest[0] < 0x80 {
		n := d.rest[0]
		d.rest = d.rest[1:]
		return uint64(n)
	}
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.rest, d.garbled = nil, true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// count reads how many things follow, each of a byte or more.
func (d *decoder) count() int {
	n := d.number()
	if n > uint64(len(d.rest)) {
		d.rest, d.garbled = nil, true
		return 0
	}
	return int(n)
}

func (d *decoder) sized() []byte {
	n := d.count()
	data := d.rest[:n:n]
	d.rest = d.rest[n:]
	return data
}

// sharedText makes no copy. Each message is read into memory of its own, and no slice that is handed out reaches a text.
func (d *decoder) sharedText() string {
	data := d.sized()
	return unsafe.String(unsafe.SliceData(data), len(data))
}

func (d *decoder) float() float64 {
	if len(d.rest) < floatSize {
		d.rest, d.garbled = nil, true
		return 0
	}
	bits := binary.LittleEndian.Uint64(d.rest)
	d.rest = d.rest[floatSize:]
	return math.Float64frombits(bits)
}

// value reads an unknown value as an absent one.
func (d *decoder) value() schema.Value {
	switch schema.ValueKind(d.number()) {
	case schema.NullValue:
		return schema.Null()
	case schema.BoolValue:
		return schema.Bool(d.flag())
	case schema.IntValue:
		return schema.Int(int64(d.number()))
	case unsignedValue:
		return schema.Uint(d.number())
	case speltValue:
		v, _ := schema.Number(string(d.sized()))
		return v
	case schema.FloatValue:
		return schema.Float(d.float())
	case schema.StringValue:
		return schema.String(d.sharedText())
	case schema.ListValue:
		items := d.items.Take(d.count())
		for i := range items {
			items[i] = d.value()
		}
		return schema.List(items...)
	case schema.ObjectValue:
		members := d.members.Take(d.count())
		for i := range members {
			members[i].Key = d.sharedText()
			members[i].Value = d.value()
		}
		return schema.Object(members...)
	default:
		return schema.Value{}
	}
}

func appendSized[T string | []byte](dst []byte, data T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}

func appendFlag(dst []byte, flag bool) []byte {
	if flag {
		return append(dst, 1)
	}
	return append(dst, 0)
}

func (d *decoder) flag() bool { return d.number() == 1 }
