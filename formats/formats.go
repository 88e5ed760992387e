// Package formats turns a save's bytes into a value and back. [Parse] gives a
// format by its name, and [Detect] by a file's content.
package formats

import (
	"errors"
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
	for {
		first, rest, hasInner := strings.Cut(name, "+")
		first = strings.ToLower(strings.TrimSpace(first))
		plain, outer := registry.Format(first), registry.Wrapper(first)
		switch {
		case plain != nil && !hasInner:
			return newStack(plain, limits, wrappers...), nil
		case plain != nil:
			return nil, fmt.Errorf("%s cannot wrap another format; wrappers come first, as in \"%s+%[1]s\"", first, registry.Wrappers[0].Name)
		case outer == nil:
			known := slices.Concat(slices.Sorted(slices.Values(registry.FormatNames())), slices.Sorted(slices.Values(registry.WrapperNames())))
			return nil, fmt.Errorf("unknown format %q%s", first, suggest.Hint(first, known))
		case strings.TrimSpace(rest) == "":
			return nil, fmt.Errorf("%s wraps another format; say which, as in \"%[1]s+%s\"", first, registry.Default.Name)
		}
		wrappers, name = append(wrappers, *outer), rest
	}
}

// Detect tells a file's format from its content, through any wrappers, and
// returns the opaque format if none fits. A damaged file is given the format
// that it starts like, so that Decode can say what is wrong with it.
func Detect(data []byte) Format { return DetectWithin(data, limit.Limits{}) }

// DetectWithin is [Detect] for a project that has its own limits.
func DetectWithin(data []byte, limits limit.Limits) Format {
	const mostWrappers = 4
	return detect(data, limits, mostWrappers)
}

func detect(data []byte, limits limit.Limits, wrappersLeft int) *stack {
	// A binary file may start like text by chance, so the formats that are text come second.
	for _, isText := range []bool{false, true} {
		for _, d := range registry.Formats {
			if d.Text == isText && d.New(limits).Sniff(unmarked(d, data)) {
				return newStack(d, limits)
			}
		}
	}
	for _, w := range registry.Wrappers {
		if wrappersLeft == 0 || !w.Sniff(data) {
			continue
		}
		const enough = 1 << 20 // to tell a format by, however much more there is
		inside, err := w.Unwrap(data, limit.Limits{Inflated: enough})
		isSound := err == nil || errors.Is(err, limit.ErrExceeded)
		isSure := w.HasMagic || (w.HasChecksum && isSound)
		if inner := detect(inside, limits, wrappersLeft-1); isSure || inner.Name() != registry.Opaque.Name {
			inner.wrappers = slices.Insert(inner.wrappers, 0, *w)
			return inner
		}
	}
	return newStack(registry.Opaque, limits)
}
