// Package jsonl reads and writes JSON lines, as a list with one item a line.
//
// Blank lines, and lines that start with `#` or `//`, are skipped. A file of one JSON document is `json`.
//
// A file is detected if it has a whole JSON object or list on its first line, and another value on the next. Among samples of JSON
// lines, one that passes for JSON is read as the others are.
package jsonl
