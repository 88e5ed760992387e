package jsontree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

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
