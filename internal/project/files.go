package project

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/strays"
)

// FilesIn lists the files in and below a folder, less those that cannot be saves.
func FilesIn(dir string) ([]string, error) {
	var files []string
	root := dir
	if IsFolder(dir) {
		root += string(filepath.Separator) // follows a link to a folder
	}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return shortpath.Error(path, err)
		}
		isStray := path != root && strays.IsStray(entry.Name())
		if isStray && entry.IsDir() {
			return filepath.SkipDir
		}
		if info, err := os.Stat(path); !isStray && err == nil && info.Mode().IsRegular() {
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// ReadSave reads a file or a folder from outside the history.
func ReadSave(path string, limits limit.Limits) (formats.Save, error) {
	if IsFolder(path) {
		return corpus.ReadFolder(path)
	}
	data, err := limits.ReadFile(path)
	if err != nil {
		return nil, shortpath.Error(path, err)
	}
	return formats.SingleFile(data), nil
}
