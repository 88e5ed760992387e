package gob

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format"
)

var errTruncated = errors.New("the data ends in the middle of a value")

// A reader reads gob's numbers and messages. After its first error it reads only zeros.
type reader struct {
	message []byte // what is left of the current message
	rest    []byte // the messages after it
	err     error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err, r.message, r.rest = err, nil, nil
	}
}

func (r *reader) take(n uint64) []byte {
	if n > uint64(len(r.message)) {
		r.fail(errTruncated)
		return nil
	}
	taken := r.message[:n]
	r.message = r.message[n:]
	return taken
}

func (r *reader) bytes() []byte { return r.take(r.uint()) }

func (r *reader) uint() uint64 {
	first := r.take(1)
	switch {
	case first == nil:
		return 0
	case first[0] < 0x80:
		return uint64(first[0])
	case first[0] < 0xF8:
		r.fail(errors.New("a number is longer than eight bytes"))
		return 0
	}
	var n uint64
	for _, b := range r.take(uint64(-first[0])) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (r *reader) int() int64 {
	n := r.uint()
	if n&1 != 0 {
		return ^int64(n >> 1)
	}
	return int64(n >> 1)
}

func (r *reader) float() float64 { return math.Float64frombits(bits.ReverseBytes64(r.uint())) }

// each reads a count and calls read that often. Every item takes a byte or
// more, so a false count ends with the data.
func (r *reader) each(read func()) {
	for n := r.uint(); n > 0 && r.err == nil; n-- {
		read()
	}
}

// fields calls read with the number of each field that a struct holds.
func (r *reader) fields(count int, read func(field int)) {
	field := -1
	for delta := r.uint(); delta != 0; delta = r.uint() {
		if delta > uint64(count-1-field) {
			r.fail(fmt.Errorf("a struct of %d fields holds one beyond them", count))
			return
		}
		field += int(delta)
		read(field)
	}
}

func (r *reader) definition() *definition {
	def, shapes := &definition{}, 0
	r.fields(int(textMarshalerShape)+1, func(field int) {
		def.shape = shape(field)
		shapes++
		r.fields(3, func(part int) { r.definitionPart(def, part) })
	})
	if shapes != 1 {
		r.fail(errors.New("a type definition is not of exactly one kind"))
	}
	return def
}

func (r *reader) definitionPart(def *definition, part int) {
	switch {
	case part == 0:
		def.name = r.namedID().name
	case part == 1 && def.shape == structShape:
		r.each(func() { def.fields = append(def.fields, r.namedID()) })
	case part == 1 && def.shape == mapShape:
		def.key = typeID(r.int())
	case part == 1 || def.shape == mapShape:
		def.elem = typeID(r.int())
	default:
		def.length = r.int()
	}
}

func (r *reader) namedID() (f fieldDefinition) {
	r.fields(2, func(part int) {
		if part == 0 {
			f.name = string(r.bytes())
		} else {
			f.id = typeID(r.int())
		}
	})
	return f
}

func appendUint(dst []byte, n uint64) []byte {
	if n < 0x80 {
		return append(dst, byte(n))
	}
	digits := binary.BigEndian.AppendUint64(make([]byte, 0, 8), n)[bits.LeadingZeros64(n)/8:]
	return append(append(dst, -byte(len(digits))), digits...)
}

func appendInt(dst []byte, n int64) []byte {
	if n < 0 {
		return appendUint(dst, uint64(^n)<<1|1)
	}
	return appendUint(dst, uint64(n)<<1)
}

func appendBytes[T string | []byte](dst []byte, data T) []byte {
	return append(appendUint(dst, uint64(len(data))), data...)
}

// In a struct, each field follows the step from the last field's number.
const (
	nextField   = 1
	endOfStruct = 0
)

func (f fieldDefinition) appendTo(dst []byte) []byte {
	dst = appendBytes(append(dst, nextField), f.name)
	return append(appendInt(append(dst, nextField), int64(f.id)), endOfStruct)
}

// message returns the message that defines id as def.
func (def *definition) message(id typeID) []byte {
	dst := append(appendInt(nil, -int64(id)), byte(def.shape)+1, nextField)
	dst = fieldDefinition{def.name, id}.appendTo(dst)
	switch def.shape {
	case arrayShape:
		dst = appendInt(append(dst, nextField), int64(def.elem))
		dst = appendInt(append(dst, nextField), def.length)
	case sliceShape:
		dst = appendInt(append(dst, nextField), int64(def.elem))
	case mapShape:
		dst = appendInt(append(dst, nextField), int64(def.key))
		dst = appendInt(append(dst, nextField), int64(def.elem))
	case structShape:
		dst = appendUint(append(dst, nextField), uint64(len(def.fields)))
		for _, f := range def.fields {
			dst = f.appendTo(dst)
		}
	default:
	}
	return append(dst, endOfStruct, endOfStruct)
}

// setCount changes the count inside the first message that differs, and keeps that message's own length true.
func setCount(stream, longer []byte, count uint64) []byte {
	for start := 0; start < len(stream); {
		body, end := firstMessage(stream[start:])
		otherBody, _ := firstMessage(longer[min(start, len(longer)):])
		if at := format.SharedStart(body, otherBody); at < len(body) {
			if at > 0 && body[at-1] == 0xff {
				at-- // a count above 127 starts with its width
			}
			_, width := firstUint(body[at:])
			body = slices.Concat(body[:at], appendUint(nil, count), body[at+width:])
			return slices.Concat(appendUint(slices.Clone(stream[:start]), uint64(len(body))), body, stream[start+end:])
		}
		start += end
	}
	return stream
}

func firstMessage(stream []byte) (body []byte, end int) {
	length, width := firstUint(stream)
	end = width + int(min(length, uint64(len(stream)-width)))
	return stream[width:end], end
}

func firstUint(data []byte) (n uint64, width int) {
	if len(data) == 0 {
		return 0, 0
	}
	if data[0] < 0x80 {
		return uint64(data[0]), 1
	}
	width = min(len(data), 1+int(-data[0]))
	for _, b := range data[1:width] {
		n = n<<8 | uint64(b)
	}
	return n, width
}
