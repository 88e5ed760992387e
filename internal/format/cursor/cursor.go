// Package cursor keeps a reader's place in a file, so that it trusts no length and its errors say where.
package cursor

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/base/limit"
)

// ErrCutOff is in the error for a file that ends too soon.
var ErrCutOff = errors.New("the file is cut off")

// A Cursor keeps its first error. After that it is at the end, and gives zeros.
type Cursor struct {
	Data   []byte
	Offset int
	Limits limit.Limits
	// IsText has errors give a line and a column.
	IsText bool
	Err    error

	depth, values int
}

// Left counts the bytes that have not been read.
func (c *Cursor) Left() int { return len(c.Data) - c.Offset }

// Rest returns them.
func (c *Cursor) Rest() []byte { return c.Data[c.Offset:] }

// Failf ends the reading with an error at this place.
func (c *Cursor) Failf(format string, args ...any) {
	if c.IsText {
		c.stop(InText(c.Data, c.Offset, fmt.Errorf(format, args...)))
	} else {
		c.stop(limit.Errorf(c.Offset, format, args...))
	}
}

func (c *Cursor) stop(err error) {
	if c.Err == nil {
		c.Err = err
	}
	c.Offset = len(c.Data)
}

// InText gives an error the line and the column of an offset.
func InText(text []byte, offset int, cause error) error {
	before := text[:min(offset, len(text))]
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("line %d, column %d: %w (offset %d)", 1+bytes.Count(before, []byte{'\n'}), column, cause, offset)
}

// Fixed takes the bytes of a number, which are zeros if the file has too few.
func (c *Cursor) Fixed(size int) []byte {
	if taken := c.Take(uint64(size)); len(taken) == size {
		return taken
	}
	return make([]byte, size)
}

// Byte takes one.
func (c *Cursor) Byte() byte { return c.Fixed(1)[0] }

// Take takes as many bytes as the file has stated, or none if it has too few.
func (c *Cursor) Take(size uint64) []byte {
	start := c.Offset
	c.Offset += c.Count(size, 1)
	return c.Data[start:c.Offset]
}

// Count returns a count that the file has stated, or 0 if the rest cannot hold so many items of that least size.
func (c *Cursor) Count(count uint64, leastSize int) int {
	if count > uint64(c.Left()/leastSize) {
		c.Failf("%w: it states %d where %d bytes are left", ErrCutOff, count, c.Left())
		return 0
	}
	return int(count)
}

// CountValue is called before each value that is read.
func (c *Cursor) CountValue() { c.CountValues(1) }

// CountValues is for a run of values that the file states as one, and reports whether reading may go on.
func (c *Cursor) CountValues(count int) bool {
	c.values += count
	if err := c.Limits.CheckValues(c.Offset, c.values); err != nil {
		c.stop(err)
	}
	return c.Err == nil
}

// Enter goes one level deeper, and reports whether reading may go on. Leave must follow.
func (c *Cursor) Enter() bool {
	c.depth++
	if err := c.Limits.CheckNesting(c.Offset, c.depth); err != nil {
		c.stop(err)
	}
	return c.Err == nil
}

// Leave goes one level up.
func (c *Cursor) Leave() { c.depth-- }

// End returns the first error, or one for bytes that are left over.
func (c *Cursor) End() error {
	if c.Left() > 0 {
		c.Failf("%d bytes follow the end of the save", c.Left())
	}
	return c.Err
}
