package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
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

// texts returns a table's row that has no colour.
func texts(cells ...string) []span { return each(cells, text) }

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

// paragraph writes a line after a blank one.
func (p *page) paragraph(spans ...span) {
	p.separation = true
	p.line(spans...)
}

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
		spans := texts(indent)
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
		p.paragraph(span{heading, bold})
		p.table("  ", rows)
	}
}

// verdict is the word that a report begins with. A run that is incomplete has failed only if it found an error.
func verdict(ok bool, incomplete []string, findings []finding.Finding) span {
	switch {
	case len(incomplete) > 0 && !finding.HasError(findings):
		return span{"INCOMPLETE", red}
	case ok:
		return span{"PASSED", green}
	}
	return span{"FAILED", red}
}

// finish writes the page under its verdict and the lines that go with that.
// A page that is too long for one screen repeats the verdict, as a terminal shows only its end.
func (p *page) finish(w io.Writer, verdict span, summary string, lead ...[]span) error {
	const screenful = 20
	whole := &page{style: p.style}
	whole.line(verdict, text("  "+summary))
	for _, spans := range lead {
		whole.line(append(texts("  "), spans...)...)
	}
	body := p.out.String()
	whole.out.WriteString(when(body != "", "\n") + body)
	if strings.Count(body, "\n") > screenful {
		whole.paragraph(verdict, text("  "+summary))
	}
	return whole.flush(w)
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

// headed puts a title over each column that has any text.
func headed(rows [][]span, titles ...string) [][]span {
	if len(rows) == 0 {
		return nil
	}
	head := make([]span, len(titles))
	for i, title := range titles {
		if slices.ContainsFunc(rows, func(row []span) bool { return row[i].text != "" }) {
			head[i] = span{title, bold}
		}
	}
	return slices.Insert(rows, 0, head)
}

func (p *page) findings(findings []finding.Finding) {
	for _, f := range errorsFirst(findings) {
		p.finding(f)
	}
}

func (p *page) finding(f finding.Finding) {
	p.paragraph(badges[stateOf(f)], text(" "), span{string(f.Rule), bold}, text("  "+joined("  ", f.Kind, versionName(f.Version), f.Path)))
	for _, line := range termtext.Lines(f.Message) {
		p.line(text("  "), text(line))
	}
	p.details("    ", len("expected"), inline("saved", f.Saved), inline("expected", f.Expected), inline("loaded", f.Loaded))
	p.details("  ", len("Replay"),
		inline("At", keyedPlace(f)),
		inline("File", f.File),
		inline("Found at", f.FoundAt),
		block("Needs", atMost(8, f.Needs)),
		block("Play", f.Steps),
		block("Also", append(nonEmpty(versionNames(f.AlsoVersions)), atMost(8, f.AlsoPaths)...)),
		block("Output", excerpt(f.Output, 8, 6, 160)),
		block("Fix", termtext.Lines(f.Fix)),
		inline("If meant", declaration(f)),
		inline("Source", f.Source),
		inline("Save", savedInput(f)),
		inline("Replay", f.Replay),
	)
	p.separation = true
}

// keyedPlace returns where a finding is, if that says more than its path.
func keyedPlace(f finding.Finding) string { return when(f.At != f.Path, f.At) }

func declaration(f finding.Finding) string {
	return when(f.Declare != "", "tidy: ["+strings.TrimPrefix(f.Declare, "- ")+"]")
}

func (p *page) details(indent string, width int, details ...fact) {
	for _, d := range details {
		if len(d.Lines) > 0 {
			width = max(width, len(d.Label))
		}
	}
	for _, d := range details {
		label := span{d.Label, faint}
		for _, line := range d.Lines {
			p.line(text(indent), label, padding(label, width), text(line))
			label = span{}
		}
	}
}

// excerpt keeps both ends of a game's output: Go names the cause first, and Python last.
func excerpt(output string, head, tail, columns int) []string {
	return each(termtext.Ends(output, head, tail), func(line string) string { return termtext.Cut(line, columns) })
}

func savedInput(f finding.Finding) string {
	return f.Input + when(f.Input != "" && f.InputSize != 0, " ("+byteSize(f.InputSize)+")")
}

func byteSize(n int) string {
	const kb, mb = 1 << 10, 1 << 20
	switch {
	case n < 10*kb:
		return counted(n, "byte")
	case n < mb:
		return fmt.Sprintf("%d KB", n/kb)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/mb)
}

func versionName(label string) string { return versionNames(nonEmpty(label)) }

func versionNames(labels []string) string {
	switch len(labels) {
	case 0:
		return ""
	case 1:
		return "version " + labels[0]
	}
	const mostNamed = 5
	if len(labels) > mostNamed {
		return fmt.Sprintf("%d versions, from %s to %s", len(labels), labels[0], labels[len(labels)-1])
	}
	return "versions " + strings.Join(labels, ", ")
}

// stateOf takes a severity that it does not know for an error.
func stateOf(f finding.Finding) state {
	if f.Severity == finding.Warning || f.Severity == finding.Note {
		return state(f.Severity)
	}
	return isError
}

var badges = map[state]span{isError: {"FAIL", red}, isWarning: {"WARN", yellow}, isNote: {"NOTE", cyan}}

// errorsFirst also puts what happens to players' saves before what happens to damaged ones.
func errorsFirst(findings []finding.Finding) []finding.Finding {
	damagedLast := slices.Concat(those(findings, isOfValidSave), those(findings, isOfDamagedSave))
	return slices.SortedStableFunc(slices.Values(damagedLast), func(a, b finding.Finding) int { return byGravity(stateOf(a), stateOf(b)) })
}

func isOfDamagedSave(f finding.Finding) bool { return f.Family() == finding.Hostile }

func isOfValidSave(f finding.Finding) bool { return !isOfDamagedSave(f) }

// tally returns words such as "2 errors, 1 warning".
func tally(findings []finding.Finding) string {
	n := map[state]int{}
	for _, f := range findings {
		n[stateOf(f)]++
	}
	return joined(", ", cmp.Or(counted(n[isError], "error"), "no errors"), counted(n[isWarning], "warning"), counted(n[isNote], "note"))
}
