package reports

import (
	"fmt"
)

// Unreached is lines of the game's load code that no valid save ran.
type Unreached struct {
	Kind string `json:"kind,omitempty"`
	// Source starts at the configuration's folder.
	Source string `json:"file"`
	First  int    `json:"first"`
	Last   int    `json:"last"`
	Name   string `json:"function"`
	// Code is the line of source that says most about it, such as the condition that no save met.
	Code string `json:"code"`
	// Migration means that it is known to be for saves of another version.
	Migration bool `json:"migration"`
}

const unreachedTitle = "Load code that no save reached"

func (u Unreached) cells() []string {
	place := fmt.Sprintf("%s:%d", u.Source, u.First) + when(u.Last > u.First, fmt.Sprintf("-%d", u.Last))
	return []string{u.Kind, place, u.Name, u.Code}
}

func unreachedRows(all []Unreached) [][]span {
	const shown = 5
	rows := each(all[:min(shown, len(all))], func(u Unreached) []span { return texts(u.cells()...) })
	if len(all) > shown {
		rows = append(rows, texts("", fmt.Sprintf("and %d more", len(all)-shown), "", "--write html=FILE lists them"))
	}
	return rows
}

func (d *document) unreached() table {
	const shown = 200
	t := table{
		Title: unreachedTitle, Head: []string{"Kind", "Lines", "Function", "Code"},
		Lead: "Nothing tests these lines. Put a save that runs them in its version's folder. Migrations come first.",
		Rows: each(d.Unreached[:min(shown, len(d.Unreached))], Unreached.cells),
	}
	if len(d.Unreached) > shown {
		t.add("", fmt.Sprintf("and %d more", len(d.Unreached)-shown), "", "the JSON result has them all")
	}
	return t
}
