package gob

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/schema"
)

var errNoType = errors.New("a value cannot be written without its type")

// An encoder numbers types in the order that it meets them, so its output
// depends on nothing but the value and the type.
type encoder struct {
	ids         map[*schema.Type]typeID
	definitions []*definition
	sent        int
	err         error
}

func (e *encoder) fail(err error) { e.err = cmp.Or(e.err, err) }

func (e *encoder) expect(ok bool, v schema.Value, t *schema.Type) {
	if !ok && e.err == nil {
		e.err = fmt.Errorf("%s cannot be written as %s", v.Brief(), t)
	}
}

func encodeStream(v schema.Value, root *schema.Type) ([]byte, error) {
	e := &encoder{ids: map[*schema.Type]typeID{}}
	if !has(root, wordSequence) || isMarshaled(root) {
		stream := e.message(nil, v, root)
		return stream, e.err
	}
	var stream []byte
	for _, f := range root.Fields {
		stream = e.message(stream, v.Get(f.Name), f.Type)
	}
	return stream, e.err
}

// message appends a value, after the definitions that it is the first to need.
func (e *encoder) message(stream []byte, v schema.Value, t *schema.Type) []byte {
	body := e.whole(appendInt(nil, int64(e.idOf(t))), v, t)
	for ; e.sent < len(e.definitions); e.sent++ {
		stream = appendBytes(stream, e.definitions[e.sent].message(firstDefinedID+typeID(e.sent)))
	}
	return appendBytes(stream, body)
}

// whole appends a value that stands alone, in a message or an interface.
func (e *encoder) whole(dst []byte, v schema.Value, t *schema.Type) []byte {
	if _, def := e.define(t); def == nil || def.shape != structShape {
		dst = append(dst, 0)
	}
	return e.value(dst, v, t)
}

func (e *encoder) value(dst []byte, v schema.Value, t *schema.Type) []byte {
	id, def := e.define(t)
	if e.err != nil {
		return dst
	}
	t = stored(t)
	switch {
	case id == interfaceID:
		return e.concrete(dst, v, t)
	case def == nil:
		return e.builtIn(dst, id, v, t)
	case def.shape == structShape:
		return e.structure(dst, v, t)
	case def.shape >= gobEncoderShape:
		return appendBytes(dst, e.marshaled(v, t))
	case t.Kind == schema.KindMap:
		return e.entries(dst, v, t)
	}
	e.expect(v.Kind() == schema.ListValue && (def.shape != arrayShape || int64(len(v.Items())) == def.length), v, t)
	dst = appendUint(dst, uint64(len(v.Items())))
	for _, item := range v.Items() {
		if def.shape == mapShape {
			dst = e.value(dst, item.Get("key"), fieldType(t.Elem, "key"))
			dst = e.value(dst, item.Get("value"), fieldType(t.Elem, "value"))
		} else {
			dst = e.value(dst, item, t.Elem)
		}
	}
	return dst
}

func (e *encoder) builtIn(dst []byte, id typeID, v schema.Value, t *schema.Type) []byte {
	switch id {
	case boolID:
		e.expect(v.Kind() == schema.BoolValue, v, t)
		if v.Bool() {
			return append(dst, 1)
		}
		return append(dst, 0)
	case intID:
		n, ok := v.Int()
		e.expect(ok, v, t)
		return appendInt(dst, n)
	case uintID:
		n, ok := v.Uint()
		e.expect(ok, v, t)
		return appendUint(dst, n)
	case floatID:
		f, ok := v.Float()
		e.expect(ok, v, t)
		return appendUint(dst, bits.ReverseBytes64(math.Float64bits(f)))
	case complexID:
		e.expect(len(v.Items()) == 2, v, t)
		for _, part := range v.Items() {
			dst = e.builtIn(dst, floatID, part, t)
		}
		return dst
	case bytesID:
		return appendBytes(dst, e.bytes(v, t))
	default:
		e.expect(v.Kind() == schema.StringValue, v, t)
		return appendBytes(dst, v.Text())
	}
}

func (e *encoder) bytes(v schema.Value, t *schema.Type) []byte {
	data, err := base64.StdEncoding.DecodeString(v.Text())
	e.expect(err == nil && (v.Kind() == schema.StringValue || v.Kind() == schema.ListValue), v, t)
	for _, item := range v.Items() {
		n, ok := item.Uint()
		e.expect(ok && n <= 0xFF, v, t)
		data = append(data, byte(n))
	}
	return data
}

func (e *encoder) marshaled(v schema.Value, t *schema.Type) (data []byte) {
	var err error
	switch {
	case has(t, wordStream):
		data, err = encodeStream(v, streamed(t))
	case t.Kind == schema.KindTime:
		var instant time.Time
		instant, err = time.Parse(time.RFC3339Nano, v.Text())
		if err == nil {
			data, err = instant.GobEncode()
		}
	default:
		data = e.bytes(v, t)
	}
	e.fail(err)
	return data
}

func (e *encoder) structure(dst []byte, v schema.Value, t *schema.Type) []byte {
	e.expect(v.Kind() == schema.ObjectValue, v, t)
	last := -1
	for i, f := range t.Fields {
		if member := v.Get(f.Name); !e.omits(member, f.Type) {
			dst = e.value(appendUint(dst, uint64(i-last)), member, f.Type)
			last = i
		}
	}
	return append(dst, endOfStruct)
}

// omits reports whether gob leaves out a field with this value. It matters to
// a loader that decodes into a value which already holds defaults.
func (e *encoder) omits(v schema.Value, t *schema.Type) bool {
	if !v.Exists() || v.Kind() == schema.NullValue {
		return true
	}
	id, def := e.define(t)
	switch {
	case id == interfaceID:
		return false
	case def == nil:
		return isZero(v) || (id == complexID && v.Equal(schema.List(schema.Int(0), schema.Int(0))))
	case def.isTime():
		return t.Kind != schema.KindOptional && v.Text() == zeroTime
	}
	return def.shape == sliceShape && isZero(v)
}

func isZero(v schema.Value) bool {
	return slices.ContainsFunc([]schema.Value{schema.Int(0), schema.String(""), schema.Bool(false), schema.List()}, v.Equal)
}

func (e *encoder) entries(dst []byte, v schema.Value, t *schema.Type) []byte {
	e.expect(v.Kind() == schema.ObjectValue, v, t)
	dst = appendUint(dst, uint64(len(v.Members())))
	for _, m := range slices.SortedStableFunc(slices.Values(v.Members()), byKey) {
		dst = e.value(e.value(dst, t.Key.KeyValue(m.Key), t.Key), m.Value, t.Elem)
	}
	return dst
}

// concrete appends the value in an interface.
func (e *encoder) concrete(dst []byte, v schema.Value, t *schema.Type) []byte {
	if v.Kind() == schema.NullValue {
		return append(dst, 0)
	}
	name, content := plainName(v), v
	contentType := plainTypes[name]
	if t.Kind == schema.KindUnion {
		var arm *schema.Choice
		arm, content = t.Unwrap(v)
		if arm == nil || arm.Name == "" {
			e.expect(false, v, t)
			return dst
		}
		name, contentType = arm.Name, arm.Type
		if box := boxIn(arm); box != nil {
			content, contentType = content.Get(box.Name), box.Type
		}
	}
	dst = appendInt(appendBytes(dst, name), int64(e.idOf(contentType)))
	return appendBytes(dst, e.whole(nil, content, contentType))
}
