package reports

import (
	"io"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/finding"
)

// A Review says what was settled, and what is still open.
type Review struct {
	OK bool `json:"ok"`
	// Open holds the errors of the last check that nobody has said are meant.
	Open []finding.Finding `json:"open"`
	// Accepted holds the ids of those that this review says are.
	Accepted []string `json:"accepted"`
	// Written holds the files that it wrote.
	Written []string `json:"written"`
	// Unrecorded holds the versions whose trace has no record.
	Unrecorded []string `json:"unrecorded"`
}

// WriteText writes the open questions, what was written, and the commands that settle the rest.
func (r Review) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	for _, f := range errorsFirst(r.Open) {
		p.question(f)
	}
	return r.finish(w, p)
}

// WriteSummary is [Review.WriteText] for a reader who has just seen the questions.
func (r Review) WriteSummary(w io.Writer, style Style) error { return r.finish(w, &page{style: style}) }

func (r Review) finish(w io.Writer, p *page) error {
	p.section("Wrote", each(r.Written, func(file string) []span { return texts(file) }))
	var next [][]span
	if i := slices.IndexFunc(r.Open, func(f finding.Finding) bool { return f.Rule.Fault() != finding.Changed }); i >= 0 {
		next = append(next, texts("If one is meant", "compatcheck review --accept "+r.Open[i].ID+" --reason TEXT"))
	}
	if len(r.Unrecorded) > 0 || slices.IndexFunc(r.Open, func(f finding.Finding) bool { return f.Rule.Fault() == finding.Changed }) >= 0 {
		next = append(next, texts("To record all that loses nothing", "compatcheck review --record"))
	}
	if len(r.Written) > 0 {
		next = append(next, texts("To finish", "run compatcheck check, and commit those files"))
	}
	p.section("Next", next)
	summary := joined(", ", labelled(len(r.Accepted), "accepted"), counted(len(r.Open), "open question"), when(len(r.Open) == 0, "no open question"))
	p.paragraph(text(strings.ToUpper(summary[:1]) + summary[1:] + "."))
	return p.flush(w)
}

// WriteQuestion writes a finding with what it takes to say whether it is meant.
func WriteQuestion(w io.Writer, style Style, f finding.Finding) error {
	p := &page{style: style}
	p.question(f)
	return p.flush(w)
}

func (p *page) question(f finding.Finding) {
	versions := versionNames(append(nonEmpty(f.Version), f.AlsoVersions...))
	p.paragraph(span{f.ID, bold}, text("  "+joined("  ", string(f.Rule), f.Kind, versions, f.Path)))
	for _, line := range termtext.Lines(f.Message) {
		p.line(text("  "), text(line))
	}
	p.details("    ", len("expected"), inline("saved", f.Saved), inline("expected", f.Expected), inline("loaded", f.Loaded),
		block("needs", atMost(8, f.Needs)), block("also", atMost(8, f.AlsoPaths)))
}
