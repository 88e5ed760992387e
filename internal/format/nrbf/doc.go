// Package nrbf reads and writes the files of .NET's BinaryFormatter, as [MS-NRBF] specifies them. It loads no class and runs nothing.
//
// A file is a flat run of records that refer to each other by number. Its value is a tree, with $type, $id, $ref and $values
// as Newtonsoft writes them. No Go library writes the format.
//
// # Values
//
// What each part of a file becomes:
//
//   - An object: its members, after `$type`: the class and its assembly. Classes are matched without their assemblies.
//   - An object that is used twice, or a cycle: `$id` where it is first met, and `$ref` elsewhere. A string is repeated.
//   - A struct or an enum: the same as an object, with `wire: value-type`. An enum's number is `value__`.
//   - An array: `$type` and `$values`. `$lengths` and `$starts` describe one that has several dimensions, or does not start at 0.
//   - `byte[]`: `bytes`.
//   - `List`, `HashSet`, `SortedSet`, `Queue`, `Stack`, `LinkedList`, `ArrayList`: `$type` and `$values`, without `_size`,
//     `_version`, spare room or the default equality comparer.
//   - `Dictionary`, `SortedList`, `Hashtable`: the same, as a list of `key` and `value`. A `SortedDictionary` has that in `_set`.
//   - A class that derives from `List` or `Dictionary`: the same, with its own members and `$base`.
//   - Integers, `float`, `double`, `bool`: the schema's type of that width.
//   - `char`, `decimal`, `TimeSpan`: text, a number, and ticks, with the `wire` `char`, `decimal` or `timespan`.
//   - `DateTime`: a `time` that ends in `Z`. Its kind is the `wire`: `datetime-unspecified`, `datetime-utc`, `datetime-local` or
//     `datetime-local-dst`.
//   - A member whose name starts with `$`: that name after a second `$`.
//   - Several calls of `Serialize` on one stream: `$stream1`, `$stream2` and so on.
//   - Zero bytes after the end, or the end of a longer save that was written over: left out, as BinaryFormatter never reads them.
//
// # Limits
//
// The format is tested against Mono, and not against Unity's player or Microsoft's runtimes.
//
//   - A file that compatcheck writes has the same objects in other bytes: ids are numbered anew, and a member that is no primitive
//     is declared as `object`.
//   - With `FormatterTypeStyle.TypesWhenNeeded` a file does not say which members are primitives. It can be read only if none is.
//   - The method calls and returns of .NET Remoting are refused by name.
//   - Runs of nulls, shared strings and class names count towards the limit on inflated size. A chain of references counts as
//     nesting.
package nrbf
