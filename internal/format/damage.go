package format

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
	// Pad returns the file with that many more bytes that mean nothing, where no reader can stop before them.
	Pad func(file []byte, size int) []byte
	// SetCount overwrites the count in which two files first differ. Nil means a little-endian integer, as the type's wire says.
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
