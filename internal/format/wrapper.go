package format

import "github.com/compatcheck/compatcheck/internal/base/limit"

// A Wrapper is a reversible change of bytes that goes around any format. Each is in package wrapper, and has a line in package registry.
type Wrapper struct {
	// Name goes before the inner format's name, and Extension after its extension.
	Name, Extension string
	// Sniff reports whether data starts like such a file.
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
}
