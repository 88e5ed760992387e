// Package inputfate works out what a load did to the file or folder that it read.
package inputfate

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
)

// A Load is one that is over.
type Load struct {
	// Given is the save that was at Path when the load began.
	Given formats.Save
	Path  string
	// Written is what the game saved after it had loaded, and Output where. Both are empty if it did not.
	Written formats.Save
	Output  string
	// Folders are searched for a copy of a file that was not kept.
	Folders []string
}

// Fate returns the worst that became of any file of the save. Files that were added do not count.
func (l Load) Fate() target.InputFate {
	var touched []formats.File
	noCopy := map[string]bool{l.Output: true}
	for _, file := range l.Given.Files() {
		if l.has(file) {
			noCopy[l.pathOf(file)] = true
		} else {
			touched = append(touched, file)
		}
	}
	if len(touched) == 0 || l.becameWritten() {
		return target.InputKept
	}
	worst := target.InputKept
	for _, file := range touched {
		worst = max(worst, l.fateOf(file, noCopy))
	}
	return worst
}

func (l Load) fateOf(file formats.File, noCopy map[string]bool) target.InputFate {
	switch _, err := os.Lstat(l.pathOf(file)); {
	case l.wasRewritten(file):
		return target.InputKept
	case l.hasCopy(file.Data, noCopy):
		return target.InputSetAside
	case errors.Is(err, fs.ErrNotExist):
		return target.InputDeleted
	}
	return target.InputChanged
}

// becameWritten reports whether the game upgraded the save in place, which may rename its files.
func (l Load) becameWritten() bool {
	files := l.Written.Files()
	return len(files) > 0 && !slices.ContainsFunc(files, func(file formats.File) bool { return !l.has(file) })
}

func (l Load) wasRewritten(file formats.File) bool {
	return slices.ContainsFunc(l.Written.Files(), func(written formats.File) bool {
		samePlace := written.Name == file.Name || !l.Written.IsFolder()
		return samePlace && holds(l.pathOf(file), written.Data)
	})
}

func (l Load) hasCopy(data []byte, noCopy map[string]bool) (found bool) {
	for _, folder := range l.Folders {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case noCopy[path] && entry.IsDir():
				return fs.SkipDir
			case !noCopy[path] && holds(path, data):
				found = true
				return fs.SkipAll
			}
			return nil
		})
	}
	return found
}

func (l Load) pathOf(file formats.File) string { return filepath.Join(l.Path, file.Name) }

func (l Load) has(file formats.File) bool { return holds(l.pathOf(file), file.Data) }

// holds looks before it reads, as the game may have left a pipe or a huge file in the place.
func holds(path string, data []byte) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	held, err := os.ReadFile(path)
	return err == nil && bytes.Equal(held, data)
}
