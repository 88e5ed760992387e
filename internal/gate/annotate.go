package gate

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// Annotate gives a result all that a report needs, as that may be made where the project is not.
func Annotate(result *reports.Result, p *project.Project, options run.Options) {
	result.Config, result.Saves = configInRepository(p.Config), map[string]string{}
	for _, family := range options.Only {
		result.Only = append(result.Only, finding.Family(family))
	}
	for i, v := range p.Versions {
		result.Versions[i].Parent = v.Parent
		result.Versions[i].Changes = changesIn(p, v)
	}
	// A finding that has only a path, such as a crash on one field, gets that field's line.
	fields := map[string]schema.Position{}
	if s := p.Versions.Current().Schema; s != nil {
		schema.EachPlace(s.Root, func(pattern string, f *schema.Field) { fields[pattern] = f.Pos })
	}
	for _, findings := range [][]finding.Finding{result.Findings, result.Known, result.Waived} {
		for i, f := range findings {
			if position, isField := fields[f.Path]; isField && f.Source == "" {
				f.Source = p.Source(position.String())
			}
			findings[i].Source = located(p, f.Source)
			if text := textOfSave(p.Config.Dir, f); text != "" {
				result.Saves[f.ID] = text
			}
		}
	}
}

func configInRepository(cfg *config.Config) string {
	if cfg.Path == "" {
		return ""
	}
	folder, err := filepath.Rel(shortpath.FolderWith(".git", cfg.Dir), cfg.Dir)
	if err != nil {
		folder = "" // there is no repository
	}
	return filepath.ToSlash(filepath.Join(folder, filepath.Base(cfg.Path)))
}

// located makes a line of the game's source start, like every other path, at the configuration.
func located(p *project.Project, source string) string {
	game, knowsSource := p.Game.Target.(target.Sourced)
	cut := strings.LastIndex(source, ":")
	if !knowsSource || cut < 0 {
		return source
	}
	file := game.Locate(source[:cut])
	if _, err := os.Stat(filepath.Join(p.Config.Dir, source[:cut])); err == nil || file == "" {
		return source
	}
	return p.Relative(file) + source[cut:]
}

func textOfSave(dir string, f finding.Finding) string {
	const largestShown = 4 << 10
	if f.Input == "" || f.InputSize > largestShown {
		return ""
	}
	data, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(f.Input)))
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "" // a folder, or not text: the finding names it
	}
	return string(data)
}

// changesIn says what a version did, a sentence a change.
func changesIn(p *project.Project, v *project.Version) (sentences []string) {
	const most = 100
	before, after := p.Versions.Predecessor(v), v.Schema
	if before == nil || before.Schema == nil || after == nil {
		return nil
	}
	if v.IsCurrent && p.HasLiveStep {
		// Only the frozen schema still says how it follows from the one before.
		if frozen, err := p.Store.Version(v.Label); err == nil {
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
