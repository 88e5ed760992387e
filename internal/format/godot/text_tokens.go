package godot

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

type parser struct {
	cursor.Cursor
	manner
	resources *resourceTable // nil outside a resource's file
	failedAt  int
	hasCRLF   bool

	// What tells the text from that of other formats:
	isConfig, opensContainer bool
	hasOwnSyntax             bool // as Vector2(1, 2)
	isNotJSON                bool // for a key that is no string, or a line break in a string
	hasTallDictionary        bool
	leavesLayout             bool // of ConfigFile's writer
	sections, keys           int
}

func (p *parser) failf(format string, args ...any) {
	if p.Err == nil {
		p.failedAt = p.Offset
		p.Failf(format, args...)
	}
}

func (p *parser) expected(what string) {
	if p.Left() == 0 {
		p.failf("%w: %s should follow", cursor.ErrCutOff, what)
		return
	}
	found, _ := utf8.DecodeRune(p.Rest())
	p.failf("expected %s, and not %q", what, found)
}

// peek passes white space and comments, and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for p.Left() > 0 {
		switch next := p.Data[p.Offset]; {
		case next == ';':
			p.while(func(b byte) bool { return b != '\n' && b != '\r' })
		case next > ' ' || next == 0:
			return next
		default:
			p.hasCRLF = p.hasCRLF || p.startsWith("\r\n")
			p.Offset++
		}
	}
	return 0
}

func (p *parser) atEnd() bool { return p.peek() == 0 && p.Left() == 0 }

func (p *parser) startsWith(text string) bool { return bytes.HasPrefix(p.Rest(), []byte(text)) }

func (p *parser) while(belongs func(byte) bool) string {
	start := p.Offset
	for p.Left() > 0 && belongs(p.Data[p.Offset]) {
		p.Offset++
	}
	return string(p.Data[start:p.Offset])
}

func (p *parser) accept(mark byte) bool {
	if p.peek() != mark {
		return false
	}
	p.Offset++
	return true
}

func (p *parser) expect(mark byte) {
	if !p.accept(mark) {
		p.expected(strconv.QuoteRune(rune(mark)))
	}
}

// each reads items with commas between them, and the mark that ends them.
func (p *parser) each(end byte, item func()) {
	for p.Err == nil && !p.accept(end) {
		item()
		if p.peek() != end && !p.accept(',') {
			p.expected("',' or " + strconv.QuoteRune(rune(end)))
		}
	}
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return b == '_' || ('a' <= b|0x20 && b|0x20 <= 'z') }

func (p *parser) name() string {
	if !isLetter(p.peek()) {
		p.expected("a name")
	}
	return p.while(func(b byte) bool { return isLetter(b) || isDigit(b) })
}

// Godot 3.2 adds ".0" to these, as to any float with no point.
var nonFinite = map[string]string{"inf": "inf", "-inf": "-inf", "inf_neg": "-inf", "nan": "nan", "-nan": "nan"}

func (p *parser) number() schema.Value {
	p.peek()
	start := p.Offset
	literal := p.while(func(b byte) bool { return isDigit(b) || isLetter(b) || b == '.' || b == '-' || b == '+' })
	if n, err := strconv.ParseInt(literal, 10, 64); err == nil && literal[0] != '+' {
		return wires.Integer(schema.Int(n))
	}
	word, isWord := nonFinite[strings.TrimSuffix(literal, ".0")]
	digits := strings.TrimPrefix(literal, "-")
	isDecimal := strings.ContainsAny(digits, ".eE") && isDigit(digits[0]) && !strings.ContainsAny(digits, "xX_")
	if isWord {
		literal = word
	}
	if f, err := strconv.ParseFloat(literal, 64); err == nil && (isWord || isDecimal) {
		return wires.Double(f)
	}
	p.Offset = start
	if literal == "" {
		p.expected("a value")
	}
	p.failf("%.40q is not a number that Godot reads", literal)
	return schema.Int(0)
}

func (p *parser) text() string {
	p.expect('"')
	var text []byte
	for p.Left() > 0 && p.Data[p.Offset] != 0 {
		switch next := p.Byte(); {
		case next == '"':
			return string(text)
		case next == '\\' && p.Left() > 0 && p.Data[p.Offset] != 0:
			text = p.escape(text)
		case next == '\r' && p.hasCRLF && p.startsWith("\n"): // an editor has changed every line's end
		default:
			p.isNotJSON = p.isNotJSON || next == '\n'
			text = append(text, next)
		}
	}
	p.expected("the end of a string")
	return ""
}

func (p *parser) escape(text []byte) []byte {
	letter := p.Byte()
	if i := strings.IndexByte("btnfr", letter); i >= 0 {
		return append(text, "\b\t\n\f\r"[i])
	}
	switch letter {
	case 'U':
		return utf8.AppendRune(text, p.hex(6))
	case 'u':
		r := p.hex(4)
		if utf16.IsSurrogate(r) && p.startsWith(`\u`) {
			p.Offset += 2
			r = utf16.DecodeRune(r, p.hex(4))
		}
		return utf8.AppendRune(text, r)
	}
	return append(text, letter)
}

func (p *parser) hex(digits int) rune {
	n, err := strconv.ParseUint(string(p.Rest()[:min(digits, p.Left())]), 16, 32)
	switch {
	case err != nil || p.Left() < digits:
		p.failf("an escape needs %d hexadecimal digits", digits)
	case n == 0:
		p.failf("%w", errNUL)
	default:
		p.Offset += digits
	}
	return rune(n)
}
