// Package limit bounds what reading one save may cost, in every format.
package limit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/lfs"
)

// Limits bound a reader. A zero field stands for its default.
type Limits struct {
	File     int // bytes of a file
	Inflated int // bytes after decompression
	Nesting  int // values inside each other
	Values   int // in one file, at any depth
}

const (
	defaultSize    = 512 << 20
	defaultNesting = 10_000
	defaultValues  = 16_000_000

	// MostNesting is the highest limit on nesting. It is well within what a goroutine's stack holds.
	MostNesting = 200_000
)

// Or fills the zero fields from other.
func (l Limits) Or(other Limits) Limits {
	return Limits{cmp.Or(l.File, other.File), cmp.Or(l.Inflated, other.Inflated), cmp.Or(l.Nesting, other.Nesting), cmp.Or(l.Values, other.Values)}
}

// Filled returns the limits with a number in every field.
func (l Limits) Filled() Limits {
	return l.Or(Limits{defaultSize, defaultSize, defaultNesting, defaultValues})
}

// Of returns the limits that a format reads within.
func Of(format interface{ Name() string }) Limits {
	if limited, ok := format.(interface{ Limits() Limits }); ok {
		return limited.Limits()
	}
	return Limits{}
}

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

// CheckValues returns an error if the value at an offset, which is the file's count-th, is one too many.
// A value takes far more memory than the byte or two that may spell it, so no limit on bytes would do.
func (l Limits) CheckValues(offset, count int) error {
	most := cmp.Or(l.Values, defaultValues)
	if count <= most {
		return nil
	}
	return &Error{offset, exceeded{fmt.Sprintf("the file holds more than %d values", most), "values"}}
}

// CheckPieces is CheckValues for a parser that cannot be stopped part way. Each of the marks that may start a value counts as one.
func (l Limits) CheckPieces(text []byte, marks ...string) error {
	count := 0
	for _, mark := range marks {
		count += bytes.Count(text, []byte(mark))
	}
	return l.CheckValues(0, count)
}

// ReadFile is [os.ReadFile] for a save. It refuses one that is too large without reading it, and a Git LFS pointer.
func (l Limits) ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if err := l.CheckFile(info.Size()); err != nil {
		return nil, err
	}
	// A pipe tells no size, and may have no end.
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(file, int64(l.Filled().File)+1))
	if err != nil {
		return nil, err
	}
	if lfs.IsPointer(data.Bytes()) {
		return nil, lfs.ErrPointer
	}
	return data.Bytes(), l.CheckFile(size)
}

// A Size is a number of bytes as people write it: 4096, 64KB, 512MB or 1GB, in powers of 1,024.
type Size int

const units = "KMG"

var sizePattern = regexp.MustCompile(`^(\d+) ?(?:([KMG])I?)?B?$`)

func (s Size) String() string {
	for i := len(units); i > 0; i-- {
		if unit := Size(1) << (10 * i); s >= unit && s%unit == 0 {
			return fmt.Sprintf("%d %cB", s/unit, units[i-1])
		}
	}
	return fmt.Sprintf("%d bytes", int(s))
}

// ParseNesting reads a depth.
func ParseNesting(text string) (int, error) {
	if n, err := strconv.Atoi(strings.ReplaceAll(text, "_", "")); err == nil && n > 0 && n <= MostNesting {
		return n, nil
	}
	return 0, fmt.Errorf("%q is not a whole number of levels from 1 to %d", text, MostNesting)
}

// ParseValues reads a number of values.
func ParseValues(text string) (int, error) {
	if n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 32); err == nil && n > 0 {
		return int(n), nil
	}
	return 0, fmt.Errorf("%q is not a whole number of values from 1 to %d", text, math.MaxInt32)
}

// ParseSize reads a [Size]. A value holds its length in 32 bits, so 2 GB is the most.
func ParseSize(text string) (int, error) {
	if parts := sizePattern.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(text, "_", ""))); parts != nil {
		shift := 0
		if parts[2] != "" {
			shift = 10 * (1 + strings.Index(units, parts[2]))
		}
		if n, err := strconv.ParseInt(parts[1], 10, 64); err == nil && n > 0 && n <= 2<<30>>shift {
			return int(min(n<<shift, math.MaxInt)), nil
		}
	}
	return 0, fmt.Errorf("%q is not a size from 1 byte to 2GB, such as 4096, 64KB or 800MB", text)
}
