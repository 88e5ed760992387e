package play

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

var game = target.Abilities{Actions: []string{"dig", "build"}, Ops: []target.Op{target.OpSaveChanges}}

func TestDrawnMovesRepeatAndLoadOnlyWhatWasSaved(t *testing.T) {
	loads := 0
	for index := range 100 {
		sequence := Draw(game, 1, index)
		require.Len(t, sequence, 2+index%23)
		require.Equal(t, sequence, Draw(game, 1, index))
		saves := 0
		for _, m := range sequence {
			switch m.Op {
			case target.OpSave, target.OpSaveChanges:
				saves++
			case target.OpLoad:
				loads++
				assert.Less(t, m.Which, saves)
			default:
			}
		}
	}
	assert.Positive(t, loads)
}

// failsIfBuiltAndReloaded fails once something large is built and a load follows.
func failsIfBuiltAndReloaded(sequence Moves) bool {
	built := slices.IndexFunc(sequence, func(m oracles.Move) bool { return m.Name == "build" && m.Amount >= 2 })
	return built >= 0 && slices.ContainsFunc(sequence[built:], func(m oracles.Move) bool { return m.Op == target.OpLoad })
}

func TestShortenLeavesOnlyWhatFails(t *testing.T) {
	shortened := 0
	for index := range 100 {
		if sequence := Draw(game, 1, index); failsIfBuiltAndReloaded(sequence) {
			short := Shorten(sequence, 400, failsIfBuiltAndReloaded)
			require.Len(t, short, 3, "a load needs a save")
			assert.Contains(t, short, act("build", 0, 2))
			shortened++
		}
	}
	assert.Greater(t, shortened, 10)
}

func TestShortenKeepsToItsBudget(t *testing.T) {
	sequence, asked := Draw(game, 1, 22), 0
	assert.Equal(t, sequence, Shorten(sequence, 5, func(Moves) bool {
		asked++
		return false
	}))
	assert.Equal(t, 5, asked)
	assert.Empty(t, Shorten(sequence, 400, func(Moves) bool { return true }))
}
