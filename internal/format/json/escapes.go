package json

import (
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/format/json/unity"
)

// An ownEscape is one that a serializer writes and reads, and JSON lacks.
type ownEscape struct {
	meaning string
	// style marks the root of a file that has it.
	style  uint16
	writer string
	wire   unity.Dialect
}

var ownEscapes = map[rune]ownEscape{
	'“': {"“", unity.EasySaveEscapes, "Easy Save 3", unity.EasySave},
	'”': {"”", unity.EasySaveEscapes, "Easy Save 3", unity.EasySave},
	'0': {"\x00", unity.FullSerializerEscapes, "FullSerializer", unity.FullSerializer},
	'a': {"\a", unity.FullSerializerEscapes, "FullSerializer", unity.FullSerializer},
}

// appendOwnEscape reads an escape that is not JSON's.
func (p *parser) appendOwnEscape(dst []byte) ([]byte, error) {
	letter, size := utf8.DecodeRuneInString(p.text[p.pos+1:])
	escape, isKnown := ownEscapes[letter]
	switch {
	case letter == 'v':
		// Godot writes it, and leaves no mark by which to know its files. It cannot read it, which a second load shows.
		p.pos += 1 + size
		return append(dst, '\v'), nil
	case !isKnown:
		return nil, p.errorf(`a backslash before %q is not a JSON escape; a backslash itself is written \\`, letter)
	case p.allowed&escape.style == 0:
		return nil, p.errorf("a backslash before %q is not a JSON escape; if %s wrote it, give the schema's root `wire: %s`", letter, escape.writer, escape.wire)
	}
	p.pos += 1 + size
	p.met |= escape.style
	return append(dst, escape.meaning...), nil
}

// easySaveEscapes are all that Easy Save needs. Its reader ends a string at a curly quote, and takes \u for the letter u.
var easySaveEscapes = strings.NewReplacer(
	`"`, `\"`, `\`, `\\`, "“", `\“`, "”", `\”`, "\b", `\b`, "\f", `\f`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

func appendEasySaveText(dst []byte, text string) []byte {
	dst = append(dst, '"')
	dst = append(dst, easySaveEscapes.Replace(text)...)
	return append(dst, '"')
}
