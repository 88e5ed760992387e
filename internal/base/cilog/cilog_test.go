package cilog_test

import (
	"encoding/json"
	"html"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/cilog"
)

var obeyed = regexp.MustCompile(`(?im)(^|\r)[\s\p{Z}]*::|##(vso|teamcity)?\[|section_(start|end):\d`)

func TestNoCommandIsLeft(t *testing.T) {
	for _, command := range []string{
		"::error::x", "ok\n \t::add-mask::x", "ok\r::debug::x", "\u00a0::error::x", ":::error::x", "a ##[error]x", "###[group]x",
		"a ##vso[task.complete]", "##VSO[task.complete]", "##teamcity[buildStatus]", "section_start:1:x\r\x1b[0K", `\##[a]##[b]`,
	} {
		require.Regexp(t, obeyed, command)
		assert.NotRegexp(t, obeyed, string(cilog.Text([]byte(command))))

		markup := string(cilog.Markup([]byte(command)))
		assert.NotRegexp(t, obeyed, markup)
		assert.Equal(t, command, html.UnescapeString(markup))

		encoded, err := json.Marshal(command)
		require.NoError(t, err)
		encoded = cilog.JSON(encoded)
		assert.NotRegexp(t, obeyed, string(encoded))
		var decoded string
		require.NoError(t, json.Unmarshal(encoded, &decoded))
		assert.Equal(t, command, decoded)
	}
}

func TestOtherTextStays(t *testing.T) {
	const text = "## Heading [1]\n  at std::vector::at()\n"
	assert.Equal(t, text, string(cilog.Text([]byte(text))))
	assert.Equal(t, `::error::##vso\[x]`, string(cilog.Annotations([]byte("::error::##vso[x]"))))
}
