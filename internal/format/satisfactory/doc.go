// Package satisfactory reads and writes the saves of the game Satisfactory,
// modded ones too. Nothing is lost: what cannot be decoded stays as raw bytes.
//
// # The value
//
// What each path holds:
//
//   - `/header`: versions, session, map, and the mod list as its original text.
//   - `/versionData`, `/grids`: engine versions (from 53) and the map's partition (from 38).
//   - `/levels/*`: `name`, `objects` and `destroyed`. The persistent level is last and has the name `""`.
//   - `/levels/*/objects/*`: `class` and `path`. An actor has `position`, `rotation`, `scale`, `owner` and `components`; any other
//     object has `outer`.
//   - `.../properties`: plain values, as in GVAS. A reference is `{"level": ..., "path": ...}`.
//   - `.../native`: what the class writes by hand: belts' items, conveyor chains, power lines, circuits, vehicles, trains, drones,
//     players, and lightweight buildables such as foundations.
//   - `/types`: each property's tag, by object version and by class or struct.
//
// Bytes that fit no known layout, such as a mod's own struct, are kept as `{"$raw": base64}` in place of the smallest part that
// has a size: one property, an object's `native`, or its whole `content`. A later save version is read if its layout has not
// changed. Blueprints (`.sbp`) are not read.
//
// # The summary
//
// The keys of the summary that inspect gives:
//
//   - `header_version`, `save_version`, `build_version`: from the header.
//   - `inflated_bytes`: the body, out of its chunks.
//   - `hash`: the header's MD5: `matches`, `stale` (editors leave it so; it does not stop a read) or `none`.
//   - `level_count`, `object_count`, `actor_count`, `class_count`: the persistent level counts as one.
//   - `reference_count`, `destroyed_actor_count`: references that are not null; actors of the map that are gone.
//   - `modded`, `listed_mod_count`: the header's flag or any sign of a mod; the mods that the header lists.
//   - `objects_by_version`: a level that was not loaded since an update keeps its objects' old version.
//   - `mods`, `classes`: tables, largest first. The game's own classes have the mod `""`.
//   - `raw_bytes`, `raw_percent`, `raw`: the unread bytes, such as the fog of war, and in which class and property.
//
// When a save is written again, a chunk keeps its compressed bytes if its newly encoded content is the same. After a change, every
// size and the hash are worked out anew.
//
// # Mods
//
// A class or asset belongs to a mod by its path: `/Lamps/...`, `/Script/Lamps.` or `/Game/Lamps/...`. A module such as `LampsCore`
// goes to the listed mod whose name it starts with. One that matches none counts as an `unlisted` mod of that name. A missing mod
// takes with it:
//
//   - Objects: those of its classes.
//   - Components: objects of other classes inside those, such as a machine's inventory.
//   - Lightweight buildables: its foundations, walls and the like.
//   - References: from what remains, to its objects, items, recipes and schematics.
//   - Mentions: its paths in raw bytes. References to its objects there are not found.
//
// # In a check
//
// init writes a schema of the header, levels and objects, with properties of any type. What the classes hold is known from the
// stored saves.
//
//   - Generated saves are real ones with a few changes: the session's name, positions, and properties set to values that real
//     saves have. Properties, streamed levels and actors without components may be left out. Shrinking takes changes back and
//     leaves out more of those.
//   - Hostile saves are damaged both outside and inside the chunks.
//   - Objects are matched by path, in any level and order. Objects and properties that only the loaded save has are no finding,
//     nor is a missing property that was zero or empty. Versions, times, flags and the mod list are not compared.
//
// With no --against, scan judges by the current version's stored saves. With none of those, it says whether each file reads whole,
// and which mods it needs.
//
// # Sources
//
// The layout follows the description in github.com/moritz-h/satisfactory-3d-map. With COMPATCHECK_SATISFACTORY_PARSER set to the
// folder of @etothepii/satisfactory-file-parser, the long tests check that it sees a change that this package has written.
package satisfactory
