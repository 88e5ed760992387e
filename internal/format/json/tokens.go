package json

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

const unicodeEscapeSize = len(`\u0000`)

var endsPlainText = [256]bool{'"': true, '\\': true, '\n': true, '\r': true}

// quoted reads a string. One with no escapes shares the memory of the whole text.
func (p *parser) quoted() (string, error) {
	p.pos++
	var decoded []byte
	for {
		plain := p.plainText()
		switch {
		case p.atEnd():
			return "", p.cutOff()
		case p.text[p.pos] == '"':
			p.pos++
			if decoded == nil {
				return plain, nil
			}
			return string(append(decoded, plain...)), nil
		case p.text[p.pos] != '\\':
			return "", p.errorf(`the line ends inside a string: its closing quote is missing, or a line break is not written as \n`)
		}
		var err error
		if decoded, err = p.appendEscape(append(decoded, plain...)); err != nil {
			return "", err
		}
	}
}

func (p *parser) plainText() string {
	rest := p.text[p.pos:]
	n := 0
	for n < len(rest) && !endsPlainText[rest[n]] {
		n++
	}
	p.pos += n
	return rest[:n]
}

func (p *parser) appendEscape(dst []byte) ([]byte, error) {
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	rest := p.text[p.pos:]
	if r, ok := unicodeEscape(rest); ok {
		p.pos += unicodeEscapeSize
		return p.appendCodeUnit(dst, r), nil
	}
	if len(rest) < 2 || (rest[1] == 'u' && len(rest) < unicodeEscapeSize && !strings.Contains(rest, `"`)) {
		return nil, p.cutOff()
	}
	if i := strings.IndexByte(letters, rest[1]); i >= 0 {
		p.pos += 2
		return append(dst, meanings[i]), nil
	}
	if rest[1] == 'u' {
		return nil, p.errorf(`\u needs four hexadecimal digits`)
	}
	return p.appendOwnEscape(dst)
}

func unicodeEscape(s string) (rune, bool) {
	if len(s) < unicodeEscapeSize || !strings.HasPrefix(s, `\u`) {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:unicodeEscapeSize], 16, 16)
	return rune(n), err == nil
}

// appendCodeUnit appends r, joined with the next escape if the two are a surrogate pair.
func (p *parser) appendCodeUnit(dst []byte, r rune) []byte {
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(dst, r)
	}
	low, _ := unicodeEscape(p.text[p.pos:])
	if whole := utf16.DecodeRune(r, low); whole != unicode.ReplacementChar {
		p.pos += unicodeEscapeSize
		return utf8.AppendRune(dst, whole)
	}
	// UTF-8 has no form for half a pair, so it is kept as WTF-8.
	return append(dst, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
}

func (p *parser) number() (schema.Value, error) {
	start := p.pos
	p.skipEither('-', '-')
	if digits := p.digits(); len(digits) > 1 && digits[0] == '0' {
		p.pos = start
		return schema.Value{}, p.errorf("JSON allows no leading zero in a number")
	}
	if p.skipEither('.', '.') && p.digits() == "" {
		return schema.Value{}, p.unexpected("a digit after the decimal point")
	}
	if p.skipEither('e', 'E') {
		p.skipEither('+', '-')
		if p.digits() == "" {
			return schema.Value{}, p.unexpected("a digit in the exponent")
		}
	}
	v, ok := schema.Number(p.text[start:p.pos])
	if !ok {
		return v, p.errorf("%s is not a number", strconv.Quote(p.text[start:p.pos]))
	}
	return v, nil
}

func (p *parser) skipEither(a, b byte) bool {
	if p.atEnd() || (p.text[p.pos] != a && p.text[p.pos] != b) {
		return false
	}
	p.pos++
	return true
}

func (p *parser) digits() string {
	rest := p.text[p.pos:]
	n := 0
	for n < len(rest) && isDigit(rest[n]) {
		n++
	}
	p.pos += n
	return rest[:n]
}

// skipComment passes over a whole comment, if one comes next and is allowed.
func (p *parser) skipComment() bool {
	rest, size := p.text[p.pos:], 0
	switch {
	case !p.isRelaxed():
	case strings.HasPrefix(rest, "//"):
		size = strings.IndexAny(rest, "\r\n")
		if size < 0 {
			size = len(rest)
		}
	case strings.HasPrefix(rest, "/*"):
		if inside := strings.Index(rest[2:], "*/"); inside >= 0 {
			size = inside + len("/**/")
		}
	}
	if size > 0 {
		p.pos += size
		p.met |= unity.NotStrict
	}
	return size > 0
}

// bareKey reads a word, a number, or a whole object or list, which it returns as compact JSON.
func (p *parser) bareKey(depth int) (string, error) {
	if !p.isRelaxed() {
		if c := p.peek(); isLetter(c) || isDigit(c) {
			return "", p.errorf("the key %s is unquoted; JSON needs double quotes around keys", p.nextToken())
		}
		return "", p.unexpected("a key in double quotes")
	}
	p.met |= unity.NotStrict
	// A key inside a key would be quoted once more at each level, and so double in size.
	if c := p.peek(); (c == '{' || c == '[') && !p.inKey {
		p.inKey = true
		key, err := p.value(depth)
		p.inKey = false
		return key.String(), err
	}
	start := p.pos
	for !p.atEnd() && isInBareKey(p.text[p.pos]) {
		p.pos++
	}
	if p.pos == start {
		return "", p.unexpected("a key")
	}
	return p.text[start:p.pos], nil
}

func isInBareKey(c byte) bool { return isLetter(c) || isDigit(c) || strings.IndexByte("$.+-", c) >= 0 }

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

func (p *parser) cutOff() error {
	p.pos = len(p.text)
	return p.errorf("the file is cut off: it ends in the middle of a JSON value")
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
	case p.isRelaxed() && strings.HasPrefix(rest, "/*"):
		return p.errorf("the file is cut off: this comment does not end")
	case p.isRelaxed() && rest[0] == '#':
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
