// Package xml reads and writes XML saves as values that look like JSON.
//
// A file alone does not say whether one element is a list of one, or "123" is text. Decode settles that
// by the type, Unify by a series of saves, and the graph's Align by the save that the game was given.
//
// It has a reader of its own because encoding/xml, and etree above it, refuse the references to control
// characters that .NET writes, and do not tell indentation from white space that was escaped to be kept.
//
// # Values
//
// The save is the content of the root element, so a stamp is at `/Version` or `/@version`. Its parts become:
//
//   - The root's name: `#tag`.
//   - `<Gold>5</Gold>`: `"Gold": 5`.
//   - `<Note by="Ann">hi</Note>`: `"Note": {"@by": "Ann", "#text": "hi"}`.
//   - `<Pet>cat</Pet><Pet>owl</Pet>`: `"Pet": ["cat", "owl"]`.
//   - `<Curses/>`: `"Curses": {}`.
//   - `<a/><b/><a/>`, or text between elements: `#children`: a list in the file's order, with each element's name in `#tag`.
//   - `xsi:type`, under any prefix: `$type`, the tag of a union.
//   - `xsi:nil="true"`: `null`.
//   - DataContractSerializer's `z:Id` and `z:Ref`: `$id` and `$ref`, compared as a graph. `z:Size` is left out.
//   - Other namespaces: Names keep their prefixes, and declarations are `@xmlns` members. The trace neither changes nor compares a
//     declaration.
//   - `12`, `1.50`, `1E+20`, `true`: a number or a bool, which keeps its spelling. `007` and `12e45` are text.
//   - `True`, `False`: a bool with `wire: capitalised`.
//   - CDATA, XML's five entities, character references: text.
//   - Any other entity: an error, even if the file declares it.
//   - Comments, processing instructions, a DOCTYPE, indentation, zero bytes after the root: left out, also by `--rewrite`.
//
// A file is detected by its declaration, or else by being sound XML. A root such as `html`, `div` or `svg` is not detected. Its
// encoding is taken from its bytes:
//
//   - UTF-8, or UTF-16 with a mark or little-endian: that, whatever the declaration says. A `StringWriter` declares `utf-16` for
//     any.
//   - Any other: the declared encoding of one byte a character, such as `ISO-8859-1` or `windows-1251`. With none, an error.
//
// Saves that compatcheck writes have the declaration of the real ones.
//
// # What one file leaves open
//
// `init` and `diff` settle these from all the samples together. After that the schema does, and in the trace also the save that
// the game was given:
//
//   - One `<Item>`: a list, if it is repeated under a parent of the same name in any sample. Or if it is the only child and the
//     names say so: `Items/Item`, `ItemList/Item`, `ArrayOfItem/Item`, `Flags/string`.
//   - `<Items/>`: `{"Item": []}` where other samples hold that list, `""` where they hold text, and else `{}`, which the trace
//     leaves alone.
//   - `123`, `true`: text, if any sample has other text or nothing there.
//   - `INF`, `-INF`, `NaN`: floats, if another sample has a number there.
//   - `<a/><b/>`: `#children`, if any sample interleaves them.
//
// # Limits
//
// These follow from that guessing:
//
//   - A list that has one item in every sample, and whose names do not show it to be one, is not grown or emptied. Give a save
//     with two.
//   - A single field that is named like a list's item, as in `<Levels><Level>`, is taken for a list. Change its type in the
//     schema.
//   - A field that holds numbers in one version and words in another is text in both, so `diff` shows no change there.
//   - Elements are fields, and are taken for a map's keys only where there are over 200 names.
package xml
