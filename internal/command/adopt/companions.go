package adopt

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/format/registry"
)

// planCompanions copies the scripts that go with an engine's project file.
func (p *project) planCompanions(v *version) error {
	for _, save := range v.saves {
		hooks := registry.Of(save.Format).Engine
		if hooks.Companions == nil || save.Folder != nil {
			continue
		}
		for _, source := range hooks.Companions(save.ForEngine()) {
			data, err := p.Limits.ReadFile(source)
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
