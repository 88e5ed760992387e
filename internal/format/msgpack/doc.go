// Package msgpack reads and writes MessagePack, a token at a time with vmihailenco/msgpack,
// which keeps the order of keys and leaves lengths and nesting to be checked here.
//
// A file holds one value. Where JSON cannot show a type, a schema has it as the `wire`:
//
//   - An integer's width is not part of its type, and it is written as the shortest.
//   - A float is a `float32` or a `float64`, and a byte string is `bytes`.
//   - A map with integer keys is an object, with the wire `int-keys`. One with other keys that are not text is a list of `key` and
//     `value`, with the wire `pairs`.
//   - A timestamp is RFC 3339 text in UTC, with the wire `timestamp`.
//   - Any other extension is `ext`, its number, and `data`, with the wire `ext`. That includes MessagePack-CSharp's LZ4 blocks.
//
// A file is detected only if it starts with a map or an array, and has some readable keys, text or ordinary numbers.
package msgpack
