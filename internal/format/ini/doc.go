// Package ini reads and writes INI files and Java's properties files.
//
// INI has no standard, so a file is written in the manner in which it was read. gopkg.in/ini.v1 cannot do that:
// it forgets which values had quotes, and keeps the spacing round "=" in a global variable.
//
// A file is detected if it has only sections, comments and keys, with names unlike prose. With no section it needs `=`. Among
// samples of INI, one that passes for TOML is read as the others are.
//
// # Values
//
// The root holds the keys before any section, then an object for each section. This is how each value is read, with the `wire`
// that records it in a schema:
//
//   - `12`, `0.5`, `true`: a number or a boolean, unless the schema or another save has text there.
//   - `True`, `TRUE`: a boolean. Wire: `capitalised`, `upper-case`.
//   - `007`, `yes`, anything else: text.
//   - `"12.000000"`, `'Bob'`: the same without the quotes. Backslashes stay. Wire: `quoted`, `single-quoted`.
//   - Further lines that are indented and have no `=`: text with line breaks. Wire: `multiline`.
//   - A key or a section that is repeated: a list. Its items are written together.
//   - `key = value`, `key: value`: the same as `key=value`. Wire: `spaced`, `colons`, on the root.
//   - A file that starts with Java's date comment: Java's escapes and continued lines are read and written. Wire: `properties`, on
//     the root.
//
// A comment is a line that starts with `;`, `#` or `//`. After a value, it is `;` or `#` that follows a closing quote or has white
// space on both sides. A line with no `=` or `:` is an error. Names are case-sensitive. A value that would be read back as
// another, such as text with a line break, is not generated.
//
// Comments are not written back. Before a file is read, each line counts towards the limit on values.
package ini
