package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/finding"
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

// verdict is the word that ends a report. A run that is incomplete has failed only if it found an error.
func verdict(ok bool, incomplete []string, findings []finding.Finding) span {
	switch {
	case len(incomplete) > 0 && !finding.HasError(findings):
		return span{"INCOMPLETE", red}
	case ok:
		return span{"PASSED", green}
	}
	return span{"FAILED", red}
}

// finish adds the closing line and writes the page.
func (p *page) finish(w io.Writer, verdict span, summary string) error {
	p.paragraph()
	p.line(verdict, text("  "+summary))
	return p.flush(w)
}

func (p *page) flush(w io.Writer) error {
	_, err := io.WriteString(w, p.out.String())
	return err
}

func statusSpan(status finding.Status) span {
	switch {
	case status == finding.StatusLoads:
		return span{string(status), green}
	case isBroken(status):
		return span{string(status), red}
	}
	return span{string(status), yellow}
}
