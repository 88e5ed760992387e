package runner

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// storedSide returns a version's stored files for its engine's hooks. One that cannot be read is listed as skipped.
func (r *run) storedSide(v *version) engine.Side {
	side := engine.Side{Label: v.Label, Schema: v.Schema, Engine: r.Engine}
	for _, stored := range v.Saves {
		files, _, err := r.store.Read(stored)
		var save engine.Save
		if err == nil {
			save, err = samples.ReadForEngine(v.format, filepath.Join(r.config.History, filepath.FromSlash(stored.Path)), files.Data())
		}
		if err != nil {
			r.skip("stored save", v.Label, "%s: %v", r.inHistory(stored.Path), err)
			continue
		}
		side.Saves = append(side.Saves, save)
	}
	return side
}

// checkByEngine applies an engine's load rules to the stored files of every supported version.
func (r *run) checkByEngine() error {
	hooks := r.current().traits().Engine
	if hooks.History == nil || r.current().isFolder() {
		return nil
	}
	var sides []engine.Side
	for _, v := range r.versions {
		if !v.retired && v.traits() == r.current().traits() {
			sides = append(sides, r.storedSide(v))
		}
	}
	changes, err := hooks.History(sides)
	if err != nil {
		return fmt.Errorf("%s: %w", r.relative(r.config.History), err)
	}
	// The engine's verdict takes the place of the one that the schemas alone gave.
	r.static = slices.DeleteFunc(r.static, func(f finding.Finding) bool {
		return slices.ContainsFunc(changes, func(c schema.Change) bool { return c.Rule == f.Rule && c.Version == f.Version && c.Path == f.Path })
	})
	r.static = append(r.static, findingsOf(changes)...)
	return nil
}

// findingsOf leaves out what is harmless.
func findingsOf(changes []schema.Change) []finding.Finding {
	var findings []finding.Finding
	for _, change := range changes {
		if change.Level != schema.Harmless {
			findings = append(findings, oracles.FromChange(change))
		}
	}
	return findings
}

// isProjectFile reports whether a file describes the game, and so is nothing for it to load.
func (v *version) isProjectFile(files formats.Save) bool {
	hooks := v.traits().Engine
	if hooks.IsSave == nil || files.IsFolder() {
		return false
	}
	save, err := samples.ReadForEngine(v.format, "", files.Data())
	return err == nil && !hooks.IsSave(save)
}

func (v *version) withoutProjectFiles(paths []string) []string {
	if v.traits().Engine.IsSave == nil {
		return paths
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		files, err := readSave(path, limit.Of(v.format))
		return err == nil && v.isProjectFile(files)
	})
}
