package binary

import (
	"errors"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A pathError gathers its path on the way out, so that success costs nothing.
type pathError struct {
	innermostFirst []string
	cause          error
}

func within(segment string, err error) error {
	located, ok := errors.AsType[*pathError](err)
	if !ok {
		located = &pathError{cause: err}
	}
	located.innermostFirst = append(located.innermostFirst, schema.Escape(segment))
	return located
}

func (e *pathError) Error() string {
	const keptAtEachEnd = 12
	path := slices.Clone(e.innermostFirst)
	slices.Reverse(path)
	if len(path) > 2*keptAtEachEnd {
		path = slices.Replace(path, keptAtEachEnd, len(path)-keptAtEachEnd, "…")
	}
	return "/" + strings.Join(path, "/") + ": " + e.cause.Error()
}

func (e *pathError) Unwrap() error { return e.cause }
