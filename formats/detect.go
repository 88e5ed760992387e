package formats

import (
	"errors"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/registry"
)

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
			if d.Text == isText && d.New(limits).Sniff(data) {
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
