package resave

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
)

const (
	inPlaceholder  = "{in}"
	outPlaceholder = "{out}"
	maxSavedBytes  = 1 << 30
)

// A workspace is the temporary folder of one request. For a save of several files, in and out are folders.
type workspace struct{ dir, in, out string }

func newWorkspace(extension string) (workspace, error) {
	if strings.ContainsAny(extension, `/\`) {
		return workspace{}, fmt.Errorf("%q is not a file extension", extension)
	}
	temp, err := filepath.Abs(os.TempDir()) // the game runs in another folder
	if err != nil {
		return workspace{}, err
	}
	dir, err := os.MkdirTemp(temp, "compatcheck-")
	return workspace{dir, filepath.Join(dir, "in"+extension), filepath.Join(dir, "out"+extension)}, err
}

func (w workspace) remove() { _ = os.RemoveAll(w.dir) }

func (w workspace) clear() error {
	w.remove()
	return os.MkdirAll(w.dir, 0o700)
}

func (w workspace) fillIn(args []string) []string {
	paths := strings.NewReplacer(inPlaceholder, w.in, outPlaceholder, w.out)
	filled := make([]string, len(args))
	for i, arg := range args {
		filled[i] = paths.Replace(arg)
	}
	return filled
}

// anonymize takes the random folder name out of text, so that a failure reads the same on every run.
func (w workspace) anonymize(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, w.in, inPlaceholder), w.out, outPlaceholder)
	return strings.ReplaceAll(text, filepath.Base(w.dir), "compatcheck")
}

func (w workspace) put(save formats.Save) error {
	if err := os.RemoveAll(w.in); err != nil {
		return err
	}
	if len(save) <= 1 {
		return os.WriteFile(w.in, save.Data(), 0o600)
	}
	for _, file := range save {
		if !filepath.IsLocal(file.Name) {
			return fmt.Errorf("a save's file cannot be named %q", file.Name)
		}
		path := filepath.Join(w.in, file.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, file.Data, 0o600)); err != nil {
			return err
		}
	}
	return os.MkdirAll(w.out, 0o700)
}

var errNothingSaved = errors.New("nothing was written to " + outPlaceholder)

// take reads what the game saved. An error is the game's fault.
func (w workspace) take() (formats.Save, error) {
	var save formats.Save
	err := filepath.WalkDir(w.out, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := readSaved(path)
		name := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, w.out)), "/")
		save = append(save, formats.File{Name: name, Data: data})
		return err
	})
	switch {
	case len(save) == 0:
		return nil, errNothingSaved
	case err != nil:
		return nil, err
	}
	return save, nil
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
