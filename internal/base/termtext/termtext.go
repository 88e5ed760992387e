// Package termtext prepares text from saves and games for a terminal.
package termtext

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Safe returns s as one line that a terminal only displays. Control characters,
// marks that reorder text and bytes that are not UTF-8 are spelt as escapes.
func Safe(s string) string {
	var safe strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&safe, `\x%02x`, s[0])
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) || r == '\ufeff':
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			safe.WriteRune(r)
		}
		s = s[size:]
	}
	return safe.String()
}

var (
	colorCode = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)
	layout    = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ")
)

// Lines splits what a program printed into safe lines, less its colours and blank lines.
func Lines(s string) []string {
	var lines []string
	for line := range strings.SplitSeq(layout.Replace(colorCode.ReplaceAllString(s, "")), "\n") {
		line = strings.TrimRight(line, " ")
		if line != "" {
			lines = append(lines, Safe(line))
		}
	}
	return lines
}

// Ends returns the first and the last lines of s, with a count of those between.
func Ends(s string, head, tail int) []string {
	lines := Lines(s)
	if skipped := len(lines) - head - tail; skipped > 1 {
		lines = slices.Replace(lines, head, head+skipped, fmt.Sprintf("… %d more lines …", skipped))
	}
	return lines
}

// Width returns the number of columns that safe text takes.
func Width(s string) int {
	columns := 0
	for _, r := range s {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}

// Cut shortens safe text to at most that many columns, and marks the cut.
func Cut(s string, columns int) string {
	if Width(s) <= columns {
		return s
	}
	for i, r := range s {
		columns -= runeWidth(r)
		if columns < 1 {
			return s[:i] + "…"
		}
	}
	return s
}
