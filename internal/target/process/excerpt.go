package process

import (
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
)

// Excerpt returns both ends of a program's output, indented and safe to print in an error.
func Excerpt(output string) string {
	const head, tail, columns = 6, 10, 200
	lines := termtext.Ends(output, head, tail)
	for i, line := range lines {
		lines[i] = "  " + termtext.Cut(termtext.Safe(line), columns)
	}
	return strings.Join(lines, "\n")
}
