package registry

import (
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
)

// FormatNames returns the name of each format.
func FormatNames() (names []string) {
	for _, d := range Formats {
		names = append(names, d.Name)
	}
	return names
}

// WrapperNames returns the name of each wrapper.
func WrapperNames() (names []string) {
	for _, w := range Wrappers {
		names = append(names, w.Name)
	}
	return names
}

// Titles returns, for a message, the formats that have a trait.
func Titles(has func(*format.Definition) bool) (titles []string) {
	for _, d := range Formats {
		if has(d) {
			titles = append(titles, d.Title)
		}
	}
	return titles
}

// SelfDescribing reports whether a format gives values without being told their type.
func SelfDescribing(d *format.Definition) bool { return d != Opaque && !d.NeedsSchema }

// List joins words for a sentence, as in "a, b or c".
func List(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
