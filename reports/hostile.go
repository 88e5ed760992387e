package reports

import (
	"fmt"
	"strings"
)

// HostileCoverage says how much damage the game was put through.
type HostileCoverage struct {
	Kind string `json:"kind,omitempty"`
	// Mutations counts those that fit the saves, and Refused those of them that the game refused.
	Mutations Count `json:"mutations"`
	Refused   int   `json:"refused"`
	// Fields counts those that met every mutation that fits their type.
	Fields Count `json:"fields"`
	// Missed names the first hundred of what was left out.
	Missed []string `json:"missed"`
}

func hostileRows(all []HostileCoverage) [][]span {
	const shown = 2
	var rows [][]span
	for _, c := range all {
		line := fmt.Sprintf("%d of %d mutations tried, %d refused", c.Mutations.Covered, c.Mutations.Total, c.Refused)
		if c.Fields.Total > 0 {
			line += fmt.Sprintf("; %d of %d fields met all that fit them", c.Fields.Covered, c.Fields.Total)
		}
		rows = append(rows, []span{text(c.Kind), text(line)})
		if len(c.Missed) > 0 {
			missed := strings.Join(c.Missed[:min(shown, len(c.Missed))], "; ")
			rows = append(rows, []span{text(c.Kind), text("not tried: " + missed + when(len(c.Missed) > shown, "; and more"))})
		}
	}
	return rows
}
