// Package gvas reads and writes the saves of Unreal Engine's SaveGame classes, without loss.
//
// A save's value is an object of its "header", its "properties", and the "types"
// that the properties' tags give. A game's own bytes are in "prefix" and "tail".
// A byte array or tail that holds more properties is opened, and "nested" has the types of those.
//
// # What is read
//
// Files of UE 4.11 to 5.6, in these parts:
//
//   - Header: save versions 1 to 3, custom version formats 1 to 3, any package version, and the oldest saves with no header.
//   - Tags: the old layout, and the type trees of UE 5.4 on; fixed arrays, property GUIDs, extensions.
//   - Wrappers: Palworld's zlib, once or twice, with or without `CNK`; the engine's zlib chunks; a size or other bytes before the
//     magic; gzip, zlib and base64.
//   - Byte arrays: opened where they hold tagged properties, also compressed or as a nested save.
//   - A game's own bytes: kept, before and after the properties. A size of the rest, just before the properties, is kept up to
//     date.
//   - Oodle, encryption: named in an error. Unpack them with commands of your own.
//
// `inspect --rewrite` gives the same bytes. It encodes every value again, and keeps a file's compressed bytes only if what they
// hold comes out the same.
//
// # The value
//
// A small save looks like this:
//
//	{
//	  "header": {"saveVersion": 2, "ue4": 522, "engine": {"major": 4}, "customVersions": {}, "class": "/Script/Game.Hero"},
//	  "properties": {"Health": 55, "Bag": [{"Count": 2}]},
//	  "types": {"/Script/Game.Hero": {"Health": "Int", "Bag": "Array(Struct(Item))"}, "Item": {"Count": "Int"}}
//	}
//
// Paths start at `/properties`. `types` has the tags, once for each struct. `prefix`, `tail`, `wrapper` and `nested` appear if the
// file has them. Properties become:
//
//   - Numbers, `Bool`, `Str`, `Name`: as in JSON. A `DateTime` or `Timespan` is its ticks.
//   - Enum; object and soft reference; `Guid`: text: `ETide::Ebb`, `/Game/Map.Map:Door`, four words in hex.
//   - `Text`: an object of `flags`, `kind` and that kind's members.
//   - Struct: an object. `Vector` has `X`, `Y` and `Z`.
//   - Array, set; optional: a list, or base64 for bytes that are not opened; null if unset.
//   - Map: an object, or a list of `{key, value}` if its keys are structs.
//   - Set or map that takes entries out of its default: `{"$removed": [...], "$entries": ...}`.
//   - Element of a fixed array; a name with a second type: the key `Slots[1]`; the key `Name#2`.
//   - Whatever does not decode to exactly its stated size: `{"$raw": base64}`.
//
// Before UE 5.4, the tag of a set or map does not name its structs. The reader tries a property list, `Guid`, `Vector` and other
// layouts, and notes the one that fits, as in `Map(Struct,Int) as(Guid,-)`. Layouts of one size cannot be told apart, so a
// `LinearColor` shows as a `Guid` until a schema names it.
//
// # Inside byte arrays
//
// Games often serialise each actor into a `TArray<uint8>`. Such an array, and the bytes after a save's properties, are opened if
// they hold a sound property list. The values then have paths like any other: `/properties/Actors/3/Data/$properties/Health`.
//
//   - A property list: `{"$properties": {...}}`.
//   - The same, and then more: also `$tail`: raw, or with `$parts`.
//   - A whole GVAS save: its `$properties`, with its `$prefix` and `$tail` if it has them.
//   - Lists, or a last compressed block or save, among bytes of the game's own: `{"$parts": [...]}`, each raw or opened.
//   - No property list, a damaged one, or more than the limits allow: Base64, even if it is compressed.
//
// These may lie around any of them. They are noted in `$form`, which is neither compared nor varied.
//
//   - `size`: the 32-bit size of the rest, kept up to date.
//   - `zlib`, `sized-zlib`: one zlib stream, alone or after its inflated size.
//   - `engine-chunks-zlib`, `engine-chunks-zlib-old`: the chunks of `FArchiveSaveCompressedProxy`.
//   - `control`, `zeros-before`, `zeros-after`: the zero byte before an object's properties from UE 5.4 on, and the four zeros
//     that end an object.
//
// The save's member `nested` has the tags of these lists, which may be those of an engine before 5.4 in a later save. `inspect
// --rewrite` keeps each compressed block whose content is unchanged.
//
// A schema opens arrays only if its root has `wire: open-bytes`, which `init` writes, and never one whose type is `bytes`. In a
// history without that wire they are compared as bytes, also in the versions that `freeze` adds.
//
// The tags in a byte array name no class, so all the objects that one property holds share one struct. Arrays are opened eight
// deep.
//
// # In a check
//
// `init` takes each field's type from its tag and marks it `omittable`. Generated saves are real ones with values changed, so they
// keep the header and the game's own bytes. Properties in opened arrays are varied too. Bytes are not, nor is anything in
// `$parts`, whose raw parts may hold a size or a checksum.
//
// The header, the order of properties and the case of names are not compared; the game's own bytes before and after the properties
// are. When a property comes back absent, the game gets the save again with other values there, and the property is lost only if
// it stays absent. In a generated save, zero and empty are taken to be the default. `absent: 100` states a default and saves those
// runs.
//
// The static rules add `diff`'s verdicts on the stored saves of each version and the next, unless `was`, `from` or `dropped`
// accounts for the property. With an inferred schema `hostile/newer-version` is only a warning, as the engine knows of no game
// version. A save whose magic comes after bytes of the game's own gets no schema, since those may be a checksum.
//
// # A schema by hand
//
// With no stored save, saves are built from the schema. Its root can be the properties alone:
//
//	root: Hero
//	types:
//	  Hero:
//	    wire: /Script/Game.HeroSave        # the class
//	    fields:
//	      Health: {type: int32, min: 0, absent: 100}
//	      Title: {type: string, wire: Name, omittable: true}
//	      Camps: {type: "map<int32,Vector>", omittable: true}
//	  Vector: {fields: {X: float32, Y: float32, Z: float32}}
//
// Each type is written as a property:
//
//   - `int32`, `int64`, `uint8`, `float32`, `float64` and so on: `Int`, `Int64`, `Byte`, `Float`, `Double`.
//   - `string`; `bytes`: `Str`; an array of `Byte`.
//   - Enum: `Enum`. Spell its members as the engine does: `ETide::Ebb`.
//   - Struct: `Struct` of the type's name, natively stored if that is one of the engine's.
//   - `list`, `set`, `map`, `optional`: `Array`, `Set`, `Map`, `Optional`. They cannot hold each other directly.
//   - With `wire`: that type, as in `Name`, `SoftObject`, `Struct(Guid)`, `Byte(ETide)` or `Map(Struct(LinearColor),Int)`.
//
// Such saves have the header of UE 4.27. For another, give the root a field `properties` and a field `header` with the members
// that differ, as in `header: {fields: {ue5: {type: int32, const: 1012}}}`. Mark fields `omittable` if real saves are stored too.
//
// # Limits
//
// A game's own native structs, `Utf8Str`, `LazyObject` and texts with a gender argument stay raw, as does all of a save whose
// class writes no tags, and most of Palworld's records. The engine's chunks, `CNK`, and saves or compressed blocks inside arrays
// are tested only on generated files. The set of conversions varies between the engine's releases.
//
// Open parsers of the same format are github.com/trumank/uesave, github.com/localcc/gvas and
// github.com/cheahjs/palworld-save-tools.
package gvas
