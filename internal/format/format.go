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
	// The type may be nil, unless the format has [Definition.NeedsSchema]. The value may point into data.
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
	// MostValues lowers the default limit on values, for a reader that takes more than about 64 bytes for each.
	MostValues int

	// NeedsSchema means that a file cannot be decoded without its type.
	NeedsSchema bool
	// Text means that a file is text, which reaches the codec as UTF-8 with no byte-order mark.
	// It is detected only when no other format fits, and has no lengths to damage.
	Text bool
	// ByName means that a loader finds fields by name, so damage that one version was tested with is not repeated on the next.
	ByName bool
	// HoldsAnyValue means that Encode takes every valid value. Otherwise each generated value is encoded once, to see that it fits.
	HoldsAnyValue bool

	// Named finds any format by its whole name, for a file inside a save of this one. The registry sets it.
	Named func(name string) *Definition

	// HoldsFiles means that each member of its value is a whole file, and so may be in any format.
	HoldsFiles bool
	// MayPassFor names the format that detection takes some files of this one for.
	MayPassFor string
	// StartsClearly means that little else starts as such a file does, so that one is looked for after a prefix and inside a text.
	StartsClearly bool
	// KeysAreNames means that an object's keys are a programmer's names, so inference takes it for a map only if it has very many.
	KeysAreNames bool
	// HasWires means that values carry a [Wire].
	HasWires bool
	// Unify gives a series of saves one shape where a file alone leaves that open, as it does for a list of one. Decode does the same by a type.
	Unify func(saves []schema.Value) []schema.Value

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

// Within returns the limits that the format's codec gets, given the user's.
func (d *Definition) Within(given limit.Limits) limit.Limits {
	return given.Or(limit.Limits{Values: d.MostValues})
}

// A Graph is how serializers write objects that are shared, or whose class the file names.
type Graph struct {
	// IDKey holds an object's id, RefKey a link to one, and VersionKey the version of its class.
	IDKey, RefKey, VersionKey string
	// IsReserved reports whether a key is the serializer's, and not the game's.
	IsReserved func(key string) bool
	// HasIDs reports whether a save is written as a graph of objects.
	HasIDs func(save schema.Value) bool
	// HasMetadata reports whether any object in a save has an id or names its class.
	HasMetadata func(save schema.Value) bool
	// HasLinks reports whether a schema has links, of which it does not say what they may point at.
	HasLinks func(s *schema.Schema) bool
	// Mend makes a sound graph of a save that was put together or cut down, and reports whether it could.
	Mend func(save schema.Value, root *schema.Type) (schema.Value, bool)
	// Align returns a loaded save with the ids and the spelling of the expected one.
	Align func(expected, loaded schema.Value, root *schema.Type) schema.Value
}

// Dialects is what inference needs to know of the several ways in which serializers write one format.
type Dialects struct {
	// Of returns the dialect that saves are in, as the wire of a schema's root, or "".
	Of func(saves []schema.Value) string
	// NewSpeller returns a function that gives each thing in a series of saves the spelling that it met first.
	NewSpeller func() func(save schema.Value) schema.Value
	// IsPairs reports whether a value is a map that is written as a list.
	IsPairs func(v schema.Value) bool
	// IsRecord, if set, reports whether the format itself fixes an object's keys, as it does a vector's.
	IsRecord func(v schema.Value) bool
	// HasTextKeys reports whether the keys of some maps are text even if they look like numbers.
	HasTextKeys func(dialect string, maps []schema.Value) bool
}

const (
	// UnknownKey names the member that damage adds to a save.
	UnknownKey = "compatcheck"
	// Deepest is the most levels that damage nests a save to.
	Deepest = 1_000_000
)

// Damage adds to the mutations that files of every format get.
type Damage struct {
	// Flaws returns files that break the format's syntax, or come up to the loader's limits. A limit of 0 is none.
	Flaws func(file []byte, maxSize, maxDepth int) []Flaw
	// Calls returns files that call a global function, in a format that games read by running it.
	Calls func(file []byte, function string) []Flaw
	// Pad returns the file with that many more bytes that mean nothing, where no reader can stop before them.
	Pad func(file []byte, size int) []byte
	// SetCount overwrites the count in which two files first differ, or returns nil if none does.
	// With no SetCount, a count is a little-endian integer, as the type's wire says.
	SetCount func(file, longer []byte, count uint64) []byte
	// MayEndEarly means that a file may be whole without its last fields, if they are omittable.
	MayEndEarly bool
	// Library is set if the usual decoder allocates whatever a count says, which a game cannot always prevent.
	Library *Library
}

// A Flaw is one damaged file. What a loader owes it follows from its fields.
type Flaw struct {
	Name string
	// What completes "a save ...", as in "with a comment".
	What string
	Make func() []byte

	// Blank means that the file holds no value at all.
	Blank bool
	// Depth is how deep the file is nested, if that is the flaw.
	Depth int
	// Large means that the file may be megabytes long.
	Large bool
	// Control is set for a valid file that is just within the limit on depth, and makes the mildest one of its kind.
	Control func() []byte
}

// A Library is a decoder that is not the game's own.
type Library struct {
	// Frame is a function in the stack trace of a game that ran out of memory inside it.
	Frame string
	// Fix is the advice for such a finding.
	Fix string
}

// SharedStart returns the offset at which two files first differ.
func SharedStart(a, b []byte) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// A Wrapper is a reversible change of bytes that goes around any format. Each is in package wrapper, and has a line in package registry.
type Wrapper struct {
	// Name goes before the inner format's name, and Extension after its extension.
	Name, Extension string
	// With returns the wrapper for some arguments, if it takes any, and Example spells it with some.
	With    func(arguments []string) (Wrapper, error)
	Example string
	// Sniff reports whether data starts like such a file. It is nil if nothing tells.
	Sniff func(data []byte) bool
	Wrap  func(plain []byte) ([]byte, error)
	// Unwrap returns what it could recover even when it fails.
	Unwrap func(data []byte, limits limit.Limits) ([]byte, error)

	// HasMagic means that Sniff is never right by chance, and HasChecksum that Unwrap never is.
	// With neither, the wrapper is detected only around a known format.
	HasMagic, HasChecksum bool
	// Text means that the file is text, which may have a byte-order mark or be UTF-16.
	Text bool
	// Compresses means that the file may be much smaller than what it holds.
	Compresses bool
	// Like, if set, returns a Wrap that writes in the style of a sample, which is UTF-8 if it is text.
	Like func(sample []byte) func(plain []byte) ([]byte, error)
	// Bomb, if set, returns a small file that unwraps to start and then that many megabytes.
	Bomb func(start []byte, megabytes int) []byte
	// Values is set if the wrapper holds a part of the save.
	Values *Values
}

// Values are what a wrapper adds to a save, under one key.
type Values struct {
	Key  string
	Read func(data []byte) schema.Value
	Wrap func(values schema.Value, plain []byte) ([]byte, error)
}
