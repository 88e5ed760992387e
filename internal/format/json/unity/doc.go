// Package unity knows what Unity's serializers mean by their JSON: FullSerializer,
// Newtonsoft and Easy Save 3. It works on values; package json has the syntax.
//
// # Dialects
//
// A dialect is the `wire` of a schema's root. A schema that names none takes the dialect of its version's stored saves. Each is
// recognised by its marks:
//
//   - `newtonsoft`: `$values`, `$value`, a leading `$id`, or a `$type` with an assembly. Generated saves have: `$id` and then
//     `$type` first; `"NaN"` and `"Infinity"` as text.
//   - `fullserializer`: `$version`, `$content`, or `$type` or `$id` last. Generated saves have: metadata last; bare `NaN`; a map
//     whose keys are not text as a list of `Key` and `Value`; `{}` for an empty one.
//   - `easysave3`: each member of the root is `{"__type": ..., "value": ...}`. Generated saves have: `__type` first; bare `NaN`;
//     numbers, bools and objects as keys without quotes.
//   - `relaxed`: comments or unquoted keys, and none of the above. Generated saves have: plain JSON.
//
// A file with no such marks is plain JSON, whichever library wrote it.
//
// Two of them have escapes that JSON lacks. A sample with one is taken to be in that dialect. These are:
//
//   - `easysave3`: `\“` and `\”`. It writes: those, `\"`, `\\`, `\b`, `\f`, `\n`, `\r` and `\t`. Any other character is written as
//     it is, since Easy Save reads no `\u`.
//   - `fullserializer`: `\0` and `\a`. It writes: JSON's own escapes.
//
// Godot's `\v` is read in any file.
//
// # In a schema
//
// What a save holds, and how a schema describes it:
//
//   - `$type`, `__type`: the `tag` of a union, with an arm for each class. Objects without it are the arm `""`.
//   - `$id`, `$ref`: Fields of those names: `$id: {type: string, id: true}` and `$ref: ref<Hero>`.
//   - `$values`, `$content`, `$value`: a field of that name.
//   - `$version`: a `const`, so an old object must come back with today's label.
//   - A list of `Key` and `Value`, or an object: a `map`, or a list of such structs. Either shape is read as the one that the
//     schema has.
//   - An object as a key: a `string` key that holds its compact JSON.
//
// Class names are matched without their assemblies, also inside generic arguments, so a new runtime or assembly version is no
// change. `System.Int32` and `int` are one name.
//
// # References
//
// Graphs of objects are compared, and not their text. Ids count within one file. A loader may number objects anew, give ids to
// more or fewer of them, or write a shared object out at another of its places. In a generated save each id is used once, and an
// object is written out before any `$ref` to it.
//
// Where a migration drops the field that holds a shared object's text, the links to that object are not compared. Items are paired
// by position or by a list's `key`, so a `set` of objects with ids that comes back in another order is reported.
//
// # What is damage
//
// A file that the game writes during `check` may have comments or unquoted keys only if it is an Easy Save 3 file, or the
// version's `wire` is `easysave3` or `relaxed`, or its first stored save has them. From any other game such a file is unreadable,
// and a finding. So is one with a serializer's own escapes, unless the file's marks, the version's `wire` or its first stored save
// show that serializer or `relaxed`. Missing and trailing commas and text after the value are errors in every dialect, although
// FullSerializer's reader lets them pass.
package unity
