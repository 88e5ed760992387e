package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/oracles"
)

func (p *page) findings(findings []oracles.Finding) {
	for _, f := range errorsFirst(findings) {
		p.finding(f)
	}
}

func (p *page) finding(f oracles.Finding) {
	p.paragraph()
	p.line(badge(f), text(" "), span{string(f.Rule), bold}, text("  "+joined("  ", f.Kind, versionName(f.Version), f.Path)))
	for _, line := range termtext.Lines(f.Message) {
		p.line(text("  "), text(line))
	}
	p.details("    ", len("expected"),
		detail{"saved", one(f.Saved)},
		detail{"expected", one(f.Expected)},
		detail{"loaded", one(f.Loaded)},
	)
	p.details("  ", len("Replay"),
		detail{"At", one(keyedPlace(f))},
		detail{"File", one(f.File)},
		detail{"Found at", one(f.FoundAt)},
		detail{"Needs", firstFew(f.Needs)},
		detail{"Play", f.Steps},
		detail{"Also", append(one(versionNames(f.AlsoVersions)), firstFew(f.AlsoPaths)...)},
		detail{"Output", excerpt(f.Output)},
		detail{"Fix", termtext.Lines(f.Fix)},
		detail{"If meant", one(declaration(f))},
		detail{"Source", one(f.Source)},
		detail{"Save", one(savedInput(f))},
		detail{"Replay", one(f.Replay)},
	)
	p.paragraph()
}

// keyedPlace returns where a finding is, if that says more than its path.
func keyedPlace(f oracles.Finding) string {
	if f.At == f.Path {
		return ""
	}
	return f.At
}

func declaration(f oracles.Finding) string {
	if f.Declare == "" {
		return ""
	}
	return "tidy: [" + strings.TrimPrefix(f.Declare, "- ") + "]"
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

func one(line string) []string {
	if line == "" {
		return nil
	}
	return []string{line}
}

func firstFew(lines []string) []string {
	const shown = 8
	if len(lines) <= shown+1 {
		return lines
	}
	return append(lines[:shown:shown], fmt.Sprintf("and %d more", len(lines)-shown))
}

// excerpt keeps both ends of a game's output: Go names the cause first, and Python last.
func excerpt(output string) []string {
	const head, tail, columns = 8, 6, 160
	lines := termtext.Ends(output, head, tail)
	for i, line := range lines {
		lines[i] = termtext.Cut(line, columns)
	}
	return lines
}

func savedInput(f oracles.Finding) string {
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

func versionName(label string) string { return versionNames(one(label)) }

func versionNames(labels []string) string {
	switch len(labels) {
	case 0:
		return ""
	case 1:
		return "version " + labels[0]
	}
	return "versions " + strings.Join(labels, ", ")
}

// The severities, in the order that they are shown.
const (
	errorRank = iota
	warningRank
	noteRank
)

func rank(f oracles.Finding) int {
	switch f.Severity {
	case oracles.Note:
		return noteRank
	case oracles.Warning:
		return warningRank
	default:
		return errorRank
	}
}

func badge(f oracles.Finding) span {
	return [...]span{errorRank: {"FAIL", red}, warningRank: {"WARN", yellow}, noteRank: {"NOTE", cyan}}[rank(f)]
}

func errorsFirst(findings []oracles.Finding) []oracles.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b oracles.Finding) int {
		return cmp.Compare(rank(a), rank(b))
	})
}

// tally returns words such as "2 errors, 1 warning".
func tally(findings []oracles.Finding) string {
	var n [noteRank + 1]int
	for _, f := range findings {
		n[rank(f)]++
	}
	return joined(", ",
		cmp.Or(counted(n[errorRank], "error"), "no errors"),
		counted(n[warningRank], "warning"),
		counted(n[noteRank], "note"),
	)
}
