// Package harness runs compatcheck on a Go game, under go test.
//
//	var game = harness.Game[World]{Version: Version, Save: Encode, Load: Decode}
//
//	func TestSaves(t *testing.T) { harness.Check(t, game) }
//
// The schema is read from the game's types and their compat tags. Saves of older
// versions are made from the schemas that "compatcheck freeze" recorded, so the
// game keeps no old types for the tests' sake.
package harness

import (
	"reflect"

	"github.com/google/go-cmp/cmp"
	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/schema"
)

// A Game is a saved type with the functions that save and load it. T is a
// struct or a pointer to one. Only Version, Save and Load are required.
type Game[T any] struct {
	// Version is the current save version: a number or a string.
	Version any
	Save    func(T) ([]byte, error)
	// Load refuses a save by returning an error.
	Load func([]byte) (T, error)

	// SaveFiles and LoadFiles stand in place of Save and Load for a save that is a folder.
	// A key is a path in it, with slashes. Fields of T name their files, as in compat:"file=players/*.json".
	SaveFiles func(T) (map[string][]byte, error)
	LoadFiles func(map[string][]byte) (T, error)

	// Format is the format's name as in compatcheck.yaml. JSON and gob are detected.
	Format string
	// Marshal is the generic encoder that Save uses, such as cbor.Marshal, if it is not JSON or gob.
	Marshal func(any) ([]byte, error)
	// Decode turns a save in the game's own format into the JSON that encoding/json
	// makes of that version's types, and Encode is the reverse. Give both or neither.
	Decode, Encode func([]byte) ([]byte, error)
	// Types holds an example of each type that an interface may hold, by its tag or gob name.
	Types map[string]any
	// Generators replace the built-in generator for named types.
	Generators map[reflect.Type]gopter.Gen
	// Options say which differences between two states do not count.
	Options []cmp.Option

	// Identities declares the GUIDs, save slots and ids that must keep their meaning. They may
	// change with no new Version; run "compatcheck freeze" with each release to record them.
	Identities schema.Identities

	// Start begins a new game, for the checks that play one: the families counts, incremental, world and apply.
	Start func() Live[T]
	// Canary switches on the checks for type smuggling.
	Canary Canary
}

func (g Game[T]) untyped() worker.Game {
	game := worker.Game{
		Type: reflect.TypeFor[T](), Version: g.Version, Format: g.Format,
		Save: untypedSave(g.Save), Load: untypedLoad(g.Load), SaveFiles: untypedSave(g.SaveFiles), LoadFiles: untypedLoad(g.LoadFiles),
		Decode: g.Decode, Encode: g.Encode, Marshal: g.Marshal, Types: g.Types, Generators: g.Generators, Options: g.Options,
		Identities: g.Identities, Canary: worker.Canary(g.Canary),
	}
	if g.Start != nil {
		game.Start = func() worker.Live { return g.Start().untyped() }
	}
	return game
}

func untypedSave[T, S any](save func(T) (S, error)) func(any) (S, error) {
	if save == nil {
		return nil
	}
	return func(state any) (S, error) { return save(state.(T)) }
}

func untypedLoad[T, S any](load func(S) (T, error)) func(S) (any, error) {
	if load == nil {
		return nil
	}
	return func(save S) (any, error) { return load(save) }
}

// ErrRecovered declares a fall-back to a backup. A Load function that gave up on
// the save and took a backup in its place returns this error, or one that wraps it.
var ErrRecovered = worker.ErrRecovered
