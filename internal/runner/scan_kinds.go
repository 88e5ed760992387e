package runner

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/reports"
)

// Scan says of each save in a folder whether it loads, as the kind that it fits best.
func (s *Suite) Scan(ctx context.Context, dir string, options Options) (*reports.Scan, error) {
	if len(s.projects) == 1 {
		return s.projects[0].Scan(ctx, dir, options)
	}
	shares, err := s.share(dir)
	if err != nil {
		return nil, err
	}
	all := &reports.Scan{Findings: []finding.Finding{}}
	for _, p := range s.projects {
		scan, err := p.scanSaves(ctx, dir, shares[p], options)
		if err != nil {
			return nil, inKind(p.config, err)
		}
		all.Saves, all.Findings = append(all.Saves, scan.Saves...), append(all.Findings, scan.Findings...)
		all.Incomplete = append(all.Incomplete, scan.Incomplete...)
	}
	if len(all.Saves) == 0 {
		return nil, noSavesIn(dir)
	}
	return closed(all), nil
}

// How well a save fits a kind.
const (
	fitsNot = iota
	fitsByFileNames
	fitsByStamp
	fitsSchema
)

type claim struct {
	project *Project
	fit     int
}

// share gives each save to one kind. A folder that is a save takes its files with it.
func (s *Suite) share(dir string) (map[*Project][]string, error) {
	claims := map[string]claim{}
	for _, p := range s.projects {
		paths, err := p.savesIn(dir)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if best, claimed := claims[path]; !claimed || best.fit < fitsSchema {
				if fit := p.fitOf(path); fit > best.fit || (!claimed && !isFolder(path)) {
					claims[path] = claim{p, fit}
				}
			}
		}
	}
	shares := map[*Project][]string{}
	for _, path := range slices.Sorted(maps.Keys(claims)) {
		inSave := false
		for inner, outer := path, filepath.Dir(path); outer != inner; inner, outer = outer, filepath.Dir(outer) {
			inSave = inSave || (claims[outer].project != nil && claims[path].fit < fitsSchema)
		}
		if !inSave {
			shares[claims[path].project] = append(shares[claims[path].project], path)
		}
	}
	return shares, nil
}

func (p *Project) fitOf(path string) int {
	save, err := readSave(path, p.config.Reading)
	if err != nil && isFolder(path) && p.isFolderSave(path) {
		return fitsByFileNames
	}
	if err != nil {
		return fitsNot // the scan itself says why
	}
	switch t, doubt := p.identify(save); {
	case isFolder(path) && !p.isFolderSave(path):
		return fitsNot
	case doubt == "" && p.version(t.Version).Schema.Validate(t.Value) == nil:
		return fitsSchema
	case doubt == "":
		return fitsByStamp
	case isFolder(path):
		return fitsByFileNames
	}
	return fitsNot
}

func noSavesIn(dir string) error { return fmt.Errorf("%s: there are no saves in it", dir) }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func readSave(path string, limits limit.Limits) (formats.Save, error) {
	if isFolder(path) {
		return samples.ReadFolder(path)
	}
	data, err := limits.ReadFile(path)
	if err != nil {
		return nil, shortpath.Error(path, err)
	}
	return formats.SingleFile(data), nil
}

// fileNames returns patterns for the files of a save that is a folder. Where no schema names them, a stored save does.
func (p *Project) fileNames() (patterns []string) {
	for _, v := range p.versions {
		if v.isFolder() {
			for _, f := range v.Schema.Root.Fields {
				patterns = append(patterns, f.File)
			}
		} else if len(v.Saves) > 0 && isFolder(filepath.Join(p.config.History, v.Saves[0].Path)) {
			save, _, _ := p.store.Read(v.Saves[0]) // a check reports one that cannot be read
			for _, file := range save.Files() {
				patterns = append(patterns, file.Name)
			}
		}
	}
	return patterns
}

// isFolderSave reports whether a folder has any of a save's files.
func (p *Project) isFolderSave(dir string) bool {
	return slices.ContainsFunc(p.fileNames(), func(pattern string) bool {
		found, _ := fs.Glob(os.DirFS(dir), pattern)
		// A pattern such as */player.json would match from the folder above too.
		return len(found) > 0 && !strings.HasPrefix(pattern, "*/")
	})
}

// savesIn lists the files and folders that are saves of this kind, or would be if they were whole.
func (p *Project) savesIn(dir string) ([]string, error) {
	dir = filepath.Clean(dir)
	if p.fileNames() == nil || !isFolder(dir) {
		return filesIn(dir)
	}
	if p.isFolderSave(dir) {
		return []string{dir}, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, shortpath.Error(dir, err)
	}
	hadFiles := slices.ContainsFunc(p.versions, func(v *version) bool { return v.Schema != nil && !v.isFolder() && !formats.IsOpaque(v.format) })
	var saves []string
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !strays.IsStray(entry.Name()) && (hadFiles || isFolder(path)) {
			saves = append(saves, path)
		}
	}
	return saves, nil
}
