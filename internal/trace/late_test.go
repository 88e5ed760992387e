package trace_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/reports"
)

// checkFor gives the gate the time for so many loads. It needs a clock of its own.
func (g *game) checkFor(loads int) *reports.Result {
	quick := g.load
	defer func() { g.load = quick }()
	g.load = func(s save) {
		time.Sleep(time.Second)
		quick(s)
	}
	options := g.options()
	options.Deadline = time.Now().Add(time.Duration(loads) * time.Second)
	result, err := gate.Check(g.Context(), g.open(), options)
	require.NoError(g, err)
	return result
}

func TestADeadlineRaisesNoFalseAlarm(t *testing.T) {
	for _, c := range sound {
		t.Run(c.name, withoutWaiting(func(t *testing.T) {
			g := newGame(t, c.load, c.versions...)
			g.record()
			for _, loads := range []int{0, 5, 8, 13, 21, 34, 55} {
				result := g.checkFor(loads)
				assert.True(t, result.OK, "with time for %d loads: %v", loads, named(result.Findings))
			}
		}))
	}
}

func TestWithNoTimeAtAllStoredSavesAreStillJudged(t *testing.T) {
	t.Run("", withoutWaiting(func(t *testing.T) {
		g, r := newHero(t)
		g.record()
		g.loads.Store(0)
		result := g.checkFor(0)
		assert.True(t, result.OK)
		assert.True(t, result.OutOfTime)
		assert.Contains(t, result.Skipped, reports.Skip{Check: "generated saves", Version: "1", Reason: "there was no time for 24 of 24 saves"})
		few := g.loads.Swap(0)
		assert.False(t, g.checkFor(10_000).OutOfTime)
		assert.Less(t, 3*few, g.loads.Load())

		r.secondsInMinute = 6
		assert.Equal(t, []string{"forward/changed /seconds"}, named(g.checkFor(0).Findings))
		r.secondsInMinute, r.dropsGold = 60, true
		assert.Equal(t, []string{"forward/lost /gold"}, named(g.checkFor(0).Findings))
	}))
}
