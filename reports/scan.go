package reports

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// A Scan says of each save in a folder whether it loads.
type Scan struct {
	OK       bool              `json:"ok"`
	Saves    []Scanned         `json:"saves"`
	Findings []finding.Finding `json:"findings"`
	// Incomplete gives each reason that saves were not tested. Such a scan is never OK.
	Incomplete []string `json:"incomplete,omitempty"`
}

// Scanned is one save of a [Scan].
type Scanned struct {
	File    string         `json:"file"`
	Kind    string         `json:"kind,omitempty"`
	Version string         `json:"version"`
	Status  finding.Status `json:"status"`
	// Verdict is the engine's own word for the status, if it has one.
	Verdict string `json:"verdict,omitempty"`
	Detail  string `json:"detail,omitempty"`
	// Compared says what the status rests on.
	Compared string `json:"compared"`
	// RawBytes are those that are not read as values.
	RawBytes   int     `json:"rawBytes"`
	RawPercent float64 `json:"rawPercent"`
}

// What was compared of a [Scanned] save.
const (
	ComparedValues  = "values"  // with those that the game held after the load
	ComparedLayout  = "layout"  // by the engine's rules, with no game
	ComparedNothing = "nothing" // at most, the game was seen to accept it
)

// outcome keeps the plain word "loads" for a save that was compared whole.
func (s Scanned) outcome() span {
	switch {
	case s.Status != finding.StatusLoads:
		return statusSpan(s.Status)
	case s.Compared == ComparedNothing:
		return span{"loads (values not compared)", yellow}
	case s.Compared == ComparedLayout:
		return span{"loads (by the engine's rules)", green}
	case s.RawBytes > 0:
		return span{"loads (partly unread)", yellow}
	}
	return statusSpan(s.Status)
}

// HasErrors tells a scan that found an error from one that is only incomplete.
func (s Scan) HasErrors() bool { return finding.HasError(s.Findings) }

// WriteText writes the findings, a line for each save, and the verdict.
func (s Scan) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	p.findings(s.Findings)
	var rows [][]span
	n := map[string]int{}
	for _, save := range s.Saves {
		outcome := save.outcome()
		n[outcome.text]++
		unread := when(save.RawBytes > 0, fmt.Sprintf("%v%%", save.RawPercent))
		rows = append(rows, []span{text(save.File), text(save.Kind), text(save.Version), outcome, text(save.Verdict), text(unread), text(oneLine(save.Detail))})
	}
	p.table("", headed(rows, "File", "Kind", "Version", "Status", "Verdict", "Unread", "Detail"))
	p.section("The scan is incomplete", reasonRows(s.Incomplete))
	statuses := each(slices.Sorted(maps.Keys(n)), func(status string) string { return labelled(n[status], status) })
	summary := cmp.Or(joined(": ", counted(len(s.Saves), "save"), joined(", ", statuses...)), "no saves")
	return p.finish(w, verdict(s.OK, s.Incomplete, s.Findings), summary)
}
