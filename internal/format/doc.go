// Package format says what a save format declares about itself.
//
// Each format is a folder below this one that exports a [Definition], and has a line in package registry.
// All code above asks the definition, and names no format.
//
// # Adding a format
//
// Make a package internal/format/NAME. Give it a [Codec], and declare it:
//
//	var Definition = format.Definition{
//		Name: "name", Extension: ".ext", Text: true, ByName: true,
//		New: func(limits limit.Limits) format.Codec { return Codec{limits} },
//	}
//
// Package opaque is the smallest format, and json the fullest. A codec keeps these rules:
//
//   - It counts what it makes with CheckValues on its limits, and calls CheckNesting or CheckInflated if it nests or inflates.
//     Package cursor reads within the limits.
//   - Encode returns an error for a value that the format cannot hold, which is then not generated.
//   - What JSON does not show, such as an integer's width, goes on the value as a [Wire].
//   - Its tests are in its own folder. Package formattest has the property test and the fuzz target.
//
// Then add it to Formats in package registry, in whose order detection tries them. A format that needs a library which the harness
// does not import is added from package all. Every command then knows it. Run go generate ./internal/command/jsonschema, describe
// the mapping in the package's doc.go, and add a row to docs/formats.md.
//
// An engine's load rules go in NAME/loadrules. A wrapper such as gzip is a [Wrapper] in package wrapper, with a line in the
// registry's Wrappers.
package format
