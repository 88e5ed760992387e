package hostile

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

// countAttacks make each length and count promise more than the file holds. A count is
// found, whatever the format, as the first place where the bytes differ once it is one more.
func (s *Subject) countAttacks() []Attack {
	if _, syntax := layersOf(s.Format, s.root()); s.Schema == nil || (syntax == jsonSyntax && !s.Save.IsFolder()) {
		return nil
	}
	var all []Attack
	for _, at := range sitesOf(s.root(), s.Value) {
		longer := at.longer()
		if !longer.Exists() {
			continue
		}
		for _, c := range []struct {
			name, words string
			count       uint64
		}{{"huge-count", "a length of 268 million", 1 << 28}, {"negative-count", "a length with every bit set", math.MaxUint64}} {
			e := at.edits([]change{{name: c.name, words: c.words, part: longer}})[0]
			all = append(all, Attack{
				Mutation: e.Mutation, File: formats.FileAt(s.root(), e.Pointer), Edit: &e,
				Make: func() (formats.Save, error) { return s.withCount(e, c.count) },
			})
		}
	}
	return all
}

// longer returns the site's value with a length of one more, if it has a length.
func (s *site) longer() schema.Value {
	switch items, members := s.value.Items(), s.value.Members(); {
	case s.typ.Wire == "fixed":
	case s.is(schema.KindString):
		return schema.String(s.value.Text() + "a")
	case s.is(schema.KindBytes):
		data, _ := s.value.Bytes()
		return schema.Bytes(slices.Concat(data, []byte{1}))
	case len(items) > 0 && !s.is(schema.KindAny):
		return schema.List(slices.Concat(items, items[:1])...)
	case len(members) > 0 && s.is(schema.KindMap):
		return schema.Object(slices.Concat(members, members[:1])...)
	}
	return schema.Value{}
}

// changedFile opens the first file that differs between two saves, in both.
func (s *Subject) changedFile(a, b formats.Save) (before, after *file, ok bool) {
	for i := range min(len(a), len(b)) {
		if a[i].Name == b[i].Name && !slices.Equal(a[i].Data, b[i].Data) {
			return s.openFile(a, i), s.openFile(b, i), true
		}
	}
	return nil, nil, false
}

func (s *Subject) withCount(longer Edit, count uint64) (formats.Save, error) {
	same, err := s.encode(s.Value)
	other, otherErr := s.encode(longer.Apply(s.Value))
	if err != nil || otherErr != nil {
		return nil, ErrDoesNotFit
	}
	f, changed, ok := s.changedFile(same, other)
	if !ok || f.syntax == jsonSyntax {
		return nil, ErrDoesNotFit
	}
	data := f.plain.data
	if f.syntax == gobSyntax {
		return f.with(f.plain, withGobCount(data, changed.plain.data, count))
	}
	at := sharedStart(data, changed.plain.data)
	if at == len(data) {
		return nil, ErrDoesNotFit
	}
	if longer.Type.Wire == "varint" {
		_, width := binary.Uvarint(data[at:])
		return f.with(f.plain, slices.Concat(data[:at], binary.AppendUvarint(nil, count), data[at+max(width, 1):]))
	}
	width := map[string]int{"int8": 1, "uint8": 1, "int16": 2, "uint16": 2, "int64": 8, "uint64": 8}[longer.Type.Wire]
	if width == 0 {
		width = 4
	}
	if width < 4 && count != math.MaxUint64 {
		count = 1<<(8*width-1) - 1
	}
	return f.with(f.plain, overwritten(data, at, binary.LittleEndian.AppendUint64(nil, count)[:width]))
}

func sharedStart(a, b []byte) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// withGobCount changes the count inside the first message that differs, and keeps that message's own length true.
func withGobCount(stream, longer []byte, count uint64) []byte {
	for start := 0; start < len(stream); {
		body, end := gobMessage(stream[start:])
		otherBody, _ := gobMessage(longer[min(start, len(longer)):])
		if at := sharedStart(body, otherBody); at < len(body) {
			if at > 0 && body[at-1] == 0xff {
				at-- // a count above 127 starts with its width
			}
			_, width := gobUint(body[at:])
			body = slices.Concat(body[:at], appendGobUint(nil, count), body[at+width:])
			return slices.Concat(appendGobUint(slices.Clone(stream[:start]), uint64(len(body))), body, stream[start+end:])
		}
		start += end
	}
	return stream
}

func gobMessage(stream []byte) (body []byte, end int) {
	length, width := gobUint(stream)
	end = width + int(min(length, uint64(len(stream)-width)))
	return stream[width:end], end
}

func gobUint(data []byte) (n uint64, width int) {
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

func appendGobUint(dst []byte, n uint64) []byte {
	if n < 0x80 {
		return append(dst, byte(n))
	}
	digits := binary.BigEndian.AppendUint64(nil, n)[bits.LeadingZeros64(n)/8:]
	return append(append(dst, -byte(len(digits))), digits...)
}
