package resave

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/inputfate"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

const (
	inPlaceholder  = "{in}"
	outPlaceholder = "{out}"
	maxSavedBytes  = 1 << 30
)

// A workspace is the temporary folder of one request, with the home that it has been lent.
type workspace struct {
	dir, in, out string
	outIsFolder  bool
	home         *home.Home
}

func newWorkspace(extension string, layout Layout, save formats.Save, h *home.Home) (workspace, error) {
	if strings.ContainsAny(extension, `/\`) {
		return workspace{}, fmt.Errorf("%q is not a file extension", extension)
	}
	dir, err := process.TempDir()
	place := func(name, extension string, isFolder bool) string {
		if isFolder {
			return filepath.Join(dir, name)
		}
		return filepath.Join(dir, name+extension)
	}
	outIsFolder := layout == Folder || (layout == LikeInput && save.IsFolder())
	return workspace{dir, place("in", extensionOf(save, extension), save.IsFolder()), place("out", extension, outIsFolder), outIsFolder, h}, err
}

// extensionOf keeps the name of an old save from claiming today's wrapper or format, as a game may go by it.
func extensionOf(save formats.Save, usual string) string {
	own := formats.Detect(save.Data())
	if usual == "" || usual == formats.Detect(nil).Extension() || !formats.SelfDescribing(own) {
		return usual
	}
	return own.Extension()
}

// anonymize takes the random folder name out of text, so that a failure reads the same on every run.
func (w workspace) anonymize(text string) string {
	text = process.PathReplacer(w.in, inPlaceholder, w.out, outPlaceholder).Replace(text)
	return strings.ReplaceAll(w.home.Hide(text), filepath.Base(w.dir), "compatcheck")
}

func (w workspace) put(save formats.Save) error {
	if w.outIsFolder {
		if err := os.MkdirAll(w.out, 0o700); err != nil {
			return err
		}
	}
	if !save.IsFolder() {
		return os.WriteFile(w.in, save.Data(), 0o600)
	}
	for _, file := range save {
		if err := putInFolder(w.in, file); err != nil {
			return err
		}
	}
	return nil
}

func putInFolder(dir string, file formats.File) error {
	if !filepath.IsLocal(file.Name) {
		return fmt.Errorf("a save's file cannot be named %q", file.Name)
	}
	path := filepath.Join(dir, file.Name)
	if file.IsFolder() {
		return os.MkdirAll(path, 0o700)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, file.Data, 0o600))
}

// keepOnly removes the input, and from a folder that the game saved what the next
// save has no file for. A game never has cause to clear away another world's players.
func (w workspace) keepOnly(saved, next formats.Save) error {
	process.Unlock(w.dir)
	if err := os.RemoveAll(w.in); err != nil {
		return err
	}
	if !saved.IsFolder() {
		return nil
	}
	wanted := map[string]bool{}
	for _, file := range next {
		wanted[file.Name] = true
	}
	for _, file := range saved.Files() {
		if !wanted[file.Name] {
			if err := os.Remove(filepath.Join(w.out, file.Name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// fateOf says what became of the save that was put in. Saved is nil unless the game loaded it.
func (w workspace) fateOf(given, saved formats.Save) target.InputFate {
	load := inputfate.Load{Given: given, Path: w.in, Written: saved, Folders: append(w.home.Dirs(), w.dir)}
	if saved != nil {
		load.Output = w.out
	}
	return load.Fate()
}

// left returns the file that is now where the save was put in, or nil.
func (w workspace) left(limits limit.Limits) formats.Save {
	if info, err := os.Stat(w.in); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, err := limits.ReadFile(w.in)
	if err != nil {
		return nil
	}
	return formats.SingleFile(data)
}

var errNothingSaved = errors.New("nothing was written to " + outPlaceholder)

// take reads what the game saved after it was given a save. An error is the game's fault.
func (w workspace) take(given formats.Save) (formats.Save, error) {
	if process.IsMissing("", w.out) {
		return nil, errNothingSaved
	}
	var files []formats.File
	err := filepath.WalkDir(w.out, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file := formats.File{Name: strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, w.out)), "/")}
		switch {
		case !entry.IsDir():
			file.Data, err = readSaved(path)
		case path != w.out && isEmpty(path):
			file.Name += "/"
		default:
			return nil
		}
		files = append(files, file)
		return err
	})
	saved := formats.Folder(files...)
	switch {
	case err != nil:
		return nil, err
	case len(saved.Files()) == 0 && len(given.Files()) > 0:
		return nil, errNothingSaved
	}
	return saved, nil
}

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}

func readSaved(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	case info.Size() > maxSavedBytes:
		return nil, fmt.Errorf("%s is larger than %d MB", path, maxSavedBytes>>20)
	}
	return os.ReadFile(path)
}
