package json

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
)

var errEmpty = errors.New("the file is empty")

func (p *parser) errorf(format string, args ...any) error {
	before := p.text[:p.pos]
	line := 1 + strings.Count(before, "\n")
	column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("line %d, column %d: %s (offset %d)", line, column, fmt.Sprintf(format, args...), p.offset())
}

// offset returns the current place in the file's own bytes, which may be UTF-16 and have a mark.
func (p *parser) offset() int {
	if bytes.HasPrefix(p.file, []byte("\xff\xfe")) || bytes.HasPrefix(p.file, []byte("\xfe\xff")) {
		return 2 + 2*len(utf16.Encode([]rune(p.text[:p.pos])))
	}
	return len(p.file) - len(p.text) + p.pos
}

func withHint(err error, data []byte) error {
	if guess := unity.Guess(data); guess != "" {
		return limit.Errorf(0, "the file is not JSON: %s", guess)
	}
	return err
}

func (p *parser) cutOff() error {
	p.pos = len(p.text)
	return p.errorf("the file is cut off: it ends in the middle of a JSON value")
}

func (p *parser) badKey() error {
	if !p.atEnd() && (isLetter(p.text[p.pos]) || isDigit(p.text[p.pos])) {
		return p.errorf("the key %s is unquoted; JSON needs double quotes around keys", p.nextToken())
	}
	return p.unexpected("a key in double quotes")
}

// unexpected explains what stands in the place of the wanted thing, by its usual cause if it has one.
func (p *parser) unexpected(wanted string) error {
	switch rest := p.text[p.pos:]; {
	case rest == "":
		return p.cutOff()
	case p.pos <= 1 && looksLikeUTF16(p.text):
		return errors.New("the text looks like UTF-16 with no byte-order mark, or UTF-32; save it as UTF-8")
	case strings.Trim(rest, "\x00") == "":
		return p.errorf("expected %s, but the rest of the file is zero bytes, as after an interrupted write", wanted)
	case p.relaxed && strings.HasPrefix(rest, "/*"):
		return p.errorf("the file is cut off: this comment does not end")
	case p.relaxed && rest[0] == '#':
		return p.errorf("a comment starts with // or /*, not with #")
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") || rest[0] == '#':
		return p.errorf("JSON allows no comments")
	case rest[0] == '\'':
		return p.errorf("JSON needs double quotes around strings, not single ones")
	case strings.HasPrefix(rest, "<<<<<<<"):
		return p.errorf("the file holds a merge conflict")
	}
	return p.errorf("expected %s, found %s", wanted, p.nextToken())
}

func looksLikeUTF16(text string) bool {
	return len(text) >= 4 && (text[0] == 0) != (text[1] == 0) && (text[2] == 0 || text[3] == 0)
}

// nextToken quotes the word or character at the current place.
func (p *parser) nextToken() string {
	const longest = 32
	rest := p.text[p.pos:]
	n := 0
	for n < min(len(rest), longest) && (isLetter(rest[n]) || isDigit(rest[n])) {
		n++
	}
	if n == 0 {
		_, n = utf8.DecodeRuneInString(rest)
	}
	return fmt.Sprintf("%q", rest[:n])
}
