package gate_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/gate/run"
)

func TestAnInterruptedSearchGivesItsFindingsAndIsNoPass(t *testing.T) {
	for want, g := range map[int]game{0: faithful, 1: zeroing("/gold")} {
		inProject(t, first, withFields("gold: {type: int32, min: 1}"), yaml, "versions: [1]")
		ctx, interrupt := context.WithCancel(t.Context())
		options, executions := search.Options{Options: run.Options{Jobs: 1}, Time: time.Hour}, 0
		options.Progress = func(string) {
			executions++
			if executions == 20 {
				interrupt()
			}
		}
		result, err := suite(t, g).Fuzz(ctx, options)
		interrupt()
		require.NoError(t, err)
		assert.False(t, result.OK)
		assert.Equal(t, []string{"the search was interrupted"}, result.Incomplete)
		assert.Len(t, result.Findings, want)
	}
}
