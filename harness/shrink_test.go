package harness_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/harness"
	"github.com/compatcheck/compatcheck/schema"
)

// A Crowd is a [World] whose list may shrink.
type Crowd struct {
	Actors []Actor `json:"actors"`
}

// losesCounts saves and loads a crowd as a game would that keeps counts in 16 bits.
func losesCounts(tb testing.TB, crowd Crowd) bool {
	data, err := saveJSON(crowd)
	require.NoError(tb, err)
	loaded, err := loadJSON[Crowd](data)
	require.NoError(tb, err)
	for _, actor := range loaded.Actors {
		for i, stack := range actor.Inventory {
			actor.Inventory[i].Count = int32(int16(stack.Count))
		}
	}
	return !cmp.Equal(crowd, loaded, cmpopts.EquateEmpty())
}

// shrinker returns what shrinks a failing world of 200 actors, the same for the same seed, within the gate's budget.
func shrinker(tb testing.TB) func(seed int64) (small Crowd, calls int) {
	const budget, pastThePairs = 400, 1000
	_, worlds := describe[World](tb)
	toCrowd, crowds := describe[Crowd](tb)
	starts := map[int64]schema.Value{}
	return func(seed int64) (small Crowd, calls int) {
		if !starts[seed].Exists() {
			cases, err := worlds.Cases(seed)
			require.NoError(tb, err)
			starts[seed], err = cases.At(pastThePairs)
			require.NoError(tb, err)
			require.Len(tb, toCrowd(starts[seed]).Actors, worldActors)
			require.True(tb, losesCounts(tb, toCrowd(starts[seed])))
		}
		small = toCrowd(crowds.Minimize(starts[seed], budget, func(v schema.Value) bool {
			calls++
			return losesCounts(tb, toCrowd(v))
		}))
		return small, calls
	}
}

func TestATruncatedCountShrinksToOneItem(t *testing.T) {
	shrink := shrinker(t)
	for seed := range int64(10) {
		small, calls := shrink(seed)
		assert.Less(t, calls, 300)
		require.Len(t, small.Actors, 1)
		require.Len(t, small.Actors[0].Inventory, 1)
		assert.Contains(t, []int32{1 << 15, -1<<15 - 1}, small.Actors[0].Inventory[0].Count)

		again, callsAgain := shrink(seed)
		assert.Equal(t, small, again)
		assert.Equal(t, calls, callsAgain)
	}
}

// BenchmarkShrink's op shrinks one of twenty worlds.
func BenchmarkShrink(b *testing.B) {
	const seeds = 20
	shrink := shrinker(b)
	var mostCalls, mostActors, mostItems int
	for seed := range int64(seeds) {
		small, calls := shrink(seed)
		mostCalls, mostActors, mostItems = max(mostCalls, calls), max(mostActors, len(small.Actors)), max(mostItems, len(small.Actors[0].Inventory))
	}
	for seed := int64(0); b.Loop(); seed++ {
		shrink(seed % seeds)
	}
	b.ReportMetric(float64(mostCalls), "most-calls")
	b.ReportMetric(float64(mostActors), "most-actors")
	b.ReportMetric(float64(mostItems), "most-items")
}

type (
	account  struct{ Hero *champion }
	champion struct{ Buffs []uint8 }
)

func TestACrashDoesNotShrinkIntoASimplerOneElsewhere(t *testing.T) {
	names := map[uint8]*string{}
	v := judge(t, harness.Game[account]{
		Version: 1,
		Save:    func(a account) ([]byte, error) { return json.Marshal(a) },
		Load: func(data []byte) (a account, err error) {
			if err = json.Unmarshal(data, &a); err != nil {
				return a, err
			}
			buffs := a.Hero.Buffs
			for _, buff := range buffs {
				_ = len(*names[buff])
			}
			return a, nil
		},
	}, map[string]string{"compatcheck.yaml": "target: {go: .}\nseverity: {hostile/*: off}\n"})
	assert.Contains(t, v.text, "FAIL roundtrip/crash  version 1  /Hero/Buffs")
	assert.Contains(t, v.text, "FAIL roundtrip/crash  version 1  /Hero\n")
}
