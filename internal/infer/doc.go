// Package infer reads schemas from real saves.
//
// It works on a whole series of versions at once. The values that all saves
// hold at one place are gathered, the place is judged once (struct, map or
// union; integer or float), and only then is each version's schema written. So
// two schemas differ only where their samples do.
//
// # How a place is judged
//
// Of a large collection an even sample is judged, together with every item that shows something new. The guesses, and the evidence
// for each:
//
//   - Map, not struct: Most keys look like data (`12`, `a/b`, a GUID), or there are over 200. Or the values are alike and the keys
//     vary between objects, are very many, or the name is a plural or a word such as `inventory`. Names such as `stats` and
//     `settings` are no such evidence.
//   - `optional<T>`: a null was seen, in this version or an earlier one.
//   - `omittable`: the key was missing from some object.
//   - `int64`, `uint64`, `float64`: one fraction in any version makes a float. Narrower widths are never guessed.
//   - `time`: every value is RFC 3339 text.
//   - Enum, always `open`: a few words that repeat, or that sit under a name such as `difficulty`.
//   - Union, always `open`: a class name under `$type`, `__type`, `ctor` or the like; or a text or integer under a key such as
//     `type` or `kind`, if the other keys follow it. Objects with no tag are the arm `""`.
//   - Recursive type: an object holds others with the same keys.
//   - One shared type: the same fields in several places: a known shape (`Vector3`, `Color`, `Timestamp`), five or more fields, or
//     the same key.
//   - `id`: a field named `id`, `uid`, `uuid` or `guid` that is unique among three or more objects in a save, or `$id`.
//   - `ref<T>`: every value is an id of T in the same save, and the key is `$ref`, or names T (`lastChestId`), or the ids are too
//     long to match by chance.
//   - `key` of a list: `Key`/`Value` pairs, or typed records that hold the stamp. The order of such a list is not compared.
//   - Stamp, a `const`: a key such as `version` or `saveVersion`: at the top, in a header object, or as a record
//     (`/type=version/value`). `--stamp` overrides it.
//   - `volatile`: a time near the top of the save with a name such as `savedAt`. Under a name that may mean something else, such
//     as `realTime`, it must look like a date.
//   - `any`: Values of several kinds, rows such as `["sword", 3]`, or a place that no version shows as more than null or empty.
//
// A field's `seen` holds a few of its values, with the extremes among them. Places that share a type share those.
//
// # Absent or removed
//
// With no target, a field that the next version's samples lack is an error, unless something shows that the lack may be chance.
// Then it is marked `omittable`, and the change is a note. It is a note when:
//
//   - some objects of its own or an earlier version lack it too, or a later version has it again;
//   - it only ever held null, `[]` or `{}`, or the next version shows its whole object as `{}`;
//   - three or more fields go at once and all held 0, 1, `false` or `""`, as when a game starts to leave out defaults;
//   - the newer saves are lists of records that lack half or more of the older kinds of record, as trimmed files do;
//   - both sides have the same stamp and different values, so are two moments of play in one version.
//
// `was`, `replaced` and `dropped` may name such a field or arm in any later version.
//
// # Folders
//
// What the files of a save that is a folder become:
//
//   - In a folder with a plural name, even one file: a map: `players/*.sav`, or `players/*/hero.json`.
//   - Two or more in one version that share most of their keys: a map: `player_*.json`, or `*.json`.
//   - Any other: a field named after the file.
//   - Not in the format of most: the field has its own `format`.
//   - Opaque: `bytes`, generated as the smallest sample.
//   - Screenshots, notes and backups: Copied with the save and left out of the schema. One that holds values, such as JSON in
//     `quests.log`, is compared unless it is a backup.
//   - Damaged: an error.
//
// A stamp in any file becomes a `const`. The configuration names the likeliest one that is not in a map.
package infer
