package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
)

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
			return nil, unknownFormat(first)
		case strings.TrimSpace(rest) == "":
			return nil, fmt.Errorf("%s wraps another format; say which, as in \"%[1]s+%s\"", first, registry.Default.Name)
		}
		wrappers, name = append(wrappers, *outer), rest
	}
}

func unknownFormat(word string) error {
	plain, wrappers := registry.FormatNames(), registry.WrapperNames()
	slices.Sort(plain)
	slices.Sort(wrappers)
	return fmt.Errorf("unknown format %q%s", word, suggest.Hint(word, append(plain, wrappers...)))
}
