package jsontree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"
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

// A scanner reads tokens. A method that returns false leaves it at the byte to blame.
type scanner struct {
	text string
	at   int
}

func (s *scanner) mistake() error {
	if s.at >= len(s.text) {
		return fmt.Errorf("it is not JSON: %w", io.ErrUnexpectedEOF)
	}
	return fmt.Errorf("it is not JSON: unexpected %q at byte %d", s.text[s.at:s.at+1], s.at)
}

var isSpace = [256]bool{' ': true, '\t': true, '\r': true, '\n': true}

func (s *scanner) skipSpace() {
	at := s.at
	for at < len(s.text) && isSpace[s.text[at]] {
		at++
	}
	s.at = at
}

// peek returns the first byte of the next token, or 0 at the end.
func (s *scanner) peek() byte {
	s.skipSpace()
	if s.at < len(s.text) {
		return s.text[s.at]
	}
	return 0
}

// take moves past the next token if it is this one.
func (s *scanner) take(token byte) bool {
	s.skipSpace()
	return s.accept(token)
}

// accept is take within a token, where no space may come.
func (s *scanner) accept(c byte) bool {
	if s.at < len(s.text) && s.text[s.at] == c {
		s.at++
		return true
	}
	return false
}

func (s *scanner) key(v *Value) bool { return s.peek() == '"' && s.quoted(&v.Key) && s.take(':') }

// value reads a scalar, or the bracket that opens a list or an object.
func (s *scanner) value(v *Value) bool {
	switch s.peek() {
	case '"':
		v.Kind = String
		return s.quoted(&v.Text)
	case '[':
		v.Kind = List
		return s.accept('[')
	case '{':
		v.Kind = Object
		return s.accept('{')
	case 't':
		v.Kind, v.Text = Bool, "true"
		return s.word(v.Text)
	case 'f':
		v.Kind, v.Text = Bool, "false"
		return s.word(v.Text)
	case 'n':
		return s.word("null")
	}
	start := s.at
	ok := s.number()
	v.Kind, v.Text = Number, s.text[start:s.at]
	return ok
}

func (s *scanner) word(word string) bool {
	for i := range len(word) {
		if !s.accept(word[i]) {
			return false
		}
	}
	return true
}

func (s *scanner) number() bool {
	s.accept('-')
	if !s.accept('0') && !s.digits() {
		return false
	}
	if s.accept('.') && !s.digits() {
		return false
	}
	if s.accept('e') || s.accept('E') {
		_ = s.accept('+') || s.accept('-')
		return s.digits()
	}
	return true
}

func (s *scanner) digits() bool {
	start := s.at
	for s.at < len(s.text) && '0' <= s.text[s.at] && s.text[s.at] <= '9' {
		s.at++
	}
	return s.at > start
}

// quoted leaves the rare string that has escapes, or is not UTF-8, to encoding/json.
func (s *scanner) quoted(contents *string) bool {
	text, start, hasEscapes := s.text, s.at, false
	var allBits byte
	for at := start + 1; at < len(text); at++ {
		switch c := text[at]; {
		case c > '"' && c != '\\':
			allBits |= c
		case c == '"':
			*contents, s.at = text[start+1:at], at+1
			if hasEscapes || (allBits >= utf8.RuneSelf && !utf8.ValidString(*contents)) {
				return s.unescape(start, contents)
			}
			return true
		case c == '\\':
			at, hasEscapes = at+1, true
		case c < ' ':
			s.at = at
			return false
		}
	}
	s.at = len(text)
	return false
}

func (s *scanner) unescape(start int, contents *string) bool {
	err := json.Unmarshal([]byte(s.text[start:s.at]), contents)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		s.at = start + int(bad.Offset) - 1
	}
	return err == nil
}
