package runner

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnInterruptedSearchGivesItsFindingsAndIsNoPass(t *testing.T) {
	for want, g := range map[int]game{0: faithful, 1: zeroing("/gold")} {
		inProject(t, first, withFields("gold: {type: int32, min: 1}"), yaml, "versions: [1]")
		ctx, interrupt := context.WithCancel(t.Context())
		options, executions := FuzzOptions{Options: Options{Jobs: 1}, Time: time.Hour}, 0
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
		assert.Equal(t, []string{searchInterrupted}, result.Incomplete)
		assert.Len(t, result.Findings, want)
	}
}
