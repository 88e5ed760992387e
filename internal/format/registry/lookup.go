package registry

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
)

// Of returns the definition of a format inside any wrappers.
func Of(f interface{ Name() string }) *format.Definition { return Named(f.Name()) }

// Named is [Of] for a name such as "gzip+json". No name means [Default], and an unknown one [Opaque].
func Named(name string) *format.Definition {
	switch name {
	case "":
		return Default
	case Custom.Name:
		return Custom
	}
	return cmp.Or(Format(name[strings.LastIndexByte(name, '+')+1:]), Opaque)
}

// WrappersOf returns the wrappers that a name lists, outermost first.
func WrappersOf(name string) (wrappers []*format.Wrapper) {
	for word := range strings.SplitSeq(name, "+") {
		if w := Wrapper(word); w != nil {
			wrappers = append(wrappers, w)
		}
	}
	return wrappers
}

// Format returns the format that one word names, or nil.
func Format(word string) *format.Definition {
	for _, d := range Formats {
		if d.Name == word {
			return d
		}
	}
	return nil
}

// Wrapper returns the wrapper that one word names, or nil.
func Wrapper(word string) *format.Wrapper {
	for _, w := range Wrappers {
		if w.Name == word {
			return w
		}
	}
	return nil
}

// Guess says what a file of no known format probably is, or returns "".
func Guess(data []byte) string {
	for _, d := range Formats {
		if d.Guess != nil && d.Guess(data) != "" {
			return d.Guess(data)
		}
	}
	return ""
}

// ProjectIn returns the format whose engine has a game's sources in a folder, or nil.
func ProjectIn(folder string) *format.Definition {
	for _, d := range Formats {
		if d.Engine.ProjectFile == "" {
			continue
		}
		if _, err := os.Stat(filepath.Join(folder, d.Engine.ProjectFile)); err == nil {
			return d
		}
	}
	return nil
}
