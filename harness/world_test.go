package harness_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/harness"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/internal/target/launch"
	"github.com/compatcheck/compatcheck/schema"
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

func loadJSON[T any](data []byte) (state T, err error) {
	err = json.Unmarshal(data, &state)
	return state, err
}

// A City is a World with ten times the actors.
type City struct {
	Actors []Actor `json:"actors" compat:"length=2000"`
}

// The benchmarks' workers start at these two tests.

func TestWorld(t *testing.T) { passes[World](t, 40) }

func TestCity(t *testing.T) { passes[City](t, 2) }

func passes[T any](t *testing.T, cases int) {
	if worker.IsWorker() {
		harness.Check(t, harness.Game[T]{Version: 1, Save: saveJSON[T], Load: loadJSON[T]})
	}
	checkCases(t, openGame(t, t.Name()), cases, 1)
}

// checkCases runs the gate's round trip: planning the cases, second cycles and the trials for leaks too.
func checkCases(tb testing.TB, p *project.Project, cases, jobs int) {
	result, err := gate.Check(tb.Context(), p, run.Options{Seed: 1, Cases: cases, Jobs: jobs, Only: []string{"roundtrip"}})
	require.NoError(tb, err)
	require.Empty(tb, result.Findings)
	require.Equal(tb, cases, result.Versions[0].Cases)
}

// openGame starts the game of a test, with no history.
func openGame(tb testing.TB, test string) *project.Project {
	cfg := config.Default(tb.TempDir())
	target, err := launch.Self(tb.Context(), cfg, test, cfg.Dir)
	require.NoError(tb, err)
	p, err := project.OpenWith(tb.Context(), cfg, target)
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, p.Close()) })
	return p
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
