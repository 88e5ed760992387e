package jsontree

import (
	"errors"
	"fmt"
	"strings"
	"sync"
)

// deepest is encoding/json's own limit, which keeps a walk of the tree within the stack.
const deepest = 10_000

// Values are allocated in blocks, each twice the last, between these sizes.
const smallBlock, largeBlock = 256, 16 << 10

// A Tree is a parsed text.
type Tree struct {
	Root Value

	// block holds the items of lists and objects that are closed.
	block []Value
	// unclosed holds the open lists and objects, each followed by its items so far, and open says where they are.
	// It stands in for recursion, so that no text can overflow the stack.
	unclosed []Value
	open     []int
}

var spareTrees = sync.Pool{New: func() any { return new(Tree) }}

// Parse reads the one value that a text holds.
func Parse(text string, maxDepth int) (*Tree, error) {
	t := spareTrees.Get().(*Tree)
	if err := t.parse(&scanner{text: text}, min(maxDepth, deepest)); err != nil {
		t.Release()
		return nil, err
	}
	return t, nil
}

// Release lets a later Parse use the tree's memory. Its strings stay good, and its values do not.
func (t *Tree) Release() {
	*t = Tree{block: t.block[:0], unclosed: t.unclosed[:0], open: t.open[:0]}
	spareTrees.Put(t)
}

func (t *Tree) parse(s *scanner, maxDepth int) error {
	s.skipSpace()
	if s.at == len(s.text) {
		return errors.New("it is empty")
	}
	for inObject := false; ; {
		t.unclosed = append(t.unclosed, Value{})
		v := &t.unclosed[len(t.unclosed)-1]
		if (inObject && !s.key(v)) || !s.value(v) {
			return s.mistake()
		}
		if v.Kind == List || v.Kind == Object {
			t.open = append(t.open, len(t.unclosed)-1)
			if len(t.open) > maxDepth {
				return fmt.Errorf("it nests deeper than %d levels", maxDepth)
			}
			inObject = v.Kind == Object
			if s.peek() != closers[v.Kind] {
				continue
			}
		}
		for len(t.open) > 0 && s.take(closers[t.innermost().Kind]) {
			t.closeInnermost()
		}
		if len(t.open) == 0 {
			break
		}
		inObject = t.innermost().Kind == Object
		if !s.take(',') {
			return s.mistake()
		}
	}
	if strings.TrimSpace(s.text[s.at:]) != "" {
		return fmt.Errorf("it goes on after its end, at byte %d", s.at)
	}
	t.Root = t.unclosed[0]
	return nil
}

var closers = [...]byte{List: ']', Object: '}'}

func (t *Tree) innermost() *Value { return &t.unclosed[t.open[len(t.open)-1]] }

func (t *Tree) closeInnermost() {
	first := t.open[len(t.open)-1] + 1
	items := t.unclosed[first:]
	if len(items) > cap(t.block)-len(t.block) {
		t.block = make([]Value, 0, max(len(items), smallBlock, min(2*cap(t.block), largeBlock)))
	}
	t.block = append(t.block, items...)
	t.innermost().Items = t.block[len(t.block)-len(items):]
	t.unclosed, t.open = t.unclosed[:first], t.open[:len(t.open)-1]
}
