package guard_test

import (
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/savekit/guard"
)

// With a length of at most 12 and a depth of at most 3.
var texts = map[string]error{
	`"0123456789"`:  nil,
	`"0123456789" `: guard.ErrTooLong,
	`"€€€€€€€€€€"`:  nil,
	`"é€😀é€😀é€"`:    nil,
	`"é€😀é€😀é€" `:   guard.ErrTooLong,
	`"😀😀😀😀😀"`:       nil,
	`"😀😀😀😀😀" `:      guard.ErrTooLong,
	`[{[]}][[[`:     nil,
	`[{[[]]}]`:      guard.ErrTooDeep,
	`"[[[[/]]]]]"`:  nil,
	`"\"/"`:         nil,
	`"\\"/`:         guard.ErrSlash,
	`[/]`:           guard.ErrSlash,
	`[]]`:           guard.ErrUnbalanced,
	`][`:            guard.ErrUnbalanced,
	`"\`:            nil,
}

func TestCheckText(t *testing.T) {
	for text, want := range texts {
		var got error
		assert.Zero(t, testing.AllocsPerRun(1, func() { got = guard.CheckText(text, 12, 3) }), text)
		assert.Equal(t, want, got, text)
	}
}

// plainCheck is the rule as it is stated, with no thought for speed.
func plainCheck(text string, maxLength, maxDepth int) error {
	units := utf16.Encode([]rune(text))
	if len(units) > maxLength {
		return guard.ErrTooLong
	}
	depth, inString, escaped := 0, false, false
	for _, unit := range units {
		switch {
		case escaped:
			escaped = false
		case unit == '"':
			inString = !inString
		case inString:
			escaped = unit == '\\'
		case unit == '/':
			return guard.ErrSlash
		case unit == '[' || unit == '{':
			depth++
		case unit == ']' || unit == '}':
			depth--
		}
		if depth > maxDepth {
			return guard.ErrTooDeep
		}
		if depth < 0 {
			return guard.ErrUnbalanced
		}
	}
	return nil
}

func FuzzCheckText(f *testing.F) {
	for text := range texts {
		f.Add(text, uint8(12), uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, length, depth uint8) {
		maxLength := int(length)
		if !utf8.ValidString(text) {
			maxLength += len(text) // it has no length in UTF-16
		}
		require.Equal(t, plainCheck(text, maxLength, int(depth)), guard.CheckText(text, maxLength, int(depth)))
	})
}
