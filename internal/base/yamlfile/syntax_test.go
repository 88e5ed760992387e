package yamlfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSyntaxErrorsNameTheSlip(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n\tb: 1":                    `^f:2: .*not tabs`,
		"a:\u00a01\nb: 2":               `^f:1: .*no-break space`,
		"a: [b, “{in}”]":                `^f:1: .*curly quotes`,
		"```yaml\na: 1\n```":            `^f:1: .*Markdown fence`,
		"a: 1\n<<<<<<< HEAD\nb: 2":      `^f:2: .*merge conflict`,
		`a: ["C:\games\game.exe"]`:      `^f:1: .*single quotes`,
		"a: [game, -i={in}]":            `^f:1: .*braces in quotes`,
		"a:1\nb: 2":                     `^f:1: .*space after the colon`,
		"a: 1\nreason: Retired: unused": `^f:2: .*colon in quotes`,
	} {
		_, err := Parse("f", []byte(text))
		assert.Regexp(t, want, err, text)
	}
}
