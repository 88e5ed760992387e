package ags

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/schema"
)

// A walk goes through a layout in either direction, so that each layout is
// stated once. A step reads a field into the current object, or writes it from
// there, and returns it both ways. After an error every step does nothing.
type walk struct {
	writing bool
	data    []byte // the input, or the output so far
	err     error

	pos      int
	members  []schema.Member // of the object being read
	values   int             // read so far
	inflated int64
	limits   limit.Limits

	object schema.Value // being written
}

func newWriter(v schema.Value) *walk { return &walk{writing: true, object: v} }
func (w *walk) left() int            { return len(w.data) - w.pos }

func (w *walk) offset() int {
	if w.writing {
		return len(w.data)
	}
	return w.pos
}

func (w *walk) failAt(offset int, format string, args ...any) {
	switch {
	case w.err != nil:
	case w.writing:
		w.err = fmt.Errorf(format, args...)
	default:
		w.err = limit.Errorf(offset, format, args...)
	}
}

func (w *walk) keep(key string, v schema.Value) {
	w.countValue()
	w.members = append(w.members, schema.Member{Key: key, Value: v})
}

// take returns the next n bytes of the input, or nil if they are not there.
func (w *walk) take(what string, n int) []byte {
	if n < 0 || n > w.left() {
		w.failAt(w.pos, "%s needs %d bytes, but %d are left: the data is cut off or damaged", what, n, w.left())
	}
	if w.err != nil {
		return nil
	}
	w.pos += n
	return w.data[w.pos-n : w.pos : w.pos]
}

// word is a 32-bit number that the value does not show, such as a length. It writes n.
func (w *walk) word(what string, n int) int {
	if w.writing {
		w.data = binary.LittleEndian.AppendUint32(w.data, uint32(n))
		return n
	}
	if b := w.take(what, 4); b != nil {
		return int(int32(binary.LittleEndian.Uint32(b)))
	}
	return 0
}

// patch fills in a word that was written before it was known.
func (w *walk) patch(at, n int) {
	if w.writing && w.err == nil {
		binary.LittleEndian.PutUint32(w.data[at:], uint32(n))
	}
}

func (w *walk) wanted(key string, least, most int64) int {
	n, ok := w.object.Get(key).Int()
	if !ok || n < least || n > most {
		w.failAt(0, "%q must be a whole number from %d to %d", key, least, most)
		return 0
	}
	return int(n)
}

func (w *walk) int32(key string) int {
	if w.writing {
		return w.word(key, w.wanted(key, math.MinInt32, math.MaxInt32))
	}
	n := w.word(key, 0)
	w.keep(key, schema.Int(int64(n)))
	return n
}

func (w *walk) uint8(key string) int {
	n := 0
	if w.writing {
		n = w.wanted(key, 0, math.MaxUint8)
		w.data = append(w.data, byte(n))
	} else if b := w.take(key, 1); b != nil {
		n = int(b[0])
		w.keep(key, schema.Int(int64(n)))
	}
	return n
}

// count is the number of records that follow, each of a byte or more, which stay raw.
func (w *walk) count(key string) int {
	at, n := w.pos, w.int32(key)
	if n < 0 || (!w.writing && n > w.left()) {
		w.failAt(at, "%q is %d, which the %d bytes that follow cannot hold", key, n, w.left())
	}
	return n
}

func (w *walk) text(key string) string {
	if !w.writing {
		text := string(w.take(key, w.word(key, 0)))
		w.keep(key, schema.String(text))
		return text
	}
	v := w.object.Get(key)
	if v.Kind() != schema.StringValue {
		w.failAt(0, "%q must be text", key)
	}
	w.word(key, len(v.Text()))
	w.data = append(w.data, v.Text()...)
	return v.Text()
}

func (w *walk) held(key string) []byte {
	data, ok := w.object.Get(key).Bytes()
	if !ok && w.object.Get(key).Exists() {
		w.failAt(0, "%q must be bytes in base64", key)
	}
	return data
}

// span is n bytes that stay raw, or as many as the value holds. The value leaves out an empty one.
func (w *walk) span(key string, n int) {
	if w.writing {
		w.data = append(w.data, w.held(key)...)
	} else if b := w.take(key, n); len(b) > 0 {
		w.keep(key, schema.Bytes(b))
	}
}

// fixed is a span whose length the layout sets.
func (w *walk) fixed(key string, n int) {
	if w.writing && len(w.held(key)) != n {
		w.failAt(0, "%q must be %d bytes", key, n)
	}
	w.span(key, n)
}

// sized is a span after its length.
func (w *walk) sized(key string) { w.span(key, w.word(key, len(w.held(key)))) }

// rest is a span to the end of the input.
func (w *walk) rest(key string) { w.span(key, w.left()) }

func (w *walk) ahead(text string) bool {
	return w.left() >= len(text) && string(w.data[w.pos:w.pos+len(text)]) == text
}

func (w *walk) literal(text string) {
	switch {
	case w.writing:
		w.data = append(w.data, text...)
	case w.ahead(text) || w.left() < len(text):
		w.take(text, len(text))
	default:
		w.failAt(w.pos, "expected %s: the data is damaged", text)
	}
}

// within walks a layout as an object of its own. It writes v, or returns what it read.
func (w *walk) within(v schema.Value, layout func()) schema.Value {
	members, object := w.members, w.object
	w.members, w.object = nil, v
	layout()
	v = schema.Object(w.members...)
	w.members, w.object = members, object
	return v
}

func (w *walk) record(key string, layout func()) {
	w.keep(key, w.within(w.object.Get(key), layout))
}

// list is a count, and then that many objects.
func (w *walk) list(key string, item func()) {
	at, n := w.pos, w.word(key, len(w.object.Get(key).Items()))
	if !w.writing && (n < 0 || n > w.left()) {
		w.failAt(at, "there are said to be %d %s, which the %d bytes that follow cannot hold", n, key, w.left())
	}
	w.repeat(key, n, item)
}

// repeat is n objects.
func (w *walk) repeat(key string, n int, item func()) {
	given := w.object.Get(key).Items()
	if w.writing && len(given) != n {
		w.failAt(0, "%q must have %d items", key, n)
	}
	var read []schema.Value
	for i := 0; i < n && w.err == nil; i++ {
		if w.writing {
			w.within(given[i], item)
			continue
		}
		w.countValue()
		read = append(read, w.within(schema.Value{}, item))
	}
	w.keep(key, schema.List(read...))
}

func (w *walk) countValue() {
	w.values++
	if w.err == nil && !w.writing {
		w.err = w.limits.CheckValues(w.pos, w.values)
	}
}

// orRaw walks a layout that must reach the end of the input. If it does not
// fit, as with the extra records of a game from 2.72, those bytes stay raw.
func (w *walk) orRaw(layout func()) {
	const key = "undecoded"
	if (w.writing && w.object.Get(key).Exists()) || w.err != nil {
		w.rest(key)
		return
	}
	pos, kept, values := w.pos, len(w.members), w.values
	layout()
	if !w.writing && !errors.Is(w.err, limit.ErrExceeded) && (w.err != nil || w.left() > 0) {
		w.pos, w.members, w.values, w.err = pos, w.members[:kept], values, nil
		w.keep(key, schema.Bytes(w.take(key, w.left())))
	}
}
