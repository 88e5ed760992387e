// Package savekit is a save system for games: versioned archives, a world saved
// as a difference from its base map, incremental saves and crash-safe slots.
//
// An object is a pointer to a struct. Its fields with a save tag are saved by
// name, and the others are not saved:
//
//	type Chest struct {
//		Gold  int    `save:"gold,was=coins"` // old saves call it coins
//		Lock  Lock   `save:"lock,component"` // has hooks of its own
//		Trays []Tray `save:"trays,slots"`    // matched by position
//		glow  float64
//	}
//
// A link to another object is that object's GUID; see [Find]. An object takes
// part in saving and loading through whichever of these methods it has:
//
//	ShouldSave() bool     false leaves an object or a component out of the save
//	Serialize(*Archive)   hand-written fields and conversions; for any struct
//	SetDefaults()         the state of a new element of a list, a map or a pointer
//	Join(guid string)     on being added to a scene, before it is restored
//	PreSave(), PostSave() around the reading of its values
//	PreLoad()             before any object is restored; the load may yet be refused
//	PostLoad(*Scene)      after every object is restored
//	BeginPlay(*Scene)     after every PostLoad, or on being spawned during play
//	Revision() int64      a counter that changes whenever its saved state does
//	Detection() Detection how an incremental save notices a change
//
// The package does not encrypt or compress, and its checksum detects damage, not cheating.
//
// # Values
//
// Numbers (NaN and infinity too), text, bytes, slices, arrays, maps, structs and pointers are saved. A type with MarshalText is
// saved as its text, which is how an enum survives a reordering. An interface holds a class that was declared with [Variant].
// Nothing is coerced: a value of another kind or out of range refuses the save, and the error gives its path. A tag may list
// several old names, the latest first, as in was=coins|cash.
//
// [New] rejects a concern's GUID that is used twice, and the one from Unreal's tutorials. A save with an unknown concern is
// refused, and so is one with hand-written values that are left unread.
//
// # The order of a load
//
// A load builds the saved game beside the running one:
//
//  1. The size and depth are checked, and the text is parsed.
//  2. BaseMap runs, removed objects go, and actors are spawned.
//  3. PreLoad runs on each object, and then every object's values are restored.
//  4. The validator and Game.Check may refuse. Prescan stops here.
//  5. The new scene replaces the old. PostLoad runs on each object, then BeginPlay on each, then the OnRestored listeners.
//
// A save with fewer slots or globals than the game loads only if [World.Validator] clears Cancel, and what it lacks is in its
// initial state. One with more is refused. If a mod is gone, its part of the save is skipped, and the next save does not keep it.
//
// In an incremental save, a component's changes are signalled on its owner. The first save after a load walks everything.
//
// # Apply
//
// A member that an entry lacks takes its initial value, as in a load. The first refusal by each of the [Guards] is logged, and a
// game can replace any of them:
//
//	w.Guards.Text = func(text string) error { return guard.CheckText(text, 64<<10, 16) }
//
// An entry may name the game's variants, and .NET's primitives and common collections. [Game.Types] says what else exists:
//
//	Types: guard.Types{
//		"UnityEngine.GameObject": {Forbidden: true},
//		"SharedObjects":          {Base: "Shared`1[[UnityEngine.GameObject[]]]"},
//		"Shared`1":               {},
//	}
//
// A refused entry is rolled back through all the memory that the object reaches, so tag any pointer to a large or shared service
// with apply:"shared". What a hook does outside the object, such as spawning another, is not undone.
//
// # The format
//
// A slot's file is the line `savekit 1 LENGTH CRC32`, and then the save, which is JSON:
//
//	{"Format": 1, "Engine": "", "Description": "", "Versions": {"GUID of a concern": 2},
//	 "Globals": {"ship": {"GUID": "ship", "Data": {"$type": "Ship", "name": "Tern", "fuel": 0, "Extra": [90]}}},
//	 "Placed": [], "Spawned": [], "Removed": [], "Mods": {}}
//
// `Extra` holds the hand-written values. Each mod has the members from `Versions` to `Removed` under its id.
package savekit
