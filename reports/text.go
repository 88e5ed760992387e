package reports

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
)

// A screen collects the report for a terminal.
type screen struct {
	*bytes.Buffer
	Style
}

func (d *document) writeText(out *bytes.Buffer, style Style) {
	s := screen{out, style}
	if d.Base != "" {
		p := &page{style: style}
		p.impact(d)
		fmt.Fprintln(s, nonCharacters.Replace(p.out.String()))
	}
	s.paragraph("", d.Answer())
	for _, t := range append([]table{d.matrix()}, d.Tables()...) {
		s.heading(t.Title)
		s.paragraph("  ", t.Lead)
		s.table(t)
	}
	for _, e := range inState(d.Entries, isError, isWarning, isNote) {
		s.heading(strings.ToUpper(string(e.State)) + " " + e.Title())
		for _, line := range e.plainLines() {
			fmt.Fprintln(s, " ", line)
		}
	}
	s.heading("For the patch notes")
	s.paragraph("  ", d.PatchNotes())
	s.heading(fmt.Sprintf("%s (seed %d)", d.Outcome(), d.Seed))
}

// Outcome is the verdict in a word.
func (d *document) Outcome() string { return verdict(d.OK, d.Incomplete, d.Findings).text }

func (s screen) heading(text string) {
	fmt.Fprintf(s, "\n%s%s%s\n", when(s.Color, "\x1b[1m"), safe(text), when(s.Color, "\x1b[0m"))
}

func (s screen) paragraph(indent, text string) {
	const columns = 100
	line := ""
	for word := range strings.FieldsSeq(text) {
		word = safe(word)
		if line != "" && termtext.Width(line+word) >= columns {
			fmt.Fprintln(s, indent+line)
			line = ""
		}
		line = joined(" ", line, word)
	}
	if line != "" {
		fmt.Fprintln(s, indent+line)
	}
}

// table aligns its columns. The lines of a last cell go one below another.
func (s screen) table(t table) {
	const widestAligned = 60
	rows, last := append([][]string{t.Head}, t.Rows...), len(t.Head)-1
	widths := make([]int, last)
	for _, cells := range rows {
		for i, cell := range cells[:last] {
			widths[i] = max(widths[i], min(termtext.Width(safe(cell)), widestAligned))
		}
	}
	for _, cells := range rows {
		start := "  "
		for i, cell := range cells[:last] {
			start += safe(cell) + strings.Repeat(" ", 2+max(0, widths[i]-termtext.Width(safe(cell))))
		}
		for line := range strings.SplitSeq(cells[last], "\n") {
			fmt.Fprintln(s, strings.TrimRight(start+safe(line), " "))
			start = strings.Repeat(" ", termtext.Width(start))
		}
	}
}
