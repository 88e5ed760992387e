package harness

import (
	"reflect"

	"github.com/google/go-cmp/cmp"
	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/oracles"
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
	// Examples make states of the game's own, such as a new game or a late one. Each call must return a new state. Save is
	// given it untouched, and made-up states then get their unexported fields and shared pointers from these.
	Examples []func() T
	// Options say which differences between two states do not count.
	Options []cmp.Option

	// Identities declares the GUIDs, save slots and ids that must keep their meaning. They may
	// change with no new Version; run "compatcheck freeze" with each release to record them.
	Identities schema.Identities

	// Start begins a new game, for the checks that play one: the families play, counts, incremental, world and apply.
	Start func() Live[T]
	// Canary switches on the checks for type smuggling.
	Canary Canary
}

func (g Game[T]) untyped() worker.Game {
	game := worker.Game{
		Type: reflect.TypeFor[T](), Version: g.Version, Format: g.Format,
		Save: untypedSave(g.Save), Load: untypedLoad(g.Load), SaveFiles: untypedSave(g.SaveFiles), LoadFiles: untypedLoad(g.LoadFiles),
		Decode: g.Decode, Encode: g.Encode, Marshal: g.Marshal, Types: g.Types, Generators: g.Generators, Options: g.Options,
		Identities: g.Identities, Canary: worker.Canary(g.Canary), Constants: gotypes.ConstantReader().Of,
	}
	for _, example := range g.Examples {
		game.Examples = append(game.Examples, func() any { return example() })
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

// Live is one running game. Save and Load are required, and each other
// field switches on the checks that need it. A run lists those that it skipped.
type Live[T any] struct {
	// State shows the game as it is now, and changes nothing. Without it, the game is known by its saves.
	State func() T
	// Save writes a full save.
	Save func() ([]byte, error)
	// Load replaces what is being played. It refuses a save by returning an error.
	Load func([]byte) error
	// SaveFiles and LoadFiles stand in place of Save and Load if those of the Game do.
	SaveFiles func() (map[string][]byte, error)
	LoadFiles func(map[string][]byte) error

	// Actions are the things that change the game, by name. Both numbers are at least 0:
	// which picks what to act on, modulo how many there are, and amount says by how much.
	Actions map[string]func(which, amount int)
	// Objects lists the actors, components and other parts that have an identity.
	Objects func() []Object
	// Observe is given the function to call at each phase of a save or a load,
	// with the object's ID, and for each warning or refusal that is logged, with the line.
	Observe func(report func(phase oracles.Phase, subject string))

	// SaveChanges saves incrementally, and returns all that a load would then read.
	SaveChanges func() ([]byte, error)
	// Mark tells the game that an object has changed.
	Mark func(id string)
	// BeginSave starts a save in the background, and returns the function that waits for it.
	BeginSave func() (finish func() ([]byte, error))
	// SaveTo and LoadFrom write and read one slot in a folder, as the game does on a player's disk.
	SaveTo, LoadFrom func(dir string) error

	// Prescan says whether a save would load, without loading it.
	Prescan func([]byte) error
	// SetValidator replaces the function that judges a save with fewer slots. Nil leaves the game with none.
	SetValidator func(func(*oracles.Validation))
	// OnRestored adds a listener to the event that follows a restore.
	OnRestored func(func())

	// DisableMod makes the game go on as if a mod or a plugin had been uninstalled.
	DisableMod func(id string)
	// Losses says what the last load left out for want of a mod, in lines that name the mod.
	Losses func() []string
	// RegisterMod adds a mod with nothing in it.
	RegisterMod func(id string) error
	// FindItem reports whether an item has this id, and Items holds some ids that it finds.
	FindItem func(id string) bool
	Items    []string

	// Capture returns an object's entry, or "" if it gives none. Apply reports whether the object took an entry.
	Capture func(id string) string
	Apply   func(id, entry string) bool
	// CaptureByGUID and ApplyByGUID do the same for whatever object has the GUID.
	CaptureByGUID func(guid string) string
	ApplyByGUID   func(guid, entry string, allowed []string) bool
	// EntryLength, in UTF-16 units, and EntryDepth are what Apply promises to refuse more than.
	EntryLength, EntryDepth int
	// SelfCheck runs the save system's built-in test.
	SelfCheck func() error
}

// An Object is a part of a running game. Only ID is required.
type Object struct {
	// ID is the same before a save and after its load.
	ID string
	// Owner is the ID of the object that this one is a component of.
	Owner string
	// GUID is the one in its entry. It is empty for an object that cannot be captured.
	GUID string
	// Mod is the mod or plugin that it comes from.
	Mod string
	// Placed means that it is part of the base map, and saved only as a difference from that.
	Placed bool
	// Unsaved means that the object says, as things stand, that it should not be saved.
	Unsaved bool
	// State is what a save keeps of it, and Transient what must come back at its
	// default. Each is any value without a cycle; a link to an object is its ID.
	State, Transient any
	// Detection is how its changes are noticed, and Revision its counter, if it has one.
	Detection oracles.Detection
	Revision  *int64
}

// A Canary is a harmless type that no save or entry may make the game build.
type Canary struct {
	// Names are what a type tag would call it. The first is the type itself, and any
	// others reach it: a type derived from it, or a collection of it.
	Names []string
	// Built returns how many have been constructed so far.
	Built func() int
}

func (l Live[T]) untyped() worker.Live {
	live := worker.Live{
		Save: l.Save, Load: l.Load, SaveFiles: l.SaveFiles, LoadFiles: l.LoadFiles, Actions: l.Actions, Observe: l.Observe,
		SaveChanges: l.SaveChanges, Mark: l.Mark, BeginSave: l.BeginSave, SaveTo: l.SaveTo, LoadFrom: l.LoadFrom,
		Prescan: l.Prescan, SetValidator: l.SetValidator, OnRestored: l.OnRestored,
		DisableMod: l.DisableMod, Losses: l.Losses, RegisterMod: l.RegisterMod, FindItem: l.FindItem, Items: l.Items,
		Capture: l.Capture, Apply: l.Apply, CaptureByGUID: l.CaptureByGUID, ApplyByGUID: l.ApplyByGUID,
		EntryLength: l.EntryLength, EntryDepth: l.EntryDepth, SelfCheck: l.SelfCheck,
	}
	if l.State != nil {
		live.State = func() any { return l.State() }
	}
	if l.Objects != nil {
		live.Objects = func() (objects []worker.Object) {
			for _, o := range l.Objects() {
				objects = append(objects, worker.Object(o))
			}
			return objects
		}
	}
	return live
}
