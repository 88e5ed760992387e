// Package formats turns a save's bytes into a value and back. [Parse] gives a
// format by its name and [Detect] by a file's content; each format with values
// is a subpackage, and gzip, zlib and base64 go around any of them.
package formats
