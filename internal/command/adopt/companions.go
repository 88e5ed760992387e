package adopt

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/engine/engines"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
)

// planCompanions copies the scripts that go with an engine's project file.
func (p *project) planCompanions(v *version) error {
	for _, save := range v.saves {
		hooks, _ := engines.Of(save.Format)
		if hooks.Companions == nil || save.Folder != nil {
			continue
		}
		for _, source := range hooks.Companions(save.ForEngine()) {
			data, err := limit.ReadFile(source)
			if err != nil {
				return shortpath.Error(source, err)
			}
			name := path.Join(historyFolder, v.label, "scripts", filepath.Base(source))
			if !slices.ContainsFunc(p.files, func(f file) bool { return f.name == name }) {
				p.files = append(p.files, file{name, data})
			}
		}
	}
	return nil
}
