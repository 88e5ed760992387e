package process

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOutputKeepsBothEnds(t *testing.T) {
	text := "start" + strings.Repeat("-", 100_000) + "end"
	for _, piece := range []int{7, 5000, len(text)} {
		output := NewOutput()
		for i := 0; i < len(text); i += piece {
			_, err := output.Write([]byte(text[i:min(i+piece, len(text))]))
			require.NoError(t, err)
		}
		assert.Equal(t, text[:keptAtEachEnd]+"\n… 83624 bytes left out …\n"+text[len(text)-keptAtEachEnd:], output.String())
		output.Reset()
		assert.Empty(t, output.String())
	}
}

func TestAllowanceGrowsWithTheSave(t *testing.T) {
	assert.Equal(t, time.Second, Allowance(time.Second, 1000))
	assert.Equal(t, 3*time.Second, Allowance(time.Second, 1<<20))
}

func TestMessageOfSeveralLines(t *testing.T) {
	assert.Equal(t, "1 error in Save hp is missing See the manual", Message("1 error in Save\r\n  hp is missing\r\nSee the manual\r\n"))
	assert.Equal(t, "game.lua:1: no hp", Message("game.lua:1: no hp\nstack traceback:\n\t[C]: in ?\n"))
}

func TestCause(t *testing.T) {
	const traceback = "Traceback (most recent call last):\n  File \"game.py\", line 3\n    load()\n"
	for output, want := range map[string]string{
		"": "",
		traceback + "KeyError: 'hp'\n\nDuring handling:\n\n" + traceback + "ValueError: bad\nbye\n": "ValueError: bad",
		"loading\npanic: no chest\n\ngoroutine 1 [running]:\nmain.main()\n":                         "panic: no chest",
		"Unhandled exception. System.FormatException: bad\r\n   at Game.Load()\r\n":                 "System.FormatException: bad",
		"\nUnhandled Exception:\nSystem.Exception: bad\n  at Game.Load ()\n[ERROR] FATAL\n":         "System.Exception: bad",
		"Exception in thread \"main\" java.io.EOFException\n\tat Game.load\n":                       "java.io.EOFException",
		"thread 'main' panicked at src/main.rs:2:5:\nno chest\nnote: a hint\n":                      "panicked at src/main.rs:2:5: no chest",
		"terminate called after throwing an instance of 'std::out_of_range'\n  what():  at\n":       "std::out_of_range at",
		"game.js:1\n^\n\nTypeError: no hp\n    at load (game.js:1)\n\nNode.js v22\n":                "TypeError: no hp",
		"FormError: [\n  \"no hp\"\n]\n    at load (game.js:1)\n\nNode.js v22\n":                    `FormError: [ "no hp" ]`,
		"lua: game.lua:1: no hp\nstack traceback:\n\t[C]: in ?\n":                                   "lua: game.lua:1: no hp",
		"loading\n\x1b[31mtoo\x07 new\x1b[0m\n  detail\n\n":                                         "too new",
		strings.Repeat("é", 300): strings.Repeat("é", 200) + "…",
	} {
		assert.Equal(t, want, Cause(output))
	}
}
