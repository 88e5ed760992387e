package unreal

import "encoding/binary"

// A forecast is the slot that came at this point of a scope's last property list. Objects of
// one class mostly repeat their tags in order, and comparing a tag costs far less than reading it.
type forecast struct{ slot *slot }

// A tagShape says where the parts of a slot's identity are.
type tagShape struct {
	outer tagSpan
	inner tagSpan // of an old array of structs; else empty
	// reliable is false if the identity does not tell all, or the scope has dropped the slot.
	reliable bool
}

// take passes over the next tag if it is the expected one and sound, and returns the size of its value.
// Any other tag is left to be read in full, which also words the errors.
func (f forecast) take(d *Decoder) (size int, ok bool) {
	if f.slot == nil || !f.slot.shape.reliable {
		return 0, false
	}
	const countSize = 4
	outer, inner, rest := &f.slot.shape.outer, &f.slot.shape.inner, d.data[d.at:d.end]
	if !outer.matches(rest, f.slot.identity) {
		return 0, false
	}
	size, rest = int(int32(binary.LittleEndian.Uint32(rest[outer.sizeAt:]))), rest[outer.end:]
	if size < 0 || size > len(rest) || (outer.truthAt != 0 && size != 0) {
		return 0, false
	}
	if inner.end != 0 && (size < countSize || !inner.matches(rest[countSize:size], f.slot.identity[outer.end:])) {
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
