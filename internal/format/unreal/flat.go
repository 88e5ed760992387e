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
	layout     *flatRecord
	start, end int
	value      schema.Value
}

var recordSeed = maphash.MakeSeed()

// flatRecordOf returns nil if the fields are not flat.
func flatRecordOf(fields []Field) *flatRecord {
	for _, f := range fields {
		if f.Codec.width == 0 {
			return nil
		}
	}
	return &flatRecord{fields}
}

func (r *flatRecord) read(d *Decoder) schema.Value {
	start := d.at
	end, ok := r.end(d)
	if !ok {
		return d.Record(r.fields)
	}
	data := d.data[start:end]
	recent := d.recentFor(data)
	if recent.layout == r && bytes.Equal(d.data[recent.start:recent.end], data) {
		d.at = end
		return recent.value
	}
	v := d.Record(r.fields)
	if d.err == nil {
		*recent = recentRecord{r, start, end, v}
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

// recentFor returns the one place where a record of these bytes is remembered.
func (d *Decoder) recentFor(data []byte) *recentRecord {
	const bytesForEach, most = 1024, 1024
	if d.recent == nil {
		d.recent = make([]recentRecord, min(1<<bits.Len(uint(len(d.data)/bytesForEach)), most))
	}
	return &d.recent[maphash.Bytes(recordSeed, data)&uint64(len(d.recent)-1)]
}
