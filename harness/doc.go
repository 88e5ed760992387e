// Package harness runs compatcheck on a Go game, under go test.
//
//	var game = harness.Game[World]{Version: Version, Save: Encode, Load: Decode}
//
//	func TestSaves(t *testing.T) { harness.Check(t, game) }
//
// The schema is read from the game's types and their compat tags. Saves of older
// versions are made from the schemas that "compatcheck freeze" recorded, so the
// game keeps no old types for the tests' sake.
//
// The manual's docs/go.md has the set-up and the struct tags. The rest of this comment has the finer rules.
//
// # Types and encoders
//
// In a schema, `Box[Chest]` is named BoxOfChest, and a second Chest from another package items.Chest. An interface is never nil
// inside a slice or a map. An `any` holds the [Game.Types] that no other interface takes, or else plain values. For gob any key of
// Types will do, as the registered name is looked up. A C type that Go cannot make is left out. Each encoder's own rules apply:
//
//   - encoding/json: `json` names, `-`, `omitempty`, `omitzero` and `string`; embedded structs, with their conflicts; text and
//     integer map keys; `json.RawMessage` and `json.Number`.
//   - encoding/gob: exported names. An embedded struct is a field. A nil pointer equals one to a zero number, string, slice or
//     map. Slices and maps hold no nil pointers.
//   - `Marshal`: it is asked which tags it reads (`cbor`, `yaml`, `msgpack`, `toml`, `bson`, `xml`, `json`), whether it lowers
//     names, and whether it flattens embedded structs. `inline`, `keyasint` and `toarray` are honoured.
//   - Binary, opaque: exported fields, and unexported ones that have a `compat` tag, even an empty one. If `T` has only unexported
//     fields, all of those.
//
// In JSON an interface's tag may stand beside the fields (`{"type": "sword", "damage": 3}`) or beside one member that holds them
// (`{"kind": "sword", "data": {...}}`). Both are found by looking at what `Save` writes.
//
// # Types that marshal themselves
//
// Such a type is described by what it writes:
//
//   - An integer that writes names: an enum of the names that it writes for small numbers, round numbers and single bits.
//   - A struct whose `MarshalJSON` writes its own fields, perhaps renamed, perhaps with constants: that struct.
//   - A `map[K]struct{}` whose `MarshalJSON` writes its keys: a `set`.
//   - A `GobEncode` that writes a gob stream: the value in that stream, with a few examples.
//   - Anything else: what it writes for some examples.
//
// Examples come from `Generators`. Without an entry they are guessed, those that the type does not read back are left out, and a
// note says so. Give a generator to any such type that matters.
//
// # Constants
//
// A type's constants are told apart by their form and their names:
//
//   - `Axe Arm = iota`, numbers that follow each other, the cases of a `switch`, and texts: members, each of which must keep its
//     value.
//   - `Cold Ills = 1 << iota`: flags: any mix is valid, and each bit must keep its name.
//   - `Purse Gold = 100`, `KB`, and those of the standard library: amounts, which may change.
//   - `numArms` at the end of a list, `MaxLevel`, `Usual = Axe`: no member.
//
// An `enum` tag overrides all this, and an integer that writes its names is an enum too.
//
// A version that was frozen without its constants gets them at its next freeze.
//
// # Unsaved fields
//
// In the round trip, a second copy of each state has small values in the fields that the encoder does not see.
//
//   - go-cmp compares the field before and after. If it comes back in part, the finding names the lost parts, such as
//     `.best[*].day`. A type's own `Equal` method is not used for this.
//   - Left out are locks, functions, channels, interfaces with methods (so contexts), pointers back to a struct that holds the
//     field, and the insides of types from other modules. A `time.Time` counts as one value. In the game's own states, such a type
//     that is saved as an empty object, as a `*rand.Rand` is, must not come back blank.
//   - Inside a type that writes itself, only a field that comes back as zero is reported.
//   - If `Save` or `Load` rejects a made-up value, that field is not judged. An entry in `Generators` supplies valid ones.
//
// # Stamps and framing
//
// What a game may write, and how a schema records it:
//
//   - A field tagged `stamp`, or named like `Version`, `SaveVersion` or `schema_version`, in `T` or in its `Header` or `Meta`:
//     that field is a constant: what `Save` writes there, or else `Game.Version`.
//   - An envelope, `struct{Version int; World T}`, in JSON or gob, with `T` as it is or as bytes: a constant `$Version`, and
//     `envelope=World`.
//   - A version before `T` in one gob stream: a constant `$value1`, and `sequence=true`.
//   - Fixed bytes, up to 255, before the data or inside its compression: `prefix=...`, `innerPrefix=...`.
//
// The root of the schema is always T, and its `wire` records the format and the framing. An envelope's other members are written
// only if they are constant and Load needs them. A field that is tagged `stamp` is a constant: its `const=`, or what Save writes
// over a zero, or else [Game.Version].
//
// # How the format is confirmed
//
// Before a run, a few small states go through Save. Each is also encoded from the schema, and Load must get from that all that it
// gets from the game's own bytes. Otherwise the format is opaque. These are bugs of the game, and are left for the checks to
// report: what its own bytes lose as well, a save that is broken for only some states, and a failure for a version that is already
// frozen in that format.
//
// # Workers
//
// A worker may use a stack of 32 MB, and for one request 1 GB plus 256 bytes for each byte of the save. The package's init
// functions may run once more in the process that cleans up after a killed run.
//
// A worker is built with the release of compatcheck that the game's `go.mod` names, or else with the command's own. If the command
// cannot drive workers of that release, it builds the game again with its own, and says so in a note; `go.mod` is not changed. If
// the command is not a release that Go can fetch, or the game does not build with it, the error gives the `go install` line for
// the command that fits.
//
// If the harness does not build with one of the game's dependencies, a test that starts with a `go:build ignore` line alone gets a
// later one, and a note names it. When an old commit is built with today's library, its other modules keep their versions unless
// that library needs later ones. Its vendor folder gives only the modules that compatcheck does not use itself.
//
// To list the load code that no save reached, the command builds the test once more with each statement of the game's own module
// marked. Only Load counts, and a save that crashes or hangs adds no lines.
package harness
