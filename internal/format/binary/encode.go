package binary

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/schema"
)

type encoder struct {
	failure
	data  []byte
	depth int
}

func (e *encoder) mismatch(v schema.Value, t *schema.Type) {
	e.fail("%s is not a value of %s", v.Brief(), t)
}

func (e *encoder) value(v schema.Value, t *schema.Type) {
	e.depth++
	defer func() { e.depth-- }()
	switch {
	case e.err != nil:
	case e.depth > maxDepth:
		e.fail("values are nested more than %d deep", maxDepth)
	case !v.Exists() && t.Kind != schema.KindOptional:
		e.fail("the value is missing, and a binary save has a place for every field")
	default:
		e.byKind(v, t)
	}
}

func (e *encoder) byKind(v schema.Value, t *schema.Type) {
	if kind, ok := shapes[t.Kind]; ok && v.Kind() != kind {
		e.mismatch(v, t)
		return
	}
	switch t.Kind {
	case schema.KindBool:
		e.flag(v.Bool(), t)
	case schema.KindFloat32, schema.KindFloat64:
		e.float(v, t)
	case schema.KindString, schema.KindTime:
		e.text(v.Text(), t)
	case schema.KindAny:
		e.text(v.String(), t)
	case schema.KindBytes:
		e.bytes(v, t)
	case schema.KindEnum:
		e.choice(v, t)
	case schema.KindOptional:
		present := v.Exists() && v.Kind() != schema.NullValue
		e.flag(present, t)
		if present {
			e.value(v, t.Elem)
		}
	case schema.KindRef:
		e.value(v, e.idType(t))
	case schema.KindList, schema.KindSet, schema.KindSlots:
		e.list(v.Items(), t)
	case schema.KindMap:
		e.entries(v.Members(), t)
	case schema.KindStruct:
		e.fields(v, t)
	case schema.KindUnion:
		e.union(v, t)
	default:
		e.integer(v, integerWidth(t))
	}
}

var shapes = map[schema.Kind]schema.ValueKind{
	schema.KindBool:   schema.BoolValue,
	schema.KindString: schema.StringValue, schema.KindTime: schema.StringValue, schema.KindBytes: schema.StringValue,
	schema.KindList: schema.ListValue, schema.KindSet: schema.ListValue, schema.KindSlots: schema.ListValue,
	schema.KindMap: schema.ObjectValue, schema.KindStruct: schema.ObjectValue,
}

func (e *encoder) integer(v schema.Value, w width) {
	switch bits, fits := w.bitsOf(v); {
	case !fits:
		e.fail("%s cannot be stored as %s", v.Brief(), w.name)
	case w.bytes > 0:
		e.data = binary.LittleEndian.AppendUint64(e.data, bits)[:len(e.data)+w.bytes]
	case w.signed:
		e.data = binary.AppendVarint(e.data, int64(bits))
	default:
		e.data = binary.AppendUvarint(e.data, bits)
	}
}

func (e *encoder) float(v schema.Value, t *schema.Type) {
	switch f, ok := v.Float(); {
	case !ok:
		e.mismatch(v, t)
	case !isFloat32(t):
		e.data = binary.LittleEndian.AppendUint64(e.data, math.Float64bits(f))
	case math.IsInf(float64(float32(f)), 0) && !math.IsInf(f, 0):
		e.fail("%s cannot be stored as float32", v.Brief())
	default:
		e.data = binary.LittleEndian.AppendUint32(e.data, math.Float32bits(float32(f)))
	}
}

func (e *encoder) flag(set bool, t *schema.Type) {
	if set {
		e.integer(schema.Int(1), flagWidth(t))
	} else {
		e.integer(schema.Int(0), flagWidth(t))
	}
}

func (e *encoder) length(n int, t *schema.Type) {
	if isFixed(t) {
		if fixed := e.fixedLength(t); n != fixed {
			e.fail("the length is %d, but is fixed at %d", n, fixed)
		}
		return
	}
	e.integer(schema.Int(int64(n)), lengthWidth(t))
	if e.err != nil {
		e.err = fmt.Errorf("the value is too long: its length %w", e.err)
	}
}

func (e *encoder) text(s string, t *schema.Type) {
	length := len(s)
	if isFixed(t) {
		length = utf8.RuneCountInString(s)
	}
	e.length(length, t)
	e.data = append(e.data, s...)
}

func (e *encoder) bytes(v schema.Value, t *schema.Type) {
	content, err := base64.StdEncoding.DecodeString(v.Text())
	if err != nil {
		e.fail("%s is not base64", v.Brief())
		return
	}
	e.length(len(content), t)
	e.data = append(e.data, content...)
}

func (e *encoder) choice(v schema.Value, t *schema.Type) {
	switch {
	case t.Numbered:
		e.integer(v, choiceWidth(t))
	case v.Kind() != schema.StringValue:
		e.mismatch(v, t)
	default:
		e.text(v.Text(), t)
	}
}

func (e *encoder) list(items []schema.Value, t *schema.Type) {
	e.length(len(items), t)
	for i := 0; i < len(items) && e.err == nil; i++ {
		e.value(items[i], t.Elem)
		if e.err != nil {
			e.within(strconv.Itoa(i))
		}
	}
}

func (e *encoder) entries(members []schema.Member, t *schema.Type) {
	e.length(len(members), t)
	for _, m := range members {
		e.member(m.Key, t.Key.KeyValue(m.Key), t.Key)
		e.member(m.Key, m.Value, t.Elem)
	}
}

func (e *encoder) member(key string, v schema.Value, t *schema.Type) {
	if e.err != nil {
		return
	}
	e.value(v, t)
	if e.err != nil {
		e.within(key)
	}
}

func (e *encoder) fields(v schema.Value, t *schema.Type) {
	for _, f := range t.Fields {
		member := v.Get(f.Name)
		if !member.Exists() {
			member = f.Absent
		}
		e.member(f.Name, member, f.Type)
	}
}

func (e *encoder) union(v schema.Value, t *schema.Type) {
	arm, content := t.Unwrap(v)
	if arm == nil {
		e.mismatch(v, t)
		return
	}
	e.choice(t.Stored(arm), t)
	e.value(content, armContent(t, arm))
}
