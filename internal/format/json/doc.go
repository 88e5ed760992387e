// Package json reads and writes JSON saves without losing what encoding/json
// loses: the order of keys, repeated keys, 64-bit integers, the spelling of
// numbers and halves of surrogate pairs.
//
// It also reads what games' writers add to JSON and read back: bare NaN and
// Infinity, and unescaped control characters other than line breaks in strings.
// Godot's \v is read too. [Codec] adds the dialects of FullSerializer, Newtonsoft and Easy Save 3.
//
// Generated saves have no white space. Of repeated keys, the last one counts.
//
// # Input
//
// What becomes of input that is not plain JSON:
//
//   - UTF-8 with or without a byte-order mark; UTF-16 with one: read.
//   - Bare `NaN`, `Infinity`, `-Infinity`, `nan`, `-nan`, `inf`, `-inf`: read as floats.
//   - Bytes that are not UTF-8, and control characters other than line breaks, in a string: kept as they are.
//   - `//` and `/* */` comments; unquoted keys; objects as keys: read. In a file that the game writes during `check`, only if its
//     dialect has them; see package unity.
//   - Single quotes, trailing commas: error.
//   - An empty or cut-off file; anything after the value: error.
//   - UTF-16 with no byte-order mark; UTF-32: error.
//
// inspect --rewrite keeps the original's white space, comments, escapes and text encoding.
package json
