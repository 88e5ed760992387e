package fuzz

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A Change is what an input's focus and lanes ask for.
type Change struct {
	// place counts among the values or the bytes. With everywhere, all values change alike, which tries them all at once.
	place      int
	everywhere bool
	word       *Word
	lanes      [8]int // -1 leaves the byte alone
	reach      int    // one past the last lane that is set
}

// Change reads the input's focus and lanes.
func (in Input) Change(words []Word) Change {
	focus := Dial(in.Focus)
	c := Change{place: int(focus >> 33), everywhere: focus&1 == 0}
	if in.HasWord() && len(words) > 0 {
		c.word = &words[int(focus>>8&0xffff)%len(words)]
	}
	for i, lane := range in.Lanes {
		c.lanes[i] = -1
		if lane != "" {
			c.lanes[i], c.reach = int(byte(Dial(lane))), i+1
		}
	}
	return c
}

// HasWord reports whether the focus asks for one of the game's constants.
func (in Input) HasWord() bool { return Dial(in.Focus)&2 != 0 }

func (c Change) isEmpty() bool { return c.word == nil && c.reach == 0 }

// Place chooses one of n things.
func (c Change) Place(n int) int { return c.place % n }

// overlay writes the lanes over the start of a list, which grows to take them.
func overlay[T any](c Change, list []T, filler T, from func(byte) T) []T {
	list = slices.Clone(list)
	for i, lane := range c.lanes[:c.reach] {
		if i == len(list) {
			list = append(list, filler)
		}
		if lane >= 0 {
			list[i] = from(byte(lane))
		}
	}
	return list
}

func (c Change) onBytes(data []byte) []byte {
	if c.word != nil {
		data = c.word.Bytes
	}
	return overlay(c, data, 0, func(b byte) byte { return b })
}

// Bytes returns data with the change made at its offset.
func (c Change) Bytes(data []byte) []byte {
	if c.isEmpty() {
		return data
	}
	at := c.Place(len(data) + 1)
	if c.word == nil {
		return slices.Concat(data[:at], c.onBytes(data[at:]))
	}
	put, end := c.onBytes(nil), at
	if c.everywhere {
		end = min(len(data), at+len(put))
	}
	return slices.Concat(data[:at], put, data[end:])
}

// onLeaf returns the leaf's new value. If that has to be valid, text stays text.
func (c Change) onLeaf(l Leaf, valid bool) schema.Value {
	switch kind := l.Value.Kind(); {
	case l.is(schema.KindBytes):
		data, _ := l.Value.Bytes()
		return schema.Bytes(fitted(l, c.onBytes(data), data, valid))
	case kind == schema.StringValue && valid:
		old := []rune(l.Value.Text())
		text := old
		if c.word != nil {
			text = []rune(string(c.word.Bytes))
		}
		return schema.String(string(fitted(l, overlay(c, text, 'a', printable), old, valid)))
	case kind == schema.StringValue:
		return schema.String(string(c.onBytes([]byte(l.Value.Text()))))
	case kind == schema.ListValue:
		return c.onNumbers(l, valid)
	case kind == schema.BoolValue:
		return schema.Bool(l.Value.Bool() != (c.lanes[0] > 0 && c.lanes[0]&1 == 1))
	case kind == schema.FloatValue || l.is(schema.KindFloat32, schema.KindFloat64):
		n, _ := c.onInteger(schema.Int(0), "int16").Int() // exact in any float
		return schema.Float(float64(n))
	case l.Type == nil:
		return c.onInteger(l.Value, "int64")
	}
	return c.onInteger(l.Value, string(l.Type.Kind))
}

// printable leaves control characters to the generator, which knows where a format allows them.
func printable(b byte) rune {
	b &= 0x7f
	if b < ' ' || b == 0x7f {
		return 'À' + rune(b)
	}
	return rune(b)
}

// fitted keeps a valid value's length within what its type allows.
func fitted[T any](l Leaf, changed, old []T, valid bool) []T {
	if !valid {
		return changed
	}
	for _, length := range []*schema.Range{l.Type.Length, l.Type.SeenLength} {
		switch {
		case length == nil:
		case len(changed) < length.Min:
			changed = slices.Concat(changed, old[min(len(old), len(changed)):])
		default:
			changed = changed[:min(len(changed), length.Max)]
		}
	}
	return changed
}

// onNumbers takes a list of whole numbers for bytes, as a Go array of them is spelt so.
func (c Change) onNumbers(l Leaf, valid bool) schema.Value {
	number := func(b byte) schema.Value { return schema.Int(int64(b)) }
	items := l.Value.Items()
	if c.word != nil {
		items = nil
		for _, b := range c.word.Bytes {
			items = append(items, number(b))
		}
	}
	return schema.List(fitted(l, overlay(c, items, number(0), number), l.Value.Items(), valid)...)
}

// onInteger counts the lanes from the lowest byte, up to the width that the kind's name ends in.
func (c Change) onInteger(v schema.Value, kind string) schema.Value {
	n, isUnsigned := v.Uint()
	if signed, _ := v.Int(); !isUnsigned {
		n = uint64(signed)
	}
	if c.word != nil {
		n = c.word.Number
	}
	c.word = nil
	n = binary.LittleEndian.Uint64(c.onBytes(binary.LittleEndian.AppendUint64(nil, n)))
	bits, err := strconv.Atoi(strings.TrimLeft(kind, "uint"))
	if err != nil {
		bits = 32
	}
	spare := 64 - bits
	if strings.HasPrefix(kind, "uint") {
		return schema.Uint(n << spare >> spare)
	}
	return schema.Int(int64(n<<spare) >> spare)
}
