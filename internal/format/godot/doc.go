// Package godot reads and writes the Variants of Godot 3 and 4, in the binary form of store_var
// and in the text of ConfigFile, var_to_str and resources. No Go library writes either form.
//
// The formats godot3 and godot4 are those of store_var, and of var2bytes or var_to_bytes, which put no length before a value.
// The format godot-text serves both engines; Godot 3 calls var_to_str var2str. The tests check them against Godot 3.2.3.
// Godot 4's follow its source, and have not been run against the engine.
//
// # Values
//
// A schema names a type that JSON does not show in `wire`, by its name in Godot 4. A value that no longer suits its wire, such as
// a `Vector2` without `y`, is written as a plain dictionary, array or string.
//
//   - `int`, `float`: a number. Whether it took 32 or 64 bits is no part of its type.
//   - `StringName`, `NodePath`: text. Wire: the type.
//   - `Vector2`, `Vector3`, `Vector4`, their `i` forms, `Quaternion`: `x`, `y`, `z`, `w`. Wire: the type.
//   - `Rect2`, `Rect2i`, `AABB`: `x`, `y`, `z`, `width`, `height`, `depth`. Wire: the type.
//   - `Plane`, `Color`: `x`, `y`, `z`, `d`; `r`, `g`, `b`, `a`. Wire: the type.
//   - `Transform2D`, `Basis`, `Transform3D`, `Projection`: an axis and its component, as in `xy`. The origin is `ox`, `oy`, `oz`.
//     Wire: the type.
//   - `PackedByteArray`: `bytes`.
//   - Other packed or pool arrays: a list. Wire: the type.
//   - `Dictionary`: an object. `String` and `StringName` keys are alike. Wire: `Dictionary` if a key starts with `$`.
//   - With integer keys: an object. Wire: `int-keys`.
//   - With other keys: a list of `key` and `value`. Wire: `pairs`.
//   - `Array[int]`, or of another built-in type: a list. Wire: the type.
//   - Other typed arrays, and typed dictionaries: `{"$type": "Array[res://item.gd]", "$values": [...]}`.
//   - An object: `$type` and its properties. Wire: `Object`, if it is inline in a resource.
//   - A resource in another file: `{"$resource": "res://axe.png", "$base": "Texture2D"}`.
//   - An object's id, `RID`: an integer. Wire: `ObjectID`, `RID`.
//   - `Signal`, `Callable`: `name` and `object`; `{}`. Wire: the type.
//
// A vector's numbers are `float32`, or `float64` in a binary file of a double-precision build. The integers of an engine's own
// class, such as a key binding's, are `int32`, since it keeps no more of them.
//
// `$type` is the path of the object's script, with its class in `$base` unless that is `Resource`. With no script in a file of its
// own, `$type` is the class. So a canary can be a class, or a script such as `res://bait.gd`. Godot 3's `store_var` holds a
// script's source and not its path, so there it can only be a class.
//
// # Files
//
// The root of each kind of file:
//
//   - One value: that value. Wire: its own.
//   - Several dictionaries: a list. Wire: `several`.
//   - Several other values: `value1`, `value2` and so on. Wire: `several`.
//   - `ConfigFile`: sections, and in each its keys. Keys before any section are under `""`. Wire: `ConfigFile`.
//   - `.tres`: the resource, as an object. Wire: `godot3-resource`, `godot4-resource`.
//   - `.tscn`: `nodes`, `connections` and `editables`. A node has its attributes and `properties`. Wire: `godot3-scene`,
//     `godot4-scene`.
//
// A game renumbers its sub-resources when it saves, so each is put where it is first used. One that is used again has an `$id`,
// and is `{"$ref": id}` elsewhere. One that nothing uses is left out.
//
// `load_steps`, `script_class` and `uid` are no part of the value, and `inspect` gives them in its summary. Whether values have
// lengths, and the uids, are taken from a real save.
//
// # Detection
//
// What a file is taken for:
//
//   - Binary: the engine whose type numbers parse it exactly, or else further.
//   - Binary, with only `bool`, `int`, `float`, `String` and `Vector2`: `godot4`, as both engines write the same bytes. For Godot
//     3, give `--format godot3`.
//   - Binary, with no lengths: Godot's only if it starts with a dictionary, an array or an object.
//   - Starts with `[gd_resource` or `[gd_scene`: `godot-text`.
//   - Has Godot's own syntax, such as `Vector2(1, 2)` or `&"name"`: `godot-text`.
//   - Sections with a blank line after each header, `key=value` with no spaces, and only Godot's values: `godot-text`.
//   - `var_to_str` of values that JSON has: `json`.
//
// # Limits
//
// Not everything is read or compared:
//
//   - Not read: `open_encrypted` and `open_compressed` files, binary `.res` and `.scn`, Godot 2, `store_32` and the like between
//     values, and an array that is typed by a built-in script.
//   - A string with a NUL, and a `ConfigFile` section with no keys, are not generated, since Godot cannot hold them.
//   - Godot 3 writes six digits of a float as text, which `check` gives as the warning `roundtrip/trimmed`.
//   - Only `;` starts a comment, as in Godot. `--rewrite` keeps no comments, and numbers resources anew.
//   - Wires are not compared, so a loader that turns a `Vector2i` into an equal `Vector2` passes.
package godot
