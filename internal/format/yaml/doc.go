// Package yaml reads and writes YAML saves, through the nodes of go.yaml.in/yaml.
//
// goccy/go-yaml, which reads the configuration, does not do for saves: its time grows with the square of a
// mapping's keys, it refuses the directives that start a Unity file, and it drops tabs from plain text.
//
// Detection tries jsonl, lua, toml, ini and yaml in that order, and then the one that the file's name ends in. A file that is none
// of the others is YAML if it has more numbers, booleans, tags and nested mappings than sentences.
//
// # Values
//
// How each is read, with the `wire` that records it in a schema:
//
//   - Several documents: a list. Wire: `documents`.
//   - `12`, `0x10`, `1.5`, `.inf`, `true`, `null`, `~`: numbers, booleans and null.
//   - `no`, `007`, `1_000`, `12:30`, `2024-03-05`, `:symbol` with no quotes: text, written back with no quotes, since readers
//     disagree on it. Wire: `plain`; `plain-keys` on a mapping with such keys.
//   - The same in quotes, or made up: text, written in quotes.
//   - `!!binary`: bytes.
//   - Integer keys: an object. Wire: `int-keys`.
//   - Other keys that are not text: a list of `key` and `value`. Wire: `pairs`.
//   - A tag, such as `!ruby/object:Hero` or Unity's `!u!1`: `$type`, before a mapping's members, or beside `$values` for a list
//     and `$value` for anything else.
//   - An anchor on a tagged mapping or list, or on one that holds itself: `$id`, and `$ref` for its aliases. Wire: `anchor`.
//   - Any other alias, and `<<`: a copy, up to the limit on inflated size.
//
// Unity's directives and `stripped` documents are read and written. A syntax error gives its line and no column. Comments are not
// written back.
//
// Before a file is read, each line, comma and opening bracket counts towards the limit on values.
package yaml
