package binary

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/schema"
)

type encoder struct {
	data  []byte
	depth int
}

func mismatch(v schema.Value, t *schema.Type) error {
	return fmt.Errorf("%s is not a value of %s", v.Brief(), t)
}

func (e *encoder) value(v schema.Value, t *schema.Type) error {
	e.depth++
	if e.depth > maxDepth {
		return errTooDeep
	}
	defer func() { e.depth-- }()
	if !v.Exists() && t.Kind != schema.KindOptional {
		return errors.New("the value is missing, and a binary save has a place for every field")
	}
	if kind, ok := shapes[t.Kind]; ok && v.Kind() != kind {
		return mismatch(v, t)
	}
	switch t.Kind {
	case schema.KindBool:
		return e.flag(v.Bool(), t)
	case schema.KindFloat32, schema.KindFloat64:
		return e.float(v, t)
	case schema.KindString, schema.KindTime:
		return e.text(v.Text(), t)
	case schema.KindAny:
		return e.text(v.String(), t)
	case schema.KindBytes:
		return e.bytes(v, t)
	case schema.KindEnum:
		return e.choice(v, t)
	case schema.KindOptional:
		return e.optional(v, t)
	case schema.KindRef:
		id, err := idType(t)
		if err != nil {
			return err
		}
		return e.value(v, id)
	case schema.KindList, schema.KindSet, schema.KindSlots:
		return e.list(v, t)
	case schema.KindMap:
		return e.entries(v, t)
	case schema.KindStruct:
		return e.fields(v, t)
	case schema.KindUnion:
		return e.union(v, t)
	default:
		return e.integer(v, integerWidth(t))
	}
}

var shapes = map[schema.Kind]schema.ValueKind{
	schema.KindBool:   schema.BoolValue,
	schema.KindString: schema.StringValue, schema.KindTime: schema.StringValue, schema.KindBytes: schema.StringValue,
	schema.KindList: schema.ListValue, schema.KindSet: schema.ListValue, schema.KindSlots: schema.ListValue,
	schema.KindMap: schema.ObjectValue, schema.KindStruct: schema.ObjectValue,
}

func (e *encoder) integer(v schema.Value, w width) error {
	bits, fits := w.bitsOf(v)
	switch {
	case !fits:
		return fmt.Errorf("%s cannot be stored as %s", v.Brief(), w.name)
	case w.bytes > 0:
		e.data = binary.LittleEndian.AppendUint64(e.data, bits)[:len(e.data)+w.bytes]
	case w.signed:
		e.data = binary.AppendVarint(e.data, int64(bits))
	default:
		e.data = binary.AppendUvarint(e.data, bits)
	}
	return nil
}

func (e *encoder) float(v schema.Value, t *schema.Type) error {
	switch f, ok := v.Float(); {
	case !ok:
		return mismatch(v, t)
	case !isFloat32(t):
		e.data = binary.LittleEndian.AppendUint64(e.data, math.Float64bits(f))
	case math.IsInf(float64(float32(f)), 0) && !math.IsInf(f, 0):
		return fmt.Errorf("%s cannot be stored as float32", v.Brief())
	default:
		e.data = binary.LittleEndian.AppendUint32(e.data, math.Float32bits(float32(f)))
	}
	return nil
}

func (e *encoder) flag(set bool, t *schema.Type) error {
	if set {
		return e.integer(schema.Int(1), flagWidth(t))
	}
	return e.integer(schema.Int(0), flagWidth(t))
}

func (e *encoder) length(n int, t *schema.Type) error {
	if isFixed(t) {
		fixed, err := fixedLength(t)
		if err == nil && n != fixed {
			return fmt.Errorf("the length is %d, but is fixed at %d", n, fixed)
		}
		return err
	}
	if err := e.integer(schema.Int(int64(n)), lengthWidth(t)); err != nil {
		return fmt.Errorf("the value is too long: its length %w", err)
	}
	return nil
}

func (e *encoder) text(s string, t *schema.Type) error {
	length := len(s)
	if isFixed(t) {
		length = utf8.RuneCountInString(s)
	}
	err := e.length(length, t)
	e.data = append(e.data, s...)
	return err
}

func (e *encoder) bytes(v schema.Value, t *schema.Type) error {
	content, err := base64.StdEncoding.DecodeString(v.Text())
	if err != nil {
		return fmt.Errorf("%s is not base64", v.Brief())
	}
	err = e.length(len(content), t)
	e.data = append(e.data, content...)
	return err
}

func (e *encoder) choice(v schema.Value, t *schema.Type) error {
	switch {
	case t.Numbered:
		return e.integer(v, choiceWidth(t))
	case v.Kind() != schema.StringValue:
		return mismatch(v, t)
	}
	return e.text(v.Text(), t)
}

func (e *encoder) optional(v schema.Value, t *schema.Type) error {
	present := v.Exists() && v.Kind() != schema.NullValue
	if err := e.flag(present, t); err != nil || !present {
		return err
	}
	return e.value(v, t.Elem)
}

func (e *encoder) list(v schema.Value, t *schema.Type) error {
	if err := e.length(len(v.Items()), t); err != nil {
		return err
	}
	for i, item := range v.Items() {
		if err := e.value(item, t.Elem); err != nil {
			return within(strconv.Itoa(i), err)
		}
	}
	return nil
}

func (e *encoder) entries(v schema.Value, t *schema.Type) error {
	if err := e.length(len(v.Members()), t); err != nil {
		return err
	}
	for _, m := range v.Members() {
		err := e.value(t.Key.KeyValue(m.Key), t.Key)
		if err == nil {
			err = e.value(m.Value, t.Elem)
		}
		if err != nil {
			return within(m.Key, err)
		}
	}
	return nil
}

func (e *encoder) fields(v schema.Value, t *schema.Type) error {
	for _, f := range t.Fields {
		member := v.Get(f.Name)
		if !member.Exists() {
			member = f.Absent
		}
		if err := e.value(member, f.Type); err != nil {
			return within(f.Name, err)
		}
	}
	return nil
}

func (e *encoder) union(v schema.Value, t *schema.Type) error {
	arm, content := t.Unwrap(v)
	if arm == nil {
		return mismatch(v, t)
	}
	if err := e.choice(t.Stored(arm), t); err != nil {
		return err
	}
	return e.value(content, armContent(t, arm))
}
