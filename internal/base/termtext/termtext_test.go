package termtext

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		`plain "é" 勇者 🎮 \n`:     `plain "é" 勇者 🎮 \n`,
		"\x1b[2J\x1b]0;title\a": `\x1b[2J\x1b]0;title\a`,
		"a\r\nb\tc\x00\x7f":     `a\r\nb\tc\x00\x7f`,
		"\u009b31m\u202e\u2028": `\u009b31m\u202e\u2028`,
		"\x9b\xff":              `\x9b\xff`,
	} {
		assert.Equal(t, want, Safe(text))
		assert.Equal(t, want, Safe(want), "safe text stays as it is")
	}
}

func TestLines(t *testing.T) {
	assert.Equal(t, []string{"error", "    at load", "50%", `\x1b[2J`}, Lines("\x1b[1;31merror\x1b[0m\r\n\n\tat load \n50%\r\x1b[2J\n"))
}

func TestWidthAndCut(t *testing.T) {
	assert.Equal(t, 6, Width("勇者e\u0301!"))
	assert.Equal(t, "abcd", Cut("abcd", 4))
	assert.Equal(t, "abc…", Cut("abcde", 4))
	assert.Equal(t, "勇…", Cut("勇者勇者", 4))
}
