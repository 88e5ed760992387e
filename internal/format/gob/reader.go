package gob

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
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

func (r *reader) nextMessage() {
	r.message = r.rest
	message := r.bytes()
	r.message, r.rest = message, r.message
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
