package formats

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/binary"
	"github.com/compatcheck/compatcheck/internal/format/gob"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
)

var (
	plainFormats = withEngines(map[string]Format{"json": json.Format{}, "binary": binary.Format{}, "gob": gob.Format{}, "opaque": opaque{}})
	wrappers     = map[string]wrapper{"gzip": gzipWrapper{}, "zlib": zlibWrapper{}, "base64": base64Wrapper{}}
)

// Parse returns the format of that name: "json", "gvas", "satisfactory", "ags",
// "binary", "gob" or "opaque", after any of the wrappers "gzip", "zlib" and
// "base64", outermost first, as in "base64+gzip+json".
func Parse(name string) (Format, error) {
	first, rest, hasInner := strings.Cut(name, "+")
	first = strings.ToLower(strings.TrimSpace(first))
	plain, outer := plainFormats[first], wrappers[first]
	switch {
	case plain != nil && !hasInner:
		return plain, nil
	case plain != nil:
		return nil, fmt.Errorf("%s cannot wrap another format; wrappers come first, as in \"gzip+%s\"", first, first)
	case outer == nil:
		return nil, unknownFormat(first)
	case strings.TrimSpace(rest) == "":
		return nil, fmt.Errorf("%s wraps another format; say which, as in \"%s+json\"", first, first)
	}
	inner, err := Parse(rest)
	if err != nil {
		return nil, err
	}
	return wrapped{outer, inner}, nil
}

func unknownFormat(word string) error {
	known := append(slices.Sorted(maps.Keys(plainFormats)), slices.Sorted(maps.Keys(wrappers))...)
	return fmt.Errorf("unknown format %q%s", word, suggest.Hint(word, known))
}

// SelfDescribing reports whether f decodes a file without being given its type.
func SelfDescribing(f Format) bool {
	switch innermost(f).(type) {
	case json.Format, gob.Format, converted:
		return true
	default:
		return isEngineFormat(innermost(f))
	}
}
