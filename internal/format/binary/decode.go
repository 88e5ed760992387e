package binary

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// Items that take no bytes, such as empty structs, are not bounded by the size of the file.
const maxWeightlessItems = 1 << 18

type decoder struct {
	data            []byte
	pos             int
	lastRead        int // where the latest read began, which is the place that an error names
	depth           int
	limits          limit.Limits
	weightlessItems int
}

func (d *decoder) left() int { return len(d.data) - d.pos }

func (d *decoder) value(t *schema.Type) (schema.Value, error) {
	d.depth++
	if d.depth > d.limits.Nesting {
		return schema.Value{}, limit.ErrExceeded
	}
	defer func() { d.depth-- }()
	switch t.Kind {
	case schema.KindBool:
		set, err := d.flag(t)
		return schema.Bool(set), err
	case schema.KindFloat32, schema.KindFloat64:
		return d.float(t)
	case schema.KindString, schema.KindTime, schema.KindBytes, schema.KindAny:
		return d.text(t)
	case schema.KindEnum:
		return d.choice(t)
	case schema.KindOptional:
		if present, err := d.flag(t); !present {
			return schema.Null(), err
		}
		return d.value(t.Elem)
	case schema.KindRef:
		id, err := idType(t)
		if err != nil {
			return schema.Value{}, err
		}
		return d.value(id)
	case schema.KindList, schema.KindSet, schema.KindSlots:
		return d.list(t)
	case schema.KindMap:
		return d.entries(t)
	case schema.KindStruct:
		return d.fields(t)
	case schema.KindUnion:
		return d.union(t)
	default:
		return d.integer(integerWidth(t))
	}
}

func (d *decoder) take(n int) ([]byte, error) {
	d.lastRead = d.pos
	if n > d.left() {
		return nil, fmt.Errorf("the file is cut off: the value needs %d bytes, with %d left", n, d.left())
	}
	d.pos += n
	return d.data[d.lastRead:d.pos], nil
}

func (d *decoder) integer(w width) (schema.Value, error) {
	if w.bytes == 0 {
		return d.varint(w)
	}
	stored, err := d.take(w.bytes)
	var padded [8]byte
	copy(padded[:], stored)
	return w.valueOf(binary.LittleEndian.Uint64(padded[:])), err
}

func (d *decoder) varint(w width) (schema.Value, error) {
	d.lastRead = d.pos
	bits, size := binary.Uvarint(d.data[d.pos:])
	switch {
	case size == 0:
		return schema.Value{}, errors.New("the file is cut off inside a varint")
	case size < 0:
		return schema.Value{}, errors.New("a varint has more than 64 bits")
	case w.signed:
		bits = bits>>1 ^ -(bits & 1) // zigzag
	}
	d.pos += size
	return w.valueOf(bits), nil
}

func (d *decoder) float(t *schema.Type) (schema.Value, error) {
	if isFloat32(t) {
		stored, err := d.integer(widths["uint32"])
		bits, _ := stored.Uint()
		return schema.Float(float64(math.Float32frombits(uint32(bits)))), err
	}
	stored, err := d.integer(widths["uint64"])
	bits, _ := stored.Uint()
	return schema.Float(math.Float64frombits(bits)), err
}

// flag is strict because another value is the first sign of a schema that does not fit the file.
func (d *decoder) flag(t *schema.Type) (bool, error) {
	stored, err := d.integer(flagWidth(t))
	if err != nil {
		return false, err
	}
	if n, ok := stored.Uint(); ok && n <= 1 {
		return n == 1, nil
	}
	return false, fmt.Errorf("expected 0 or 1 for %s, found %s", t, stored)
}

// length reads a length or count, which may pass the bytes that are left by at most slack.
func (d *decoder) length(t *schema.Type, slack int) (int, error) {
	if isFixed(t) {
		return fixedLength(t)
	}
	stored, err := d.integer(lengthWidth(t))
	if err != nil {
		return 0, err
	}
	if n, ok := stored.Uint(); ok && n <= uint64(d.left()+slack) {
		return int(n), nil
	}
	return 0, fmt.Errorf("a length of %s does not fit the rest of the file (%d of %d bytes)", stored, d.left(), len(d.data))
}

func (d *decoder) text(t *schema.Type) (schema.Value, error) {
	size, err := d.length(t, 0)
	if err != nil {
		return schema.Value{}, err
	}
	if isFixed(t) && t.Kind != schema.KindBytes {
		size = d.sizeOfCharacters(size)
	}
	stored, err := d.take(size)
	switch {
	case err != nil:
		return schema.Value{}, err
	case t.Kind == schema.KindBytes:
		return schema.Bytes(slices.Clone(stored)), nil
	case t.Kind == schema.KindAny:
		return json.ParseWithin(stored, d.limits)
	}
	return schema.String(string(stored)), nil
}

func (d *decoder) sizeOfCharacters(count int) int {
	size := 0
	for ; count > 0 && size < d.left(); count-- {
		_, n := utf8.DecodeRune(d.data[d.pos+size:])
		size += n
	}
	return size + count
}

func (d *decoder) choice(t *schema.Type) (schema.Value, error) {
	if t.Numbered {
		return d.integer(choiceWidth(t))
	}
	return d.text(t)
}

// each reads a count and calls read that often. Nothing is allocated ahead on the word of the count.
func (d *decoder) each(t *schema.Type, read func(index int) error) error {
	count, err := d.length(t, maxWeightlessItems)
	for i := 0; i < count && err == nil; i++ {
		start := d.pos
		err = read(i)
		if err != nil || d.pos > start {
			continue
		}
		d.weightlessItems++
		if d.weightlessItems > maxWeightlessItems {
			err = fmt.Errorf("more than %d items take no bytes", maxWeightlessItems)
		}
	}
	return err
}

func (d *decoder) list(t *schema.Type) (schema.Value, error) {
	var items []schema.Value
	err := d.each(t, func(i int) error {
		item, err := d.value(t.Elem)
		if err != nil {
			return within(strconv.Itoa(i), err)
		}
		items = append(items, item)
		return nil
	})
	return schema.List(items...), err
}

func (d *decoder) entries(t *schema.Type) (schema.Value, error) {
	var members []schema.Member
	err := d.each(t, func(i int) error {
		key, err := d.value(t.Key)
		if err != nil {
			return within(fmt.Sprintf("(key %d)", i), err)
		}
		v, err := d.value(t.Elem)
		if err != nil {
			return within(key.Key(), err)
		}
		members = append(members, schema.Member{Key: key.Key(), Value: v})
		return nil
	})
	return schema.Object(members...), err
}

func (d *decoder) fields(t *schema.Type) (schema.Value, error) {
	members := make([]schema.Member, len(t.Fields))
	for i, f := range t.Fields {
		v, err := d.value(f.Type)
		if err != nil {
			return v, within(f.Name, err)
		}
		members[i] = schema.Member{Key: f.Name, Value: v}
	}
	return schema.Object(members...), nil
}

func (d *decoder) union(t *schema.Type) (schema.Value, error) {
	tag, err := d.choice(t)
	if err != nil {
		return tag, err
	}
	arm := t.ChoiceOf(schema.Object(schema.Member{Key: t.Tag, Value: tag}))
	if arm == nil {
		return tag, fmt.Errorf("%s has no arm %s", t, tag.Brief())
	}
	content, err := d.value(armContent(t, arm))
	return t.Wrap(arm, content), err
}
