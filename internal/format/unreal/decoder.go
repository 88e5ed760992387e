package unreal

import (
	"encoding/binary"
	"errors"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/slab"
	"github.com/compatcheck/compatcheck/schema"
)

// RawKey is the one member of an object that stands for bytes which were not decoded.
const RawKey = "$raw"

// A Decoder reads one span of data at a time. After an error every read gives
// zero. The values point into the data, which must not change afterwards.
type Decoder struct {
	Dialect

	data     []byte
	at, end  int
	err      error
	failedAt int
	limits   limit.Limits
	depth    int
	raw      int
	values   *int // made so far, by all the decoders of one file
	// patience is how many more bytes may be read in vain. It keeps guesses inside guesses from taking exponential time.
	patience int

	members pile[schema.Member]
	items   pile[schema.Value]
	recent  []recentRecord // by the hash of their bytes

	scopes   map[string]*scope
	slots    []*slot // in the order that they were met
	identity []byte  // of the tag being read

}

const patiencePerByte = 8

// NewDecoder returns a decoder whose span is all of data.
func NewDecoder(data []byte, dialect Dialect, limits limit.Limits) *Decoder {
	return &Decoder{
		Dialect: dialect, data: data, end: len(data), limits: limits.Filled(),
		patience: patiencePerByte*len(data) + 1<<16, scopes: map[string]*scope{}, values: new(0),
	}
}

// Beside returns a new decoder of the same data, whose values count towards the same limit.
func (d *Decoder) Beside(dialect Dialect) *Decoder {
	other := NewDecoder(d.data, dialect, d.limits)
	other.values = d.values
	return other
}

// Seek sets the span to read.
func (d *Decoder) Seek(start, end int) {
	switch {
	case start < 0 || start > end || end > len(d.data):
		d.Fail("a part from offset %d to %d does not lie within the %d bytes of data", start, end, len(d.data))
	case d.err == nil:
		d.at, d.end = start, end
	}
}

// Offset returns the place of the next byte in the data.
func (d *Decoder) Offset() int { return d.at }

// Left returns the number of bytes that remain of the span.
func (d *Decoder) Left() int { return d.end - d.at }

// Raw returns the number of bytes that have been left raw.
func (d *Decoder) Raw() int { return d.raw }

// Err returns the first error, with its offset.
func (d *Decoder) Err() error { return d.err }

// Fail records damage at the current offset.
func (d *Decoder) Fail(format string, args ...any) { d.failAt(d.at, format, args...) }

func (d *Decoder) failAt(offset int, format string, args ...any) {
	if d.err == nil {
		d.stop(limit.Errorf(offset, format, args...))
	}
}

func (d *Decoder) stop(err error) { d.err, d.failedAt, d.at = err, d.at, d.end }

// Take returns the next n bytes, or nil if there are fewer.
func (d *Decoder) Take(n int) []byte {
	if n < 0 || n > d.Left() {
		d.Fail("the data is cut off or damaged: a value needs %d bytes, with %d left", n, d.Left())
		return nil
	}
	d.at += n
	return d.data[d.at-n : d.at : d.at]
}

func (d *Decoder) unsigned(size int) uint64 {
	if d.Left() >= 8 { // a whole word is quicker to load than a part of one
		word := binary.LittleEndian.Uint64(d.data[d.at:])
		d.at += size
		return word & (1<<(8*uint(size)) - 1)
	}
	var word [8]byte
	copy(word[:], d.Take(size))
	return binary.LittleEndian.Uint64(word[:])
}

// U8 reads a byte.
func (d *Decoder) U8() uint8 { return uint8(d.unsigned(1)) }

// I32 reads a signed 32-bit integer.
func (d *Decoder) I32() int32 { return int32(d.unsigned(4)) }

// I64 reads a signed 64-bit integer.
func (d *Decoder) I64() int64 { return int64(d.unsigned(8)) }

// Bool32 reads a four-byte boolean, which must be 0 or 1.
func (d *Decoder) Bool32() bool {
	n := d.unsigned(4)
	if n > 1 {
		d.failAt(d.at-4, "a boolean is %d", n)
	}
	return n == 1
}

// Count reads the number of items that follow, each of at least that many bytes.
func (d *Decoder) Count(leastItemSize int) int {
	n := int(d.I32())
	if n < 0 || n > d.Left()/max(leastItemSize, 1) {
		d.failAt(d.at-4, "the data is cut off or damaged: a count is %d, with %d bytes left", n, d.Left())
		return 0
	}
	return n
}

// Object returns an object of a copy of the members.
func (d *Decoder) Object(members ...schema.Member) schema.Value {
	return schema.Object(d.members.keep(members)...)
}

// KeepRaw takes n bytes as they are, and counts them.
func (d *Decoder) KeepRaw(n int) schema.Value {
	data := d.Take(n)
	d.raw += len(data)
	return d.Object(schema.Member{Key: RawKey, Value: schema.Bytes(data)})
}

// RawBytes returns the bytes of a value that was left raw.
func RawBytes(v schema.Value) ([]byte, bool) {
	if members := v.Members(); len(members) == 1 && members[0].Key == RawKey {
		return members[0].Value.Bytes()
	}
	return nil, false
}

// Within reads a value of exactly n bytes, and keeps them raw if the codec does not fit.
func (d *Decoder) Within(n int, c Codec) schema.Value {
	if v, ok := d.Try(n, c); ok {
		return v
	}
	return d.KeepRaw(n)
}

// Try reads a value of exactly n bytes, or leaves all as it was. Only a limit passed is an error.
func (d *Decoder) Try(n int, c Codec) (schema.Value, bool) {
	if d.err != nil || n < 0 || n > d.Left() {
		return schema.Value{}, false
	}
	start, end, raw, values, slots := d.at, d.end, d.raw, *d.values, len(d.slots)
	d.end = start + n
	v := c.Read(d)
	fits := d.err == nil && d.Left() == 0
	d.end = end
	switch {
	case fits:
		return v, true
	case errors.Is(d.err, limit.ErrExceeded):
		d.at = end
		return schema.Value{}, false
	case d.err != nil:
		d.at = d.failedAt
	}
	d.patience -= d.at - start
	d.at, d.raw, *d.values, d.err = start, raw, values, nil
	d.forgetSlots(slots)
	return schema.Value{}, false
}

// enter goes one level deeper, and reports whether to read on. The caller lowers d.depth again.
func (d *Decoder) enter() bool {
	d.depth++
	if d.depth > d.limits.Nesting && d.err == nil {
		d.stop(d.limits.CheckNesting(d.at, d.depth))
	}
	return d.err == nil
}

// made counts values against the limit.
func (d *Decoder) made(values int) {
	*d.values += values
	if *d.values > d.limits.Values && d.err == nil {
		d.stop(d.limits.CheckValues(d.at, *d.values))
	}
}

// A pile gathers the parts of nested values on a stack, and moves each finished
// run into a slab. So no allocation trusts a count, and few are made.
type pile[T any] struct {
	stack []T
	slab  slab.Of[T]
}

func (p *pile[T]) mark() int   { return len(p.stack) }
func (p *pile[T]) push(part T) { p.stack = append(p.stack, part) }

// since takes off the stack all that was pushed since the mark.
func (p *pile[T]) since(mark int) []T {
	run := p.keep(p.stack[mark:])
	p.stack = p.stack[:mark]
	return run
}

func (p *pile[T]) keep(run []T) []T {
	kept := p.slab.Take(len(run))
	copy(kept, run)
	return kept
}
