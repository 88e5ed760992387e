// Package formats turns a save's bytes into a value and back. [Parse] gives a
// format by its name, and [Detect] by a file's content.
package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// A Format turns a file's bytes into a value and back.
type Format interface {
	// Name is the format's spelling in compatcheck.yaml, such as "gzip+json".
	Name() string
	// Extension is the usual ending of such a file, with its dot.
	Extension() string
	// Decode reads a file as a value of the type, without checking that it is
	// a valid one. A format that describes itself also takes a nil type.
	// The value may point into data, which must not change afterwards.
	Decode(data []byte, root *schema.Type) (schema.Value, error)
	// Encode writes a value of the type. The same value gives the same bytes.
	Encode(v schema.Value, root *schema.Type) ([]byte, error)
}

// Parse returns the format of that name, such as "json". Any wrappers come first, the outermost
// at the start, as in "base64+gzip+json". docs/formats.md lists both. It reads within the default limits.
func Parse(name string) (Format, error) { return ParseWithin(name, limit.Limits{}) }

// ParseWithin is [Parse] for a project that has its own limits.
func ParseWithin(name string, limits limit.Limits) (Format, error) {
	var wrappers []format.Wrapper
	words := registry.Words(name)
	for i, word := range words {
		plain, isLast := registry.Format(strings.ToLower(word)), i == len(words)-1
		outer, err := registry.ParseWrapper(word)
		switch {
		case plain != nil && isLast:
			return newStack(plain, limits, wrappers...), nil
		case plain != nil:
			return nil, fmt.Errorf("%s cannot wrap another format; wrappers come first, as in \"%s+%[1]s\"", plain.Name, registry.Wrappers[0].Name)
		case err != nil:
			return nil, err
		case outer == nil:
			return nil, unknownFormat(strings.ToLower(word))
		}
		wrappers = append(wrappers, *outer)
		if isLast || (i == len(words)-2 && words[i+1] == "") {
			break
		}
	}
	return nil, fmt.Errorf("%s wraps another format; say which, as in \"%[1]s+%s\"", wrappers[len(wrappers)-1].Name, registry.Default.Name)
}

func unknownFormat(word string) error {
	known := slices.Concat(slices.Sorted(slices.Values(registry.FormatNames())), slices.Sorted(slices.Values(registry.WrapperNames())))
	return fmt.Errorf("unknown format %q%s", word, cmp.Or(suggest.Hint(word, known), "; expected one of "+strings.Join(known, ", ")))
}
