// Package nbt reads and writes Minecraft's Named Binary Tags, of Java Edition and of Bedrock.
//
// go-mc's nbt is not used: it has only Java's byte order, and its maps lose the order of keys.
//
// The format nbt is big-endian, with modified UTF-8. The format nbt-bedrock is little-endian, with or without the 8-byte header of
// level.dat.
//
// The root compound is the save, so a world's version is at `/Data/DataVersion`. In a schema, the tags are:
//
//   - Byte, Short, Int, Long: `int8`, `int16`, `int32`, `int64`. A byte can also be declared `bool`.
//   - Float, Double: `float32`, `float64`.
//   - Byte Array: `bytes`.
//   - Int Array, Long Array: a list with the `wire` `int-array` or `long-array`.
//   - List: a list. An empty one keeps the item tag that it was read with, and a generated one has End.
//   - The root's name, if it has one: the member `$name`, with the `wire` `header`.
//   - The version in Bedrock's header: the member `$storageVersion`, with the same `wire`. The header's length is worked out.
//
// NBT cannot hold null, a list of mixed types or a string over 65,535 bytes, so none is generated. Region files, LevelDB, the
// network's varint form and SNBT are not read.
package nbt
