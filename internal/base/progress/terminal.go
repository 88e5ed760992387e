package progress

import (
	"io"
	"os"

	"golang.org/x/term"
)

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
