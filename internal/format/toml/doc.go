// Package toml reads and writes TOML.
//
// go-toml parses it. Its encoder is not used, as it sorts a map's keys and chooses the spacing and quoting
// itself, and a file that is valid TOML may be read by a game as INI.
//
// A file is detected if it is valid TOML, and has an array, an inline table, a multi-line string, or else spaces round `=` and
// some text or date.
//
// # Values
//
// How each is read, with the `wire` that records it in a schema:
//
//   - `[table]`, `[[tables]]`: an object, a list of objects.
//   - `{x = 1}`: an object. Wire: `inline`.
//   - `a.b = 1`: an object. Wire: `dotted`.
//   - `1`, `1.0`: an integer, a float.
//   - Dates and times: text, with `T` between the two. Wire: `datetime`.
//   - `'text'`: text. Wire: `single-quoted`.
//   - `key=value` with no spaces: the same as with them. Wire: `unspaced`, on the root.
//
// Keys keep their order, with a table's own keys before its sections. Spacing, quotes and dotted keys are written as they were
// read, so a game that reads the file as INI or as a Godot ConfigFile still can. TOML has no null: an absent `optional` field is
// null.
//
// Comments are not written back. Before a file is read, each line, comma, point and opening bracket counts towards the limit on
// values.
package toml
