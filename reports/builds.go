package reports

import "github.com/compatcheck/compatcheck/internal/finding"

// A Build is an old build of the game, and what it does with one save of each version.
type Build struct {
	Kind string `json:"kind,omitempty"`
	Name string `json:"name"`
	// Version is the one that it writes.
	Version string         `json:"version"`
	Commit  string         `json:"commit,omitempty"`
	Saves   []BuildVerdict `json:"saves"`
}

// A BuildVerdict has the statuses of a [Version]. Values are compared only for today's saves.
type BuildVerdict struct {
	Version string         `json:"version"`
	Status  finding.Status `json:"status"`
}

// buildRows lists, for each build, the versions that share a status.
func buildRows(builds []Build) (rows [][]span) {
	for _, b := range builds {
		var parts []string
		for _, g := range grouped(b.Saves, func(v BuildVerdict) finding.Status { return v.Status }) {
			labels := each(g.items, func(v BuildVerdict) string { return v.Version })
			parts = append(parts, versionNames(labels)+": "+string(g.key))
		}
		rows = append(rows, []span{text(b.Kind), text(b.Name), text(joined("; ", parts...))})
	}
	return rows
}
