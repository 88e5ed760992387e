package demo

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/reports"
)

// A Report is the result of a check, with what the demo adds to it in text.
type Report struct {
	Result *reports.Result

	planted []bugs.Bug
	saves   [][]byte
}

// WriteText writes the result, between what was done and what to try next.
func (r *Report) WriteText(w io.Writer, style reports.Style) error {
	var text strings.Builder
	fmt.Fprintf(&text, "The demo put saves of all %d versions of a small built-in game through its loader.\n", game.Version)
	for _, bug := range r.planted {
		fmt.Fprintf(&text, "Planted bug: %s\n", bug.Mistake)
	}
	text.WriteString("\n")
	if err := r.Result.WriteText(&text, style); err != nil {
		return err
	}
	for _, save := range r.saves {
		fmt.Fprintf(&text, "\nThe smallest save that shows it (%d bytes):\n  %s\n", len(save), excerpt(save))
	}
	if len(r.planted) == 0 {
		text.WriteString("\nNow break the game: `compatcheck demo --bug old-key-ignored`. `compatcheck demo --list` has more bugs.\n")
	} else {
		text.WriteString("\nTry another from `compatcheck demo --list`, or start on your own game with `compatcheck init`.\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func excerpt(save []byte) string {
	const longest = 1200
	if len(save) > longest {
		return excerpt(save[:longest]) + "..."
	}
	return strings.Join(termtext.Lines(string(save)), " ")
}

// A List names the bugs that can be planted.
type List struct {
	Bugs []bugs.Bug `json:"bugs"`
}

// WriteText writes the bugs under their kinds.
func (l List) WriteText(w io.Writer) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, bug := range l.Bugs {
		if i == 0 || bug.Kind != l.Bugs[i-1].Kind {
			fmt.Fprintf(table, "%s\n", bug.Kind)
		}
		fmt.Fprintf(table, "  %-21s\t%-21s\t%s\n", bug.Name, bug.Rule, bug.Mistake)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "%s\nPlant one with `compatcheck demo --bug NAME`.\n", &text)
	return err
}
