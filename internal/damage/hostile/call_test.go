package hostile

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format"
)

func TestOnlyCodeCallsTheCanary(t *testing.T) {
	callsIn := func(syntax string, canaries ...string) []Mutant {
		s := subjectIn(t, syntax, Limits{})
		s.Canaries = canaries
		return slices.DeleteFunc(s.Mutants(), func(m Mutant) bool { return !m.IsCall() })
	}
	assert.Empty(t, callsIn("json", "bait"))
	assert.Empty(t, callsIn("lua"))
	assert.Empty(t, callsIn("lua", "Game.Canary, Game"), "that is not the name of a function")
	assert.NotEmpty(t, callsIn("gzip+lua", "bait"))

	calls := callsIn("lua", "bait")
	require.NotEmpty(t, calls)
	save, err := calls[0].Make()
	require.NoError(t, err)
	assert.Contains(t, string(save.Data()), "return {"+format.UnknownKey+"=bait(),")
}
