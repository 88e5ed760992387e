package checkout

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// Needs says which of a repository's LFS files and submodules a game's checks read. Paths start at its root.
type Needs struct {
	// whole holds files and folders. named holds those that a command may name, of which a folder
	// does not count with all that is in it: "godot --path ." is no call for every asset.
	whole, named []string
	// isListed means that the configuration says what the game needs beyond those.
	isListed bool
}

// NeedsOf reads a configuration that lies at a slash path in its repository.
func NeedsOf(cfg *config.Config, below string) Needs {
	var n Needs
	add := func(list *[]string, file string) {
		if filepath.IsAbs(file) {
			file = cfg.Relative(file)
		}
		fromRoot := path.Join(below, strings.ReplaceAll(file, `\`, "/"))
		if file != "" && filepath.IsLocal(fromRoot) && !slices.Contains(*list, fromRoot) {
			*list = append(*list, fromRoot)
		}
	}
	for _, kind := range cfg.Kinds() {
		n.isListed = n.isListed || kind.Target.Needs != nil
		for _, file := range append([]string{kind.History, kind.Baseline}, kind.Target.Needs...) {
			add(&n.whole, file)
		}
		for _, catalogue := range kind.Content {
			add(&n.whole, catalogue.File)
		}
		for _, version := range kind.Versions {
			add(&n.whole, kind.OldBuilds[version].Binary)
		}
		for _, argument := range slices.Concat(kind.Commands()...) {
			add(&n.named, argument)
			// As in --data=items.db, @options and a class path.
			for part := range strings.FieldsFuncSeq(argument, func(r rune) bool { return strings.ContainsRune("=@:; ", r) }) {
				add(&n.named, part)
			}
		}
	}
	return n
}

func isWithin(file, folder string) bool {
	return folder == "." || file == folder || strings.HasPrefix(file, folder+"/")
}

// File reports whether the LFS file at a path is needed.
func (n Needs) File(file string) bool {
	return slices.Contains(n.named, file) || slices.ContainsFunc(n.whole, func(folder string) bool { return isWithin(file, folder) })
}

// Submodule reports whether anything in the submodule at a path is needed.
func (n Needs) Submodule(folder string) bool {
	return n.File(folder) || slices.ContainsFunc(slices.Concat(n.whole, n.named), func(file string) bool { return isWithin(file, folder) })
}

// Around returns the widest needed path that a needed file lies in, which may be the file.
func (n Needs) Around(file string) string {
	widest := file
	for _, folder := range n.whole {
		if isWithin(widest, folder) {
			widest = folder
		}
	}
	return widest
}

// Lacking returns the submodules and LFS files that a working tree, with the submodules that it has, is without.
func Lacking(ctx context.Context, top string) (submodules, files []string, err error) {
	entries, err := git.List(ctx, top, "HEAD")
	if err != nil {
		return nil, nil, err
	}
	for _, e := range entries {
		switch full := filepath.Join(top, e.Path); {
		case e.MayBePointer() && lfs.IsPointerFile(full):
			files = append(files, e.Path)
		case !e.IsSubmodule:
		case !isFetched(full):
			submodules = append(submodules, e.Path)
		default:
			innerSubmodules, innerFiles, err := Lacking(ctx, full)
			if err != nil {
				return nil, nil, err
			}
			submodules = append(submodules, under(e.Path, innerSubmodules)...)
			files = append(files, under(e.Path, innerFiles)...)
		}
	}
	return submodules, files, nil
}

func under(folder string, files []string) []string {
	for i, file := range files {
		files[i] = path.Join(folder, file)
	}
	return files
}

// isFetched reports whether a submodule or an LFS file has its content.
func isFetched(path string) bool {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return false
	case info.IsDir():
		return !process.IsMissing(path, ".git")
	}
	return !lfs.IsPointerFile(path)
}
