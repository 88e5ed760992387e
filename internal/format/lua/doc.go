// Package lua reads and writes the tables that Lua serializers save, and runs no code.
//
// Go's Lua libraries are interpreters of one version of the language. They bound neither nesting nor
// shared tables, and those of Lua 5.1 turn integers into floats.
//
// A file is detected if it returns a table, or has syntax that JSON and TOML lack. A bare table that starts like JSON, as {"a",
// "b"} does, needs --format.
//
// A call, a function, an unknown variable or arithmetic other than `-` and `/` is an error with its line and column.
//
// # Files
//
// The forms of a file, and the value of each:
//
//   - `return {...}`: the table.
//   - `{...}`: the table. Root's wire: `bare-table`.
//   - `A = {...}` and `B = 2`, as in SavedVariables: an object with `A` and `B`. Root's wire: `globals`.
//   - `do local _ = {...}; _.b = _.a; return _ end`, as serpent and Ser write: the table that is returned.
//
// # Values
//
// How Lua's values are read:
//
//   - `{"a", "b"}`, `{[2]="b", [1]="a"}`: a list. Its paths count from 0.
//   - Any other table: an object with sorted keys, so the order of `pairs` does not matter.
//   - `{}`: an empty object, or an empty list where the schema or another save has a list.
//   - The keys `[5]`, `[1.5]`, `[true]`: the members `5`, `1.5`, `true`.
//   - The text key `["5"]`: the member `"5"`, quotes included.
//   - `nil`: absent. An `optional` field is null.
//   - `1`, `0x10`; `1.0`, `1e3`, `0x1p4`: integers; floats.
//   - `math.huge`, `1/0`, `1e9999`, `inf`; `0/0`, `nan`: Infinity; NaN. They are written as `1/0` and `0/0`.
//   - Strings in quotes or long brackets: text, with any bytes.
//
// A table that is held twice is copied, up to the limit on inflated size. A table that holds itself, and a table as a key, are
// errors.
package lua
