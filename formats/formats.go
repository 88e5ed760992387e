// Package formats turns a save's bytes into a value and back. [Parse] gives a
// format by its name, and [Detect] by a file's content.
package formats

import "github.com/compatcheck/compatcheck/schema"

// A Format turns a file's bytes into a value and back.
type Format interface {
	// Name is the format's spelling in compatcheck.yaml, such as "gzip+json".
	Name() string
	// Extension is the usual ending of such a file, with its dot.
	Extension() string
	// Decode reads a file as a value of the type, without checking that it is
	// a valid one. A format that describes itself also takes a nil type.
	Decode(data []byte, root *schema.Type) (schema.Value, error)
	// Encode writes a value of the type. The same value gives the same bytes.
	Encode(v schema.Value, root *schema.Type) ([]byte, error)
}
