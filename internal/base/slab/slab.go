// Package slab cuts many short slices from few allocations, for the parts of one value.
package slab

import "unsafe"

// Of hands out slices of T. Each keeps its neighbours alive, so one slab should serve things that go together.
type Of[T any] struct {
	free  []T
	taken int
}

// Take returns n items that are zero. Appending to them touches no other slice.
func (s *Of[T]) Take(n int) []T {
	const mostSpare = 512
	if n > len(s.free) && n > mostSpare/8 {
		return make([]T, n) // and what is free is not given up for it
	}
	if n > len(s.free) {
		s.free = make([]T, max(n, min(s.taken, mostSpare)))
	}
	cut := s.free[:n:n]
	s.free, s.taken = s.free[n:], s.taken+n
	return cut
}

// Text hands out strings in the same way.
type Text struct{ bytes Of[byte] }

// Copy returns the bytes as a string.
func (t *Text) Copy(data []byte) string {
	own := t.bytes.Take(len(data))
	copy(own, data)
	return unsafe.String(unsafe.SliceData(own), len(own)) // nothing else can reach own
}
