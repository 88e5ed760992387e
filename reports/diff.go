package reports

import (
	"cmp"
	"fmt"
	"io"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// A Diff lists the changes between two versions. It is OK if none breaks old saves.
type Diff struct {
	OK bool `json:"ok"`
	// Verdict is the engine's own word for what becomes of old saves, if it has one.
	Verdict  string            `json:"verdict,omitempty"`
	Findings []finding.Finding `json:"findings"`
	Compared Extent            `json:"compared"`
}

// An Extent says how much of two sides a [Diff] took in.
type Extent struct {
	// Whole means that there are no gaps.
	Whole bool `json:"whole"`
	// Bytes is the size of both sides' saves, out of any compression. RawBytes of them are not read as values.
	Bytes      int     `json:"bytes"`
	RawBytes   int     `json:"rawBytes"`
	RawPercent float64 `json:"rawPercent"`
	Gaps       []Gap   `json:"gaps"`
}

// A Gap is a part in which a change would not show.
type Gap struct {
	Kind  string `json:"kind"`
	Path  string `json:"path"`
	Bytes int    `json:"bytes,omitempty"`
	// Differs means that the two sides are known to hold different things there.
	Differs bool   `json:"differs"`
	Detail  string `json:"detail"`
}

// The kinds of [Gap].
const (
	GapRaw    = "raw"    // bytes that are not read as values
	GapMap    = "map"    // the keys of what was taken for a map
	GapAny    = "any"    // a place of the type any
	GapFile   = "file"   // a file that was left out
	GapUnseen = "unseen" // what an engine's files do not show on both sides
)

func (e Extent) rows() (rows [][]span) {
	const mostOfAKind = 8
	met := map[string]int{}
	for _, gap := range e.Gaps {
		met[gap.Kind]++
		if met[gap.Kind] <= mostOfAKind {
			rows = append(rows, texts(cmp.Or(gap.Path, "/"), gap.Detail))
		}
	}
	if more := len(e.Gaps) - len(rows); more > 0 {
		rows = append(rows, texts("...", fmt.Sprintf("%d more; --output json lists all", more)))
	}
	return rows
}

// summary is "" if all was compared.
func (e Extent) summary() string {
	n := map[string]int{}
	for _, gap := range e.Gaps {
		n[gap.Kind]++
	}
	raw := when(e.RawBytes > 0, fmt.Sprintf("%v%% of the bytes", e.RawPercent))
	maps := when(n[GapMap] > 0, "the keys of "+counted(n[GapMap], "map"))
	gaps := joined(", ", raw, maps, counted(n[GapAny], "untyped place"), counted(n[GapFile], "file"), counted(n[GapUnseen], "unseen part"))
	return when(gaps != "", "not compared: "+gaps)
}

// WriteText writes a line for each change, the fix for each that breaks old saves, and the verdict.
func (d Diff) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	for _, f := range errorsFirst(d.Findings) {
		p.line(badges[stateOf(f)], text(" "), span{string(f.Rule), bold}, text("  "+joined("  ", f.Path, oneLine(f.Message))))
		if stateOf(f) == isError {
			p.details("     ", 0, inline("Fix", oneLine(f.Fix)))
		}
	}
	if d.Verdict != "" {
		p.line(text("Verdict: "), span{d.Verdict, bold})
	}
	p.section("Not compared", d.Compared.rows())
	outcome, gaps := tally(d.Findings), d.Compared.summary()
	switch {
	case !d.OK:
		outcome += "; the change breaks old saves"
	case len(d.Findings) > 0:
	case gaps == "":
		outcome = "no changes"
	default:
		outcome = "nothing found in the part that was compared"
	}
	return p.finish(w, verdict(d.OK, nil, nil), joined("; ", outcome, gaps))
}
