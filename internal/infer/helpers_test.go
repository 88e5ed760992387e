package infer_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

func parse(t *testing.T, texts ...string) []schema.Value {
	t.Helper()
	values := make([]schema.Value, len(texts))
	for i, text := range texts {
		var err error
		values[i], err = json.Parse([]byte(text))
		require.NoError(t, err, text)
	}
	return values
}

// series infers one version from each text, whose saves are set apart by " | ".
func series(t *testing.T, texts ...string) infer.Result {
	t.Helper()
	groups := make([][]schema.Value, len(texts))
	for i, text := range texts {
		groups[i] = parse(t, strings.Split(text, " | ")...)
	}
	return soundSeries(t, groups)
}

// soundSeries infers, and checks what must hold of any result: each schema
// survives being written and read, and admits its own samples.
func soundSeries(t *testing.T, groups [][]schema.Value) infer.Result {
	t.Helper()
	versions := make([]infer.Version, len(groups))
	for i, saves := range groups {
		versions[i] = infer.Version{Label: strconv.Itoa(i + 1), Saves: saves}
	}
	result := infer.Series(registry.Default, versions, infer.FindStamp(groups))
	for i, version := range result.History {
		text := version.Schema.Marshal()
		read, err := schema.Parse("schema.yaml", text)
		require.NoError(t, err, "%s", text)
		require.Equal(t, noteLine.ReplaceAllString(string(text), ""), string(read.Marshal()))
		for _, save := range groups[i] {
			require.NoError(t, read.Validate(save), "%s\n%s", text, save)
			require.Empty(t, read.Compare(save, save), "%s\n%s", text, save)
		}
	}
	_, err := result.History.Changes()
	require.NoError(t, err)
	return result
}

var noteLine = regexp.MustCompile(`(?m)^ *# .*\n`)

func rootOf(t *testing.T, saves string) *schema.Type {
	t.Helper()
	return series(t, saves).History[0].Schema.Root
}

// changesAt lists the changes of at least that level as "rule path".
func changesAt(t *testing.T, level schema.Level, result infer.Result) []string {
	t.Helper()
	changes, err := result.History.Changes()
	require.NoError(t, err)
	var lines []string
	for _, c := range changes {
		if c.Level >= level {
			lines = append(lines, string(c.Rule)+" "+c.Path)
		}
	}
	return lines
}
