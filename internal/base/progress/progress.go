// Package progress shows what a long run is doing: on one line of a terminal, or now and then in a log.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
)

const interval = 100 * time.Millisecond

// A Line is redrawn in place. It is safe for concurrent use, and a nil Line shows nothing.
type Line struct {
	// Filter, if set, is given each text that is to be logged.
	Filter func(string) string

	w       io.Writer
	columns func() int // nil if w is not a terminal

	mu    sync.Mutex
	text  string
	shown string
	pause *time.Timer // runs for an interval after each drawing

	logging *time.Timer // is set from Begin to Clear
	started time.Time
	isLong  bool
	held    []func() string
}

// New returns a line that shows nothing yet.
func New(w io.Writer) *Line {
	line := &Line{w: w}
	if fd, ok := terminal(w); ok {
		line.columns = func() int { return columnsOf(fd) }
	}
	return line
}

// Set shows the text, at once or when the line is next due to be drawn.
func (l *Line) Set(text string) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = text
	if l.columns != nil && l.pause == nil {
		l.drawAndPause()
	}
}

// Clear blanks the line, so that other output can follow.
func (l *Line) Clear() {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text, l.logging = "", nil
	if l.columns != nil {
		l.draw()
	}
}

func (l *Line) drawAndPause() {
	l.pause = nil
	if l.draw() {
		l.pause = time.AfterFunc(interval, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.drawAndPause()
		})
	}
}

// draw reports whether the line changed. It erases with spaces, as not every console knows escapes.
func (l *Line) draw() bool {
	// A line that fills the last column wraps, and then cannot be redrawn.
	text := termtext.Cut(termtext.Safe(l.text), l.columns()-1)
	if text == l.shown {
		return false
	}
	blank := strings.Repeat(" ", max(0, termtext.Width(l.shown)-termtext.Width(text)))
	fmt.Fprint(l.w, text, blank, "\r")
	l.shown = text
	return true
}

// UseColor reports whether w is a terminal that shows colour, and NO_COLOR is not set.
func UseColor(w io.Writer) bool {
	fd, ok := terminal(w)
	return ok && os.Getenv("NO_COLOR") == "" && enableEscapes(fd)
}

// isTerminal is a variable because tests run without a terminal.
var isTerminal = term.IsTerminal

func terminal(w io.Writer) (fd int, ok bool) {
	file, ok := w.(interface{ Fd() uintptr })
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0, false
	}
	fd = int(file.Fd())
	return fd, isTerminal(fd)
}

func columnsOf(fd int) int {
	const usual = 80
	if columns, _, err := term.GetSize(fd); err == nil && columns > 1 {
		return columns
	}
	return usual
}
