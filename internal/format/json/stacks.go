package json

import (
	"sync"

	"github.com/compatcheck/compatcheck/schema"
)

// stacks hold the children of all open containers, so that each container is allocated once, at its exact size.
type stacks struct {
	items   []schema.Value
	members []schema.Member
}

// Growing new stacks would take as much memory as the value.
var spareStacks = sync.Pool{New: func() any { return new(stacks) }}

// release keeps nothing of the text alive.
func (s *stacks) release() {
	dropFrom(&s.items, 0)
	dropFrom(&s.members, 0)
	spareStacks.Put(s)
}

func popFrom[T any](stack *[]T, first int) []T {
	top := make([]T, len(*stack)-first)
	copy(top, (*stack)[first:])
	dropFrom(stack, first)
	return top
}

func dropFrom[T any](stack *[]T, first int) {
	clear((*stack)[first:])
	*stack = (*stack)[:first]
}
