package harness_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/harness"
	"github.com/compatcheck/compatcheck/internal/config"
	"github.com/compatcheck/compatcheck/internal/gotarget"
	"github.com/compatcheck/compatcheck/internal/gotypes"
	"github.com/compatcheck/compatcheck/internal/runner"
	"github.com/compatcheck/compatcheck/schema"
	"reflect"
)

// The game of the benchmarks.

const worldActors, mostEntries = 200, 8

type World struct {
	Actors []Actor `json:"actors" compat:"length=200"`
}

type Actor struct {
	ID        uint32           `json:"id" compat:"id"`
	Name      string           `json:"name"`
	X         float64          `json:"x"`
	Y         float64          `json:"y"`
	Z         float64          `json:"z"`
	Kind      string           `json:"kind" compat:"enum=player|villager|monster|chest"`
	Inventory []Stack          `json:"inventory" compat:"length=0..8"`
	Stats     map[string]int32 `json:"stats" compat:"length=0..8"`
	Target    *uint32          `json:"target" compat:"ref=Actor"`
}

type Stack struct {
	Item  string `json:"item"`
	Count int32  `json:"count"`
}

var actorKinds = []string{"player", "villager", "monster", "chest"}

func saveJSON[T any](state T) ([]byte, error) { return json.Marshal(state) }

func loadJSON[T any](data []byte) (state T, err error) { return state, json.Unmarshal(data, &state) }

// TestWorld is also where the benchmarks' workers start.
func TestWorld(t *testing.T) {
	v := judge(t, harness.Game[World]{Version: 1, Save: saveJSON[World], Load: loadJSON[World]}, map[string]string{
		"compatcheck.yaml": "target: {go: .}\nseverity: {hostile/*: off}\n",
	})
	assert.False(t, v.failed, v.text)
}

// openGame starts the game of a test, with no history.
func openGame(tb testing.TB, test string) *runner.Project {
	cfg := config.Default(tb.TempDir())
	target, err := gotarget.Self(tb.Context(), test, cfg.Dir, cfg.Target.Timeout)
	require.NoError(tb, err)
	project, err := runner.OpenGo(cfg, corpus.Open(cfg.History), target)
	require.NoError(tb, err)
	return project
}

// describe returns what turns generated values into a T, and their generator.
func describe[T any](tb testing.TB) (func(schema.Value) T, *generators.Generator) {
	model, err := gotypes.Describe(gotypes.Source{Type: reflect.TypeFor[T]()}, gotypes.Rules{Encoder: gotypes.JSON})
	require.NoError(tb, err)
	return func(v schema.Value) T {
		state, err := model.ToGo(v)
		require.NoError(tb, err)
		return state.Elem().Interface().(T)
	}, generators.New(model.Schema, generators.Options{})
}
