// Package format says what a save format declares about itself.
//
// Each format is a folder below this one that exports a [Definition], and has a line in package registry.
// All code above asks the definition, and names no format.
package format

import (
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

// A Codec turns a file's bytes, out of any wrappers, into a value and back.
type Codec interface {
	// Sniff reports whether data starts like such a file, even a damaged one. It is always false for a format that cannot be told.
	Sniff(data []byte) bool
	// Decode reads a file as a value of the type, without checking that it is a valid one.
	// The type may be nil, unless the format has [Definition.NeedsSchema].
	Decode(data []byte, root *schema.Type) (schema.Value, error)
	// Encode writes a value of the type. The same value gives the same bytes.
	Encode(v schema.Value, root *schema.Type) ([]byte, error)
}

// An Imitator is a codec that can write in more than one way.
type Imitator interface {
	// Like returns the codec, set to write as the sample file was written.
	Like(sample []byte) Codec
}

// A Container is a codec whose files are a header and a packed body. Hostile damage reaches inside the body.
type Container interface {
	Unpack(data []byte) (head, body []byte, err error)
	Pack(head, body []byte) ([]byte, error)
}

// A Definition is a format's codec and traits. Name, Extension and New are needed, and the zero value of any other field is safe.
type Definition struct {
	// Name is the spelling in compatcheck.yaml, in lower case.
	Name string
	// Title is the spelling in a sentence, if that is not Name.
	Title string
	// Extension is the usual ending of a file, with its dot.
	Extension string
	// New returns a codec that reads within the limits.
	New func(limit.Limits) Codec

	// NeedsSchema means that a file cannot be decoded without its type.
	NeedsSchema bool
	// Text means that a file is text, which may have a byte-order mark or be UTF-16.
	// It is detected only when no other format fits, and has no lengths to damage.
	Text bool
	// ByName means that a loader finds fields by name, so damage that one version was tested with is not repeated on the next.
	ByName bool
	// HoldsAnyValue means that Encode takes every valid value. Otherwise each generated value is encoded once, to see that it fits.
	HoldsAnyValue bool

	// Guess says what a file of no known format probably is, if it may be an encrypted one of this format, or returns "".
	Guess func(data []byte) string
	// RawBytes returns the bytes of a value that stands for a part which the codec could not decode.
	RawBytes func(v schema.Value) ([]byte, bool)
	// Facts adds to the summary that inspect gives of any value. Keys are in snake_case.
	Facts func(save engine.Save) []schema.Member
	// Rewrite replaces Encode for inspect --rewrite, to keep what the original has besides its value, such as comments.
	Rewrite func(original []byte, v schema.Value) []byte

	// Damage is how files of this format in particular can be broken.
	Damage Damage
	// Graph and Dialects are the conventions of the serializers that write the format.
	// Where one is nil, the registry gives the default format's, as any save may have a file in that format or be converted to it.
	Graph    *Graph
	Dialects *Dialects
	// Engine is set for a format that a game engine defines and loads by rules of its own.
	Engine engine.Engine
}
