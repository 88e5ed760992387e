package lua

import (
	"bytes"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/schema"
)

const space = " \t\r\n\f\v"

// peek skips white space and comments, and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for p.Left() > 0 {
		rest := p.Rest()
		switch {
		case strings.IndexByte(space, rest[0]) >= 0:
			p.Offset++
		case !bytes.HasPrefix(rest, []byte("--")):
			return rest[0]
		case longLevel(rest[2:]) >= 0:
			p.Offset += 2
			p.longText()
		default:
			p.hasComment = true
			p.Offset += span(rest, func(c byte) bool { return c != '\n' && c != '\r' })
		}
	}
	return 0
}

func span(text []byte, holds func(byte) bool) int {
	n := 0
	for n < len(text) && holds(text[n]) {
		n++
	}
	return n
}

func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.Offset++
	return true
}

func (p *parser) skip(c byte) {
	for p.peek() == c {
		p.Offset++
	}
}

func (p *parser) expect(c byte) {
	if !p.take(c) {
		p.unexpected("'" + string(c) + "'")
	}
}

func (p *parser) unexpected(wanted string) {
	if p.Err != nil {
		return
	}
	if p.Left() == 0 {
		p.Failf("%w: expected %s", cursor.ErrCutOff, wanted)
		return
	}
	found, _ := utf8.DecodeRune(p.Rest())
	p.Failf("expected %s, found %q", wanted, found)
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return ('a' <= c|0x20 && c|0x20 <= 'z') || c == '_' }
func isInWord(c byte) bool { return isLetter(c) || isDigit(c) }

// word reads a name or a keyword, or returns "".
func (p *parser) word() string {
	if !isLetter(p.peek()) {
		return ""
	}
	return string(p.Take(uint64(span(p.Rest(), isInWord))))
}

func (p *parser) takeWord(word string) bool {
	p.peek()
	if string(p.Rest()[:span(p.Rest(), isInWord)]) != word {
		return false
	}
	p.Offset += len(word)
	return true
}

// Goto is left out, as it is a name in Lua 5.1.
var keyword = regexp.MustCompile(`^(?:and|break|do|else|elseif|end|false|for|function|if|in|local|nil|not|or|repeat|return|then|true|until|while)$`)

func (p *parser) name() string {
	name := p.word()
	switch {
	case name == "":
		p.unexpected("a name")
	case keyword.MatchString(name):
		p.Offset -= len(name)
		p.Failf("%q is not data, and no code is run", name)
	}
	return name
}

// longLevel counts the signs in an opening bracket such as [==[, and is -1 for anything else.
func longLevel(text []byte) int {
	if len(text) == 0 || text[0] != '[' {
		return -1
	}
	level := span(text[1:], func(c byte) bool { return c == '=' })
	if !bytes.HasPrefix(text[1+level:], []byte("[")) {
		return -1
	}
	return level
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\n\r", "\n", "\r", "\n")

func (p *parser) longText() string {
	closer := "]" + strings.Repeat("=", longLevel(p.Rest())) + "]"
	text, _, isClosed := bytes.Cut(p.Rest()[len(closer):], []byte(closer))
	if !isClosed {
		p.Failf("%w: this long bracket is not closed", cursor.ErrCutOff)
		return ""
	}
	p.Offset += len(text) + 2*len(closer)
	return strings.TrimPrefix(lineBreaks.Replace(string(text)), "\n")
}

func (p *parser) quoted() string {
	quote := p.Byte()
	var text []byte
	for p.Left() > 0 && p.Rest()[0] != '\n' && p.Rest()[0] != '\r' {
		switch c := p.Byte(); c {
		case quote:
			return string(text)
		case '\\':
			text = append(text, p.escape()...)
		default:
			text = append(text, c)
		}
	}
	p.unexpected("the closing quote")
	return ""
}

var escapeShape = regexp.MustCompile(`^(?:[abfnrtv\\"']|\r\n?|\n\r?|z[\s\v]*|\d{1,3}|x[[:xdigit:]]{2}|u\{[[:xdigit:]]+\})`)

// escape reads what follows a backslash.
func (p *parser) escape() string {
	escape := string(escapeShape.Find(p.Rest()))
	if escape == "" {
		p.unexpected("an escape")
		return ""
	}
	p.Offset += len(escape)
	if i := strings.IndexByte("abfnrtv\\\"'\r\n", escape[0]); i >= 0 {
		return "\a\b\f\n\r\t\v\\\"'\n\n"[i : i+1]
	}
	digits, base, bits := escape, 10, 8
	switch escape[0] {
	case 'z':
		return ""
	case 'x':
		digits, base = escape[1:], 16
	case 'u':
		digits, base, bits = strings.Trim(escape, "u{}"), 16, 31
	}
	code, err := strconv.ParseUint(digits, base, bits)
	switch {
	case err != nil || !utf8.ValidRune(rune(code)):
		p.Offset -= len(escape)
		p.Failf(`the escape \%.20s is no character`, escape)
	case escape[0] == 'u':
		return string(rune(code))
	}
	return string([]byte{byte(code)})
}

func startsNumber(text []byte) bool {
	text = bytes.TrimPrefix(bytes.TrimPrefix(text, []byte("-")), []byte("."))
	return len(text) > 0 && isDigit(text[0])
}

// number reads a numeral with any minus sign before it.
func (p *parser) number() schema.Value {
	previous := byte('e') // which lets a sign come first
	literal := strings.ToLower(string(p.Rest()[:span(p.Rest(), func(c byte) bool {
		isSign := (c == '-' || c == '+') && (previous|0x20 == 'e' || previous|0x20 == 'p')
		previous = c
		return isSign || isInWord(c) || c == '.'
	})]))
	number, isValid := parseNumber(literal)
	if !isValid {
		p.Failf("%.40q is not a number", literal)
		return number
	}
	p.Offset += len(literal)
	return number
}

func parseNumber(literal string) (schema.Value, bool) {
	if n, err := strconv.ParseInt(literal, 10, 64); err == nil {
		return schema.Int(n), true
	}
	unsigned, isNegative := strings.CutPrefix(literal, "-")
	if digits, isHex := strings.CutPrefix(unsigned, "0x"); isHex {
		if n, err := strconv.ParseUint(digits, 16, 64); err == nil {
			if isNegative {
				n = -n
			}
			return schema.Int(int64(n)), true // it wraps round, as %q relies on
		}
		if !strings.Contains(digits, "p") {
			literal += "p0"
		}
	}
	f, err := strconv.ParseFloat(literal, 64)
	isTooLarge := errors.Is(err, strconv.ErrRange) && math.IsInf(f, 0)
	return schema.Float(f), (err == nil || isTooLarge) && !strings.Contains(literal, "_")
}
