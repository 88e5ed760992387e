package json

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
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
	letter, _ := utf8.DecodeRuneInString(rest[1:])
	return nil, p.errorf(`a backslash before %q is not a JSON escape; a backslash itself is written \\`, letter)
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
