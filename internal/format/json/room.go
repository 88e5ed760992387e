package json

import (
	"sync"

	"github.com/compatcheck/compatcheck/internal/base/slab"
	"github.com/compatcheck/compatcheck/schema"
)

// long is the length at which a container is measured, as growing it would take several times its memory.
const long = 1024

// A pile holds the children of all open containers that are short, so that each is allocated once, at its exact size.
type pile[T any] struct {
	stack []T
	slab  slab.Of[T]
}

type piles struct {
	items   pile[schema.Value]
	members pile[schema.Member]
}

var sparePiles = sync.Pool{New: func() any { return new(piles) }}

// release keeps nothing of the text alive.
func (p *piles) release() {
	clear(p.items.stack)
	clear(p.members.stack)
	p.items = pile[schema.Value]{stack: p.items.stack[:0]}
	p.members = pile[schema.Member]{stack: p.members.stack[:0]}
	sparePiles.Put(p)
}

// children are those of the container at an offset. They are on the pile until they have a slice of their own.
type children[T any] struct {
	pile         *pile[T]
	start, first int
	own          []T
}

func (p *pile[T]) open(start int) children[T] {
	return children[T]{pile: p, start: start, first: len(p.stack)}
}

func (c *children[T]) add(p *parser, child T) {
	if c.own != nil {
		c.own = append(c.own, child)
		return
	}
	c.pile.stack = append(c.pile.stack, child)
	if len(c.pile.stack)-c.first == long {
		c.move(p.lengthAt(c.start))
	}
}

func (c *children[T]) move(room int) {
	piled := c.pile.stack[c.first:]
	c.own = c.pile.slab.Take(max(room, len(piled)))[:len(piled)]
	copy(c.own, piled)
	clear(piled)
	c.pile.stack = c.pile.stack[:c.first]
}

func (c *children[T]) all() []T {
	if c.own == nil {
		c.move(0)
	}
	return c.own
}

// measures are what looking ahead has shown. It goes by commas, so a comment can mislead it: a length is only the room to make.
type measures struct {
	lengths     map[int]int // of the long containers, by offset
	end, commas int
}

// lengthAt returns the likely length of the long container at an offset.
// If it cannot fit the limit, it gets no room and its next value is one too many.
func (p *parser) lengthAt(start int) int {
	if start >= p.ahead.end {
		p.measure(start)
	}
	if p.ahead.commas > p.limits.Values {
		p.values = p.ahead.commas
		return 0
	}
	return p.ahead.lengths[start]
}

var (
	isBoundary = [256]bool{'"': true, '[': true, ']': true, '{': true, '}': true}
	commasIn   = [256]uint8{',': 1} // a table, as a branch on each would be guessed wrong
)

// untilBoundary returns the offset of the next quote or bracket, and the commas before it.
func untilBoundary(text string, from int) (at, commas int) {
	for at = from; at < len(text) && !isBoundary[text[at]]; at++ {
		commas += int(commasIn[text[at]])
	}
	return at, commas
}

// measure goes through the container at an offset.
func (p *parser) measure(start int) {
	type container struct{ start, length int }
	open, text, ahead := []container{{start, 1}}, p.text, &p.ahead
	ahead.lengths, ahead.end = map[int]int{}, start
	for len(open) > 0 && len(open) <= p.limits.Nesting && ahead.commas <= p.limits.Values && ahead.end < len(text) {
		at, commas := untilBoundary(text, ahead.end+1)
		inner := &open[len(open)-1]
		inner.length += commas
		ahead.commas += commas
		switch {
		case at == len(text):
		case text[at] == '"':
			at = closingQuote(text, at)
		case text[at] == '[' || text[at] == '{':
			open = append(open, container{at, 1})
		default:
			if inner.length > long {
				ahead.lengths[inner.start] = inner.length
			}
			open = open[:len(open)-1]
		}
		ahead.end = at
	}
}

func closingQuote(text string, opening int) int {
	i := opening + 1
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}
