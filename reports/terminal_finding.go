package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/finding"
)

func (p *page) findings(findings []finding.Finding) {
	for _, f := range errorsFirst(findings) {
		p.finding(f)
	}
}

func (p *page) finding(f finding.Finding) {
	p.paragraph()
	p.line(badges[stateOf(f)], text(" "), span{string(f.Rule), bold}, text("  "+joined("  ", f.Kind, versionName(f.Version), f.Path)))
	for _, line := range termtext.Lines(f.Message) {
		p.line(text("  "), text(line))
	}
	p.details("    ", len("expected"),
		detail{"saved", nonEmpty(f.Saved)},
		detail{"expected", nonEmpty(f.Expected)},
		detail{"loaded", nonEmpty(f.Loaded)},
	)
	p.details("  ", len("Replay"),
		detail{"At", nonEmpty(keyedPlace(f))},
		detail{"File", nonEmpty(f.File)},
		detail{"Found at", nonEmpty(f.FoundAt)},
		detail{"Needs", atMost(8, f.Needs)},
		detail{"Play", f.Steps},
		detail{"Also", append(nonEmpty(versionNames(f.AlsoVersions)), atMost(8, f.AlsoPaths)...)},
		detail{"Output", excerpt(f.Output, 8, 6, 160)},
		detail{"Fix", termtext.Lines(f.Fix)},
		detail{"If meant", nonEmpty(declaration(f))},
		detail{"Source", nonEmpty(f.Source)},
		detail{"Save", nonEmpty(savedInput(f))},
		detail{"Replay", nonEmpty(f.Replay)},
	)
	p.paragraph()
}

// keyedPlace returns where a finding is, if that says more than its path.
func keyedPlace(f finding.Finding) string { return when(f.At != f.Path, f.At) }

func declaration(f finding.Finding) string {
	return when(f.Declare != "", "tidy: ["+strings.TrimPrefix(f.Declare, "- ")+"]")
}

// A detail is a label and the lines beside it. One without lines is not shown.
type detail struct {
	label string
	lines []string
}

func (p *page) details(indent string, width int, details ...detail) {
	for _, d := range details {
		if len(d.lines) > 0 {
			width = max(width, len(d.label))
		}
	}
	for _, d := range details {
		label := span{d.label, faint}
		for _, line := range d.lines {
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
	if f.Input == "" || f.InputSize == 0 {
		return f.Input
	}
	return fmt.Sprintf("%s (%s)", f.Input, byteSize(f.InputSize))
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

func errorsFirst(findings []finding.Finding) []finding.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b finding.Finding) int { return byGravity(stateOf(a), stateOf(b)) })
}

// tally returns words such as "2 errors, 1 warning".
func tally(findings []finding.Finding) string {
	n := map[state]int{}
	for _, f := range findings {
		n[stateOf(f)]++
	}
	return joined(", ", cmp.Or(counted(n[isError], "error"), "no errors"), counted(n[isWarning], "warning"), counted(n[isNote], "note"))
}
