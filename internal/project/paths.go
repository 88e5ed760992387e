package project

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// Relative returns a path as results give it: from the configuration's folder, with slashes.
func (p *Project) Relative(path string) string { return p.Config.Relative(path) }

// InHistory is [Project.Relative] for a file of the history.
func (p *Project) InHistory(slashPath string) string {
	return p.Relative(filepath.Join(p.Config.History, filepath.FromSlash(slashPath)))
}

// Source gives a file and line as results do. A file that is not found from here is left as it is named.
func (p *Project) Source(position string) string {
	cut := strings.LastIndex(position, ":")
	if cut <= 0 {
		return position
	}
	if _, err := os.Stat(position[:cut]); err != nil {
		return position
	}
	return p.Relative(position[:cut]) + position[cut:]
}

// Finish gives a finding its kind of save, its id and its source as results do.
func (p *Project) Finish(f finding.Finding) finding.Finding {
	f.Kind = p.Config.Kind
	f.Source = p.Source(f.Source)
	return f.Identified()
}
