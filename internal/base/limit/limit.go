// Package limit bounds what reading one save may cost, in every format.
package limit

import "cmp"

// Limits bound a reader. A zero field stands for its default.
type Limits struct {
	File     int // bytes of a file
	Inflated int // bytes after decompression
	Nesting  int // values inside each other
}

const (
	defaultSize    = 512 << 20
	defaultNesting = 10_000

	// MostNesting is the highest limit on nesting. It is well within what a goroutine's stack holds.
	MostNesting = 200_000
)

// Or fills the zero fields from other.
func (l Limits) Or(other Limits) Limits {
	return Limits{cmp.Or(l.File, other.File), cmp.Or(l.Inflated, other.Inflated), cmp.Or(l.Nesting, other.Nesting)}
}

// Filled returns the limits with a number in every field.
func (l Limits) Filled() Limits { return l.Or(Limits{defaultSize, defaultSize, defaultNesting}) }

// Of returns the limits that a format reads within.
func Of(format interface{ Name() string }) Limits {
	if limited, ok := format.(interface{ Limits() Limits }); ok {
		return limited.Limits()
	}
	return Limits{}
}
