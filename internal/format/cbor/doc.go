// Package cbor reads and writes the Concise Binary Object Representation of RFC 8949.
//
// fxamacker/cbor only checks it in the tests: it reads a map into one of Go's, which loses the order of keys, and has no tokens to read instead.
//
// A file holds one value. Where JSON cannot show a type, a schema has it as the `wire`:
//
//   - An integer's width is not part of its type, and it is written as the shortest.
//   - A float is a `float32` or a `float64`, and a byte string is `bytes`.
//   - A map with integer keys is an object, with the wire `int-keys`. One with other keys that are not text is a list of `key` and
//     `value`, with the wire `pairs`.
//   - A half float is a `float32`, and is written in 16 bits again while they hold it.
//   - The tags 0, 1 and 258 are their content, with the wires `date-time`, `epoch` and `finite-set`.
//   - Any other tag, and an integer below -2^63, is `$tag` and `value`, with the wire `tagged`. That includes shared references
//     and string references.
//   - Undefined is null, with the wire `undefined`. Another simple value is an integer, with the wire `simple`.
//
// The self-describe tag and indefinite lengths are no part of the value. They are written back, except that a string's chunks are
// joined. Without that tag, a file is detected only if it starts with a map, an array or a tag, and has some readable keys, text
// or ordinary numbers.
package cbor
