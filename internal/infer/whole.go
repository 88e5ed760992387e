package infer

import (
	"iter"
	"slices"
)

// A stream gives observations without holding them.
type stream = iter.Seq[observation]

// whole returns every value at the place, of which p.seen may be a sample.
func (p *place) whole() stream {
	if p.all == nil {
		return slices.Values(p.seen)
	}
	return p.all
}

// partsOf returns the items of the lists, or the members' values of the objects.
func partsOf(all stream, c class) stream {
	return func(yield func(observation) bool) {
		for s := range all {
			if classOf(s.value)&c == 0 {
				continue
			}
			for _, item := range s.value.Items() {
				if !yield(s.of(item)) {
					return
				}
			}
			for _, m := range s.value.Members() {
				if !yield(s.of(m.Value)) {
					return
				}
			}
		}
	}
}

// membersOf returns what the objects of a place have as one field, or those of them that are one arm.
func membersOf(all stream, r role, tag, name string) stream {
	return func(yield func(observation) bool) {
		for s := range all {
			part := s.value.Get(name)
			if r == armRole {
				part = s.value
			}
			isOtherArm := r == armRole && (classOf(part) != object || armOf(part, tag) != name)
			if part.Exists() && !isOtherArm && !yield(s.of(part)) {
				return
			}
		}
	}
}

func joined(first, second stream) stream {
	return func(yield func(observation) bool) {
		for _, part := range []stream{first, second} {
			for s := range part {
				if !yield(s) {
					return
				}
			}
		}
	}
}

func anyOf(all stream, holds func(observation) bool) bool {
	for s := range all {
		if holds(s) {
			return true
		}
	}
	return false
}
