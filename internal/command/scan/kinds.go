package scan

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/project"
)

// How well a save fits a kind.
const (
	fitsNot = iota
	fitsByFileNames
	fitsByStamp
	fitsSchema
)

type claim struct {
	project *project.Project
	fit     int
}

// share gives each save to one kind. A folder that is a save takes its files with it.
func share(kinds project.Kinds, dir string) (map[*project.Project][]string, error) {
	shares, claims := map[*project.Project][]string{}, map[string]claim{}
	for _, p := range kinds {
		paths, err := savesIn(p, dir)
		if err != nil || len(kinds) == 1 {
			shares[p] = paths
			return shares, err
		}
		for _, path := range paths {
			best, isClaimed := claims[path]
			if best.fit == fitsSchema {
				continue
			}
			if fit := fitOf(p, path); fit > best.fit || (!isClaimed && !project.IsFolder(path)) {
				claims[path] = claim{p, fit}
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(claims)) {
		if c := claims[path]; c.fit == fitsSchema || !isInClaimedFolder(claims, path) {
			shares[c.project] = append(shares[c.project], path)
		}
	}
	return shares, nil
}

func isInClaimedFolder(claims map[string]claim, path string) bool {
	outer := filepath.Dir(path)
	return outer != path && (claims[outer].project != nil || isInClaimedFolder(claims, outer))
}

func fitOf(p *project.Project, path string) int {
	unidentified := fitsNot
	if project.IsFolder(path) {
		if !isFolderSave(p, path) {
			return fitsNot
		}
		unidentified = fitsByFileNames
	}
	save, err := project.ReadSave(path, p.Config.Reading)
	if err != nil {
		return unidentified // the scan itself says why
	}
	switch identity := p.Identify(save); {
	case identity.Version == nil:
		return unidentified
	case identity.Version.Schema.Validate(identity.Value) != nil:
		return fitsByStamp
	}
	return fitsSchema
}

// fileNames returns patterns for the files of a save that is a folder. Where no schema names them, a stored save does.
func fileNames(p *project.Project) (patterns []string) {
	for _, v := range p.Versions {
		if v.IsFolder() {
			for _, f := range v.Schema.Root.Fields {
				patterns = append(patterns, f.File)
			}
		} else if len(v.Saves) > 0 && project.IsFolder(filepath.Join(p.Config.History, v.Saves[0].Path)) {
			save, _, _ := p.Store.Read(v.Saves[0]) // a check reports one that cannot be read
			for _, file := range save.Files() {
				patterns = append(patterns, file.Name)
			}
		}
	}
	return patterns
}

// isFolderSave reports whether a folder has any of a save's files.
func isFolderSave(p *project.Project, dir string) bool {
	return slices.ContainsFunc(fileNames(p), func(pattern string) bool {
		found, _ := fs.Glob(os.DirFS(dir), pattern)
		// A pattern such as */player.json would match from the folder above too.
		return len(found) > 0 && !strings.HasPrefix(pattern, "*/")
	})
}

// savesIn lists the files and folders that are saves of this kind, or would be if they were whole.
func savesIn(p *project.Project, dir string) ([]string, error) {
	dir = filepath.Clean(dir)
	if fileNames(p) == nil || !project.IsFolder(dir) {
		return project.FilesIn(dir)
	}
	if isFolderSave(p, dir) {
		return []string{dir}, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, shortpath.Error(dir, err)
	}
	hadFiles := slices.ContainsFunc(p.Versions, func(v *project.Version) bool { return v.Schema != nil && !v.IsFolder() && !v.IsOpaque() })
	var saves []string
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !strays.IsStray(entry.Name()) && (hadFiles || project.IsFolder(path)) {
			saves = append(saves, path)
		}
	}
	return saves, nil
}
