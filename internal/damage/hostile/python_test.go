package hostile

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
)

func TestCanaryIsNamedAsPythonDoes(t *testing.T) {
	for _, c := range []struct{ mutation, want string }{
		{"canary-py-object", `{"py/object":"game.traps.Bait"}`},
		{"canary-py-reduce", `{"py/reduce":[{"py/type":"game.traps.Bait"},{"py/tuple":[]}]}`},
		{"canary-yaml-apply", `{"$type":"!!python/object/apply:game.traps.Bait"}`},
	} {
		s := subjectIn(t, "json", Limits{})
		s.Canaries = []string{"game.traps.Bait"}
		assert.Contains(t, string(s.made(t, c.mutation, "")), c.want)

		s.Canaries = []string{"Game.Bait, Game"}
		assert.False(t, slices.ContainsFunc(s.Mutants(), func(m Mutant) bool { return m.Name == c.mutation }), "for a .NET name")
	}
}

func TestPickleIsReplacedInsideItsWrapper(t *testing.T) {
	format, err := formats.Parse("gzip+opaque")
	require.NoError(t, err)
	saveOf := func(content string) *BaseSave {
		data, err := formats.Rewrap(format, []byte(content))
		require.NoError(t, err)
		return &BaseSave{Format: format, Save: formats.SingleFile(data), Canaries: []string{"game.traps.Bait"}}
	}

	pickle, err := formats.Plain(format, saveOf("\x80\x02}q\x00.").made(t, "gzip/canary-pickle", ""))
	require.NoError(t, err)
	assert.Equal(t, "\x80\x02cgame.traps\nBait\n)R.", string(pickle))
	assert.False(t, slices.ContainsFunc(saveOf("no pickle.").Mutants(), func(m Mutant) bool { return m.Canary }))
}
