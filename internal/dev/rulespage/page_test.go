package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
)

func TestPageIsCurrent(t *testing.T) {
	written, err := os.ReadFile("../../../docs/rules.md")
	require.NoError(t, err)
	assert.True(t, strings.ReplaceAll(string(written), "\r\n", "\n") == page(), "run go generate ./internal/dev/rulespage")
}

func TestEveryEntryIsWhole(t *testing.T) {
	all := finding.All()
	for i, r := range all {
		assert.Regexp(t, `^[a-z]+/[a-z]+(-[a-z]+)*$`, string(r.Name))
		assert.True(t, i == 0 || all[i-1].Name != r.Name, "%s is there twice", r.Name)
		assert.Contains(t, []finding.Severity{finding.Error, finding.Warning, finding.Note}, r.Severity, r.Name)
		for _, text := range []string{r.Meaning, r.Example, r.Fix} {
			assert.Regexp(t, `^\S.*\.$`, text, r.Name)
			assert.Zero(t, strings.Count(text, "`")%2, "%s: %s", r.Name, text)
		}
	}
}
