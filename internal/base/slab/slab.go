// Package slab cuts many short slices from few allocations, for the parts of one value.
package slab

import "unsafe"

// Of hands out slices of T. Each keeps its neighbours alive, so one slab should serve things that go together.
type Of[T any] struct {
	kept  []T // what Reuse starts from
	free  []T
	taken int
}

// Take returns n items, which are zero unless [Of.Reuse] was called. Appending to them touches no other slice.
func (s *Of[T]) Take(n int) []T {
	const mostSpare = 512
	if n > len(s.free) {
		s.free = make([]T, max(n, min(s.taken, mostSpare)))
	}
	cut := s.free[:n:n]
	s.free, s.taken = s.free[n:], s.taken+n
	return cut
}

// Reuse hands out the same memory again, which is still in the processor's cache. Nothing may hold what was taken.
func (s *Of[T]) Reuse() {
	const mostKept = 1 << 15
	if s.taken > len(s.kept) && s.taken <= mostKept {
		s.kept = make([]T, s.taken+s.taken/4)
	}
	s.free, s.taken = s.kept, 0
}

// Text hands out strings in the same way.
type Text struct{ bytes Of[byte] }

// Copy returns the bytes as a string.
func (t *Text) Copy(data []byte) string {
	own := t.bytes.Take(len(data))
	copy(own, data)
	return unsafe.String(unsafe.SliceData(own), len(own)) // nothing else can reach own
}
