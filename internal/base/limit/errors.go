package limit

import (
	"cmp"
	"errors"
	"fmt"
)

// ErrExceeded marks an error as a limit's and not as damage, so that no reader falls back on raw bytes for it.
var ErrExceeded = errors.New("past a limit")

// An Error is damage, or a limit passed, at a place in a file. Whoever opened the file adds its name.
type Error struct {
	Offset int
	Cause  error
}

func (e *Error) Error() string { return fmt.Sprintf("offset %d: %v", e.Offset, e.Cause) }
func (e *Error) Unwrap() error { return e.Cause }

// Errorf returns an [Error].
func Errorf(offset int, format string, args ...any) error {
	return &Error{offset, fmt.Errorf(format, args...)}
}

type exceeded struct{ what, setting string }

func (e exceeded) Error() string {
	return fmt.Sprintf("%s; if the save is sound, raise --max-%s or reading.%[2]s", e.what, e.setting)
}

func (exceeded) Is(target error) bool { return target == ErrExceeded }

// CheckFile returns an error if a file of that size is too large.
func (l Limits) CheckFile(size int64) error {
	l = l.Filled()
	if size <= int64(l.File) {
		return nil
	}
	return &Error{l.File, exceeded{fmt.Sprintf("the file is larger than the limit of %s", Size(l.File)), "size"}}
}

// CheckInflated returns an error if the data at an offset brings a file's inflated total to too much.
func (l Limits) CheckInflated(offset int, total int64) error {
	l = l.Filled()
	if total <= int64(l.Inflated) {
		return nil
	}
	return &Error{offset, exceeded{fmt.Sprintf("the data inflates to more than the limit of %s", Size(l.Inflated)), "inflated"}}
}

// CheckNesting returns an error if the value at an offset, inside depth-1 others, is too deep.
func (l Limits) CheckNesting(offset, depth int) error {
	most := cmp.Or(l.Nesting, defaultNesting)
	if depth <= most {
		return nil
	}
	return &Error{offset, exceeded{fmt.Sprintf("values are nested more than %d deep", most), "nesting"}}
}
