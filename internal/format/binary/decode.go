package binary

import (
	"cmp"
	"encoding/binary"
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
	failure
	data            []byte
	pos             int
	lastRead        int // where the latest read began, which is the place that an error names
	depth, values   int
	limits          limit.Limits
	weightlessItems int
}

func (d *decoder) left() int { return len(d.data) - d.pos }

func (d *decoder) value(t *schema.Type) schema.Value {
	d.depth++
	defer func() { d.depth-- }()
	if t.Kind != schema.KindOptional && t.Kind != schema.KindRef { // their content is the value
		d.values++
	}
	if d.err == nil {
		d.err = cmp.Or(d.limits.CheckNesting(d.lastRead, d.depth), d.limits.CheckValues(d.lastRead, d.values))
	}
	if d.err != nil {
		return schema.Value{}
	}
	switch t.Kind {
	case schema.KindBool:
		return schema.Bool(d.flag(t))
	case schema.KindFloat32, schema.KindFloat64:
		if isFloat32(t) {
			return schema.Float(float64(math.Float32frombits(uint32(d.bits(4)))))
		}
		return schema.Float(math.Float64frombits(d.bits(8)))
	case schema.KindString, schema.KindTime, schema.KindBytes, schema.KindAny:
		return d.text(t)
	case schema.KindEnum:
		return d.choice(t)
	case schema.KindOptional:
		if !d.flag(t) {
			d.values++
			return schema.Null()
		}
		return d.value(t.Elem)
	case schema.KindRef:
		return d.value(d.idType(t))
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

func (d *decoder) take(n int) []byte {
	d.lastRead = d.pos
	if n > d.left() {
		d.fail("the file is cut off: the value needs %d bytes, with %d left", n, d.left())
		return nil
	}
	d.pos += n
	return d.data[d.lastRead:d.pos]
}

func (d *decoder) bits(size int) uint64 {
	var padded [8]byte
	copy(padded[:], d.take(size))
	return binary.LittleEndian.Uint64(padded[:])
}

func (d *decoder) integer(w width) schema.Value {
	if w.bytes > 0 {
		return w.valueOf(d.bits(w.bytes))
	}
	d.lastRead = d.pos
	bits, size := binary.Uvarint(d.data[d.pos:])
	switch {
	case size == 0:
		d.fail("the file is cut off inside a varint")
	case size < 0:
		d.fail("a varint has more than 64 bits")
	case w.signed:
		bits = bits>>1 ^ -(bits & 1) // zigzag
	}
	d.pos += max(size, 0)
	return w.valueOf(bits)
}

// flag is strict because another value is the first sign of a schema that does not fit the file.
func (d *decoder) flag(t *schema.Type) bool {
	stored := d.integer(flagWidth(t))
	n, ok := stored.Uint()
	if !ok || n > 1 {
		d.fail("expected 0 or 1 for %s, found %s", t, stored)
	}
	return n == 1
}

// length reads a length or count, which may pass the bytes that are left by at most slack.
func (d *decoder) length(t *schema.Type, slack int) int {
	if isFixed(t) {
		return d.fixedLength(t)
	}
	stored := d.integer(lengthWidth(t))
	if n, ok := stored.Uint(); ok && n <= uint64(d.left()+slack) {
		return int(n)
	}
	d.fail("a length of %s does not fit the rest of the file (%d of %d bytes)", stored, d.left(), len(d.data))
	return 0
}

func (d *decoder) text(t *schema.Type) (v schema.Value) {
	size := d.length(t, 0)
	if d.err != nil {
		return v
	}
	if isFixed(t) && t.Kind != schema.KindBytes {
		size = d.sizeOfCharacters(size)
	}
	switch stored := d.take(size); {
	case d.err != nil:
	case t.Kind == schema.KindBytes:
		v = schema.Bytes(slices.Clone(stored))
	case t.Kind == schema.KindAny:
		v, d.err = json.ParsePart(stored, d.limits, &d.values)
	default:
		v = schema.String(string(stored))
	}
	return v
}

func (d *decoder) sizeOfCharacters(count int) int {
	size := 0
	for ; count > 0 && size < d.left(); count-- {
		_, n := utf8.DecodeRune(d.data[d.pos+size:])
		size += n
	}
	return size + count
}

func (d *decoder) choice(t *schema.Type) schema.Value {
	if t.Numbered {
		return d.integer(choiceWidth(t))
	}
	return d.text(t)
}

// each reads a count and calls read that often. Nothing is allocated ahead on the word of the count.
func (d *decoder) each(t *schema.Type, read func(index int)) {
	count := d.length(t, maxWeightlessItems)
	for i := 0; i < count && d.err == nil; i++ {
		start := d.pos
		read(i)
		if d.pos == start {
			d.weightlessItems++
		}
		if d.weightlessItems > maxWeightlessItems {
			d.fail("more than %d items take no bytes", maxWeightlessItems)
		}
	}
}

func (d *decoder) list(t *schema.Type) schema.Value {
	var items []schema.Value
	d.each(t, func(i int) {
		items = append(items, d.value(t.Elem))
		if d.err != nil {
			d.within(strconv.Itoa(i))
		}
	})
	return schema.List(items...)
}

func (d *decoder) entries(t *schema.Type) schema.Value {
	var members []schema.Member
	d.each(t, func(i int) {
		key := d.value(t.Key)
		if d.err != nil {
			d.within(fmt.Sprintf("(key %d)", i))
			return
		}
		members = append(members, d.member(key.Key(), t.Elem))
	})
	return schema.Object(members...)
}

func (d *decoder) member(key string, t *schema.Type) schema.Member {
	v := d.value(t)
	if d.err != nil {
		d.within(key)
	}
	return schema.Member{Key: key, Value: v}
}

func (d *decoder) fields(t *schema.Type) schema.Value {
	members := make([]schema.Member, len(t.Fields))
	for i := 0; i < len(members) && d.err == nil; i++ {
		members[i] = d.member(t.Fields[i].Name, t.Fields[i].Type)
	}
	return schema.Object(members...)
}

func (d *decoder) union(t *schema.Type) schema.Value {
	tag := d.choice(t)
	arm := t.ChoiceOf(schema.Object(schema.Member{Key: t.Tag, Value: tag}))
	if arm == nil {
		d.fail("%s has no arm %s", t, tag.Brief())
		return tag
	}
	return t.Wrap(arm, d.value(armContent(t, arm)))
}
