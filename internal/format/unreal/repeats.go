package unreal

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"

	"github.com/compatcheck/compatcheck/schema"
)

// A width is the number of bytes of a number or a text, and 0 for any other layout.
type width int

const (
	textWidth width = -1 - iota // as its length says
	realWidth                   // as the dialect says
)

// A flatRecord has only numbers and texts, so its bytes alone decide its value. A world repeats the
// same references, scales and colours thousands of times, and values never change, so equal ones are made once.
type flatRecord struct{ fields []Field }

// A recentRecord is a value that was read without error.
type recentRecord struct {
	layout *flatRecord
	data   []byte
	value  schema.Value
}

var recordSeed = maphash.MakeSeed()

func (r *flatRecord) read(d *Decoder) schema.Value {
	start := d.at
	end, ok := r.end(d)
	if !ok {
		return d.Record(r.fields)
	}
	const bytesForEach, most = 1024, 1024
	if d.recent == nil {
		d.recent = make([]recentRecord, min(1<<bits.Len(uint(len(d.data)/bytesForEach)), most))
	}
	data := d.data[start:end]
	recent := &d.recent[maphash.Bytes(recordSeed, data)&uint64(len(d.recent)-1)]
	if recent.layout == r && bytes.Equal(recent.data, data) {
		d.at = end
		return recent.value
	}
	v := d.Record(r.fields)
	if d.err == nil {
		*recent = recentRecord{r, data, v}
	}
	return v
}

// end finds where the next record ends, unless it is cut off or has a text in UTF-16.
func (r *flatRecord) end(d *Decoder) (int, bool) {
	at := d.at
	for i := range r.fields {
		size := int(r.fields[i].Codec.width)
		switch width(size) {
		case realWidth:
			size = 4
			if d.Doubles {
				size = 8
			}
		case textWidth:
			if d.end-at < 4 {
				return 0, false
			}
			size = int(int32(binary.LittleEndian.Uint32(d.data[at:])))
			at += 4
		}
		if size < 0 || size > d.end-at {
			return 0, false
		}
		at += size
	}
	return at, true
}

// A tagShape says where the parts of a slot's identity are.
type tagShape struct {
	outer tagSpan
	inner tagSpan // of an old array of structs; else empty
	// reliable is false if the identity does not tell all, or the scope has dropped the slot.
	reliable bool
}

// takeExpected passes over the next tag if it is that of the slot and sound, and returns the size of its value.
// Objects of one class mostly repeat their tags in order, and comparing a tag costs far less than reading it.
// Any other tag is left to be read in full, which also words the errors.
func (d *Decoder) takeExpected(s *slot) (size int, ok bool) {
	if s == nil || !s.shape.reliable {
		return 0, false
	}
	const countSize = 4
	outer, inner, rest := &s.shape.outer, &s.shape.inner, d.data[d.at:d.end]
	if !outer.matches(rest, s.identity) {
		return 0, false
	}
	size, rest = int(int32(binary.LittleEndian.Uint32(rest[outer.sizeAt:]))), rest[outer.end:]
	if size < 0 || size > len(rest) || (outer.truthAt != 0 && size != 0) {
		return 0, false
	}
	if inner.end != 0 && (size < countSize || !inner.matches(rest[countSize:size], s.identity[outer.end:])) {
		return 0, false
	}
	d.at += outer.end
	return size, true
}

// fromStart returns the span with its offsets counted from the start of the tag.
func (s tagSpan) fromStart() tagSpan {
	return tagSpan{0, s.end - s.start, s.sizeAt - s.start, max(s.truthAt-s.start, 0), s.truthMask}
}

// matches reports whether data starts with the tag of that identity, whatever its size and truth.
func (s *tagSpan) matches(data []byte, identity string) bool {
	if len(data) < s.end || string(data[:s.sizeAt]) != identity[:s.sizeAt] {
		return false
	}
	from := s.sizeAt + 4
	if s.truthAt != 0 {
		if string(data[from:s.truthAt]) != identity[from:s.truthAt] || data[s.truthAt]&^s.truthMask != identity[s.truthAt] {
			return false
		}
		from = s.truthAt + 1
	}
	return string(data[from:s.end]) == identity[from:s.end]
}
