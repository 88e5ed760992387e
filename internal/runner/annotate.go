package runner

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// annotate gives a result all that a report needs, as that may be made where the project is not.
func (p *Project) annotate(result *reports.Result, options Options) {
	result.Config, result.Only, result.Saves = p.configInRepository(), nil, map[string]string{}
	for _, family := range options.Only {
		result.Only = append(result.Only, finding.Family(family))
	}
	for i, v := range p.versions {
		result.Versions[i].Parent, result.Versions[i].Changes = p.config.Parents[v.Label], p.changesIn(v)
	}
	fields := p.fieldPositions()
	for _, findings := range [][]finding.Finding{result.Findings, result.Known, result.Waived} {
		for i, f := range findings {
			if position, isField := fields[f.Path]; isField && f.Source == "" {
				f.Source = p.finish(finding.Finding{Source: position.String()}).Source
			}
			findings[i].Source = p.fromModuleRoot(f.Source)
			if text := p.textOfSave(f); text != "" {
				result.Saves[f.ID] = text
			}
		}
	}
}

// folderWith returns the nearest folder, from dir upwards, that holds the name, or "".
func folderWith(name, dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func (p *Project) configInRepository() string {
	if p.config.Path == "" {
		return ""
	}
	folder, err := filepath.Rel(folderWith(".git", p.config.Dir), p.config.Dir)
	if err != nil {
		folder = "" // there is no repository
	}
	return filepath.ToSlash(filepath.Join(folder, filepath.Base(p.config.Path)))
}

// fromModuleRoot makes Go source that is still named from its module's root start, like every other path, at the configuration.
func (p *Project) fromModuleRoot(source string) string {
	file, line, isGo := strings.Cut(source, ".go:")
	if !isGo || p.goGame == nil {
		return source
	}
	if _, err := os.Stat(filepath.Join(p.config.Dir, file+".go")); err == nil {
		return source
	}
	return p.relative(filepath.Join(folderWith("go.mod", p.goGame.Dir()), file+".go")) + ":" + line
}

// fieldPositions gives a line to the findings that have only a path, such as a crash on one field.
func (p *Project) fieldPositions() map[string]schema.Position {
	positions := map[string]schema.Position{}
	if s := p.current().Schema; s != nil {
		gotypes.EachPlace(s.Root, func(pattern string, f *schema.Field) { positions[pattern] = f.Pos })
	}
	return positions
}

func (p *Project) textOfSave(f finding.Finding) string {
	const largestShown = 4 << 10
	if f.Input == "" || f.InputSize > largestShown {
		return ""
	}
	data, err := os.ReadFile(filepath.Join(p.config.Dir, filepath.FromSlash(f.Input)))
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "" // a folder, or not text: the finding names it
	}
	return string(data)
}

func (p *Project) changesIn(v *version) (sentences []string) {
	const most = 100
	before, after := p.predecessor(v), v.Schema
	if before == nil || before.Schema == nil || after == nil {
		return nil
	}
	if v == p.current() && p.liveStep {
		// Only the frozen schema still says how it follows from the one before.
		if frozen, err := p.store.Version(v.Label); err == nil {
			after = frozen.Schema
		}
	}
	// A statement that only a hotfix uses is a mistake in this pair alone, and the step is planned all the same.
	step, _ := schema.History{{Label: before.Label, Schema: before.Schema}, {Label: v.Label, Schema: after}}.Upgrader()
	if step == nil {
		return nil
	}
	for _, change := range step.Changes() {
		if sentence := change.Summary(); sentence != "" && !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	if len(sentences) > most {
		return append(sentences[:most], fmt.Sprintf("And %d more.", len(sentences)-most))
	}
	return sentences
}
