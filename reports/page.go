package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
)

// Style says how text is written.
type Style struct {
	// Color allows the escapes that colour a terminal's text.
	Color bool
}

// A color is the parameter of a terminal's escape.
type color string

const (
	plain  color = ""
	bold   color = "1"
	faint  color = "2"
	red    color = "1;31"
	green  color = "1;32"
	yellow color = "1;33"
	cyan   color = "1;36"
)

// A span is text of one colour.
type span struct {
	text  string
	color color
}

func text(s string) span { return span{text: s} }

// longestSpan bounds what one huge key or value can add to a report, in columns.
const longestSpan = 1000

func (s span) safe() string { return termtext.Cut(termtext.Safe(s.text), longestSpan) }

// A page collects a report. All text passes through line, which makes it safe.
type page struct {
	style      Style
	out        strings.Builder
	separation bool // a blank line is due before any more text
}

func (p *page) line(spans ...span) {
	if p.separation && p.out.Len() > 0 {
		p.out.WriteByte('\n')
	}
	p.separation = false
	var line strings.Builder
	for _, s := range spans {
		if p.style.Color && s.color != plain && s.text != "" {
			fmt.Fprintf(&line, "\x1b[%sm%s\x1b[0m", s.color, s.safe())
		} else {
			line.WriteString(s.safe())
		}
	}
	p.out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
}

func (p *page) paragraph() { p.separation = true }

// table writes rows of equal length in aligned columns, less the columns that are empty.
func (p *page) table(indent string, rows [][]span) {
	// A wider cell pushes its own row along, and leaves the others as they are.
	const widestAligned = 60
	if len(rows) == 0 {
		return
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			if width := termtext.Width(cell.safe()); width <= widestAligned {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for _, row := range rows {
		spans := []span{text(indent)}
		for i, cell := range row {
			if widths[i] > 0 || cell.text != "" {
				spans = append(spans, cell, padding(cell, widths[i]))
			}
		}
		p.line(spans...)
	}
}

func padding(cell span, width int) span {
	const gutter = 2
	return text(strings.Repeat(" ", max(0, width-termtext.Width(cell.safe()))+gutter))
}

// section writes a heading over a table, or nothing if there are no rows.
func (p *page) section(heading string, rows [][]span) {
	if len(rows) > 0 {
		p.paragraph()
		p.line(span{heading, bold})
		p.table("  ", rows)
	}
}

// finish adds the closing line and writes the page.
func (p *page) finish(w io.Writer, ok bool, summary string) error {
	if ok {
		return p.finishAs(w, span{"PASSED", green}, summary)
	}
	return p.finishAs(w, span{"FAILED", red}, summary)
}

func (p *page) finishAs(w io.Writer, verdict span, summary string) error {
	p.paragraph()
	p.line(verdict, text("  "+summary))
	return p.flush(w)
}

func (p *page) flush(w io.Writer) error {
	_, err := io.WriteString(w, p.out.String())
	return err
}

// counted returns "1 error" or "2 errors", and "" for none.
func counted(n int, noun string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// labelled returns "2 fixed", and "" for none.
func labelled(n int, state string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d %s", n, state)
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

// statusSpan colours the status of a version, a save or a stored finding.
func statusSpan(status string) span {
	switch status {
	case "loads", fixed:
		return span{status, green}
	case "loses-data", "refused", "crashes", stillFailing, "error":
		return span{status, red}
	default:
		return span{status, yellow}
	}
}
