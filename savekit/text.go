package savekit

import (
	"fmt"
	"strings"
)

// comma parts the next value from the one before, if there is one.
func comma(text []byte) []byte {
	if n := len(text); n > 0 && text[n-1] != '[' && text[n-1] != '{' {
		return append(text, ',')
	}
	return text
}

func appendKey(text []byte, key string) []byte { return append(appendString(comma(text), key), ':') }

// appendString writes U+FFFD for bytes that are not UTF-8, as JSON cannot hold them.
func appendString(text []byte, s string) []byte {
	text = append(text, '"')
	if isPlain(s) {
		return append(append(text, s...), '"')
	}
	for _, c := range []byte(strings.ToValidUTF8(s, "\uFFFD")) {
		switch {
		case c == '"' || c == '\\':
			text = append(text, '\\', c)
		case c < ' ':
			text = fmt.Appendf(text, `\u%04x`, c)
		default:
			text = append(text, c)
		}
	}
	return append(text, '"')
}

// isPlain reports whether text is ASCII that needs no escapes.
func isPlain(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}
