package reports

import (
	"cmp"
	"io"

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
