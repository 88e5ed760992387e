package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// A ReplayStatus says what became of a stored finding.
type ReplayStatus string

// The statuses of a replay.
const (
	Fixed        ReplayStatus = "fixed"
	StillFailing ReplayStatus = "still-failing"
	NotReplayed  ReplayStatus = "error"
)

func (s ReplayStatus) span() span {
	if s == Fixed {
		return span{string(s), green}
	}
	return span{string(s), red}
}

// A Replay is the outcome of running stored findings again.
type Replay struct {
	OK       bool       `json:"ok"`
	Findings []Replayed `json:"findings"`
}

// Replayed is one stored finding and what became of it.
type Replayed struct {
	ID      string       `json:"id"`
	Kind    string       `json:"kind,omitempty"`
	Rule    finding.Rule `json:"rule"`
	Version string       `json:"version"`
	Path    string       `json:"path"`
	Status  ReplayStatus `json:"status"`
	Detail  string       `json:"detail,omitempty"`
	// Finding is what the stored save shows now, if it still fails.
	Finding *finding.Finding `json:"finding,omitempty"`
}

// WriteText writes the findings that still fail, a line for each stored one, and the verdict.
func (r Replay) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	var rows [][]span
	n := map[ReplayStatus]int{}
	for _, f := range r.Findings {
		if f.Finding != nil {
			p.finding(*f.Finding)
		}
		n[f.Status]++
		rows = append(rows, []span{text(f.ID), f.Status.span(), text(f.Kind), text(string(f.Rule)), text(f.Version), text(f.Path), text(oneLine(f.Detail))})
	}
	p.table("", headed(rows, "Finding", "Status", "Kind", "Rule", "Version", "Path", "Detail"))
	summary := joined(", ",
		labelled(n[StillFailing], "still failing"), labelled(n[NotReplayed], "could not be replayed"), labelled(n[Fixed], "fixed"))
	return p.finish(w, verdict(r.OK, nil, nil), cmp.Or(summary, counted(len(r.Findings), "stored finding"), "no stored findings"))
}

// A Bisection says which commit brought in a finding.
type Bisection struct {
	ID      string       `json:"id"`
	Rule    finding.Rule `json:"rule"`
	Version string       `json:"version"`
	Path    string       `json:"path"`
	// Suspects has the one commit, or, oldest first, several that could not be told apart.
	Suspects []Commit `json:"suspects"`
	// Uncommitted means that only the working tree was seen to have the finding, and NonePasses that no commit was found without it.
	Uncommitted bool `json:"uncommitted"`
	NonePasses  bool `json:"nonePasses"`
	// Interrupted means that more tests could have narrowed the suspects.
	Interrupted bool    `json:"interrupted,omitempty"`
	Tried       []Tried `json:"tried"`
}

// A Commit is one of git's.
type Commit struct {
	Commit  string `json:"commit"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

// Tried is a commit that the finding was replayed at.
type Tried struct {
	Commit
	// Outcome is passes, fails or untestable, and Detail says why, unless a plain replay showed it.
	Outcome string `json:"outcome"`
	Detail  string `json:"detail,omitempty"`
}

func (c Commit) row() []span {
	return texts(fmt.Sprintf("%.10s", c.Commit), c.Date, c.Subject)
}

// WriteText writes what was tried, and then the answer.
func (b Bisection) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	suspects := each(b.Suspects, Commit.row)
	p.section("Tried", each(b.Tried, func(t Tried) []span {
		why, _, _ := strings.Cut(t.Detail, "\n")
		return append(t.row(), text(joined(": ", t.Outcome, why)))
	}))
	subject := joined(" ", string(b.Rule), b.Path, "("+b.ID+")")
	switch {
	case len(suspects) == 0:
		p.paragraph(span{subject + " comes from changes that are not committed yet.", bold})
	case b.Interrupted:
		p.section("The search was interrupted. So far, "+subject+" may have come in with any of these", withoutMiddle(suspects))
	case b.Uncommitted:
		p.section(subject+" comes from changes that are not committed yet, or from one of these, which cannot be tested", withoutMiddle(suspects))
	case b.NonePasses:
		p.section("No commit was found without "+subject+". It goes back at least to", suspects[len(suspects)-1:])
	case len(suspects) == 1:
		p.section(subject+" came in with", suspects)
	default:
		p.section(subject+" came in with one of these, which could not all be tested", withoutMiddle(suspects))
	}
	return p.flush(w)
}

// withoutMiddle keeps both ends of a long range of commits.
func withoutMiddle(rows [][]span) [][]span {
	const atEachEnd = 10
	between := len(rows) - 2*atEachEnd
	if between < 2 {
		return rows
	}
	gap := texts("...", "", fmt.Sprintf("%d more; --output json lists all", between))
	return slices.Concat(rows[:atEachEnd], [][]span{gap}, rows[len(rows)-atEachEnd:])
}
