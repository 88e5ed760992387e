// Package corpus keeps a game's save history on disk: each version's schema,
// its frozen saves with their expected values, players' saves, and the cases
// that have failed.
//
//	<label>/schema.yaml
//	<label>/frozen.json
//	<label>/trace.json
//	<label>/saves/
//	<label>/expected/
//	findings/<id>/
//	content.json
//	accepted.json
//	baseline.json
//
// It stores bytes, not seeds, so what it holds means the same in every release.
// It does not decode saves or run games.
package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/base/lineends"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

const (
	schemaFile     = "schema.yaml"
	savesFolder    = "saves"
	expectedFolder = "expected"
	scriptsFolder  = "scripts" // holds what goes with an engine's project file
)

// A Store is a history folder. Any number of goroutines may read it at once.
type Store struct {
	files    fs.FS
	dir      string
	readOnly bool
	// frozen holds, for each version, the records of its saves by path. Listing the version or writing to it drops them.
	frozen sync.Map
}

// Open returns the store in a folder, which need not exist yet.
func Open(dir string) *Store {
	if full, err := filepath.Abs(dir); err == nil {
		dir = full
	}
	return &Store{files: diskFS(dir), dir: dir}
}

// OpenFS returns a read-only store. Messages call its folder by the name.
func OpenFS(fsys fs.FS, name string) *Store {
	return &Store{files: fsys, dir: name, readOnly: true}
}

// diskFS is like os.DirFS, but also opens players' saves whose names are not UTF-8.
type diskFS string

func (d diskFS) Open(name string) (fs.File, error) { return os.Open(filepath.Join(string(d), name)) }

func (d diskFS) Stat(name string) (fs.FileInfo, error) {
	return os.Stat(filepath.Join(string(d), name))
}

// Below, a "file" is a slash path under the history folder.

func (s *Store) onDisk(file string) string { return filepath.Join(s.dir, filepath.FromSlash(file)) }

// name returns what messages call a file.
func (s *Store) name(file string) string { return shortpath.Of(s.onDisk(file)) }

func (s *Store) fileError(file string, err error) error {
	if err == nil {
		return nil
	}
	return shortpath.Error(s.name(file), err)
}

func (s *Store) read(file string) ([]byte, error) {
	if !filepath.IsLocal(file) {
		return nil, fmt.Errorf("%q is not a path inside %s", file, s.name("."))
	}
	data, err := fs.ReadFile(s.files, file)
	if lfs.IsPointer(data) {
		return nil, s.fileError(file, lfs.ErrPointer)
	}
	return data, s.fileError(file, err)
}

// list returns a folder's entries by name, and none if it is missing.
func (s *Store) list(folder string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.files, folder)
	return entries, s.fileError(folder, unlessMissing(err))
}

func (s *Store) exists(file string) bool {
	_, err := fs.Stat(s.files, file)
	return err == nil
}

func (s *Store) isFolder(file string) bool {
	info, err := fs.Stat(s.files, file)
	return err == nil && info.IsDir()
}

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

// unlessMissing is for a file that need not be there.
func unlessMissing(err error) error {
	if isMissing(err) {
		return nil
	}
	return err
}

// A newFile is one that is yet to be written.
type newFile struct {
	path string
	data []byte
}

// write replaces the files of a folder one by one, each in one step.
func (s *Store) write(folder string, files ...newFile) error {
	if s.readOnly {
		return fmt.Errorf("%s is read-only", s.dir)
	}
	defer s.frozen.Delete(folder)
	if !s.exists(lineends.File) {
		if err := textfile.Write(s.onDisk(lineends.File), []byte(lineends.Attributes)); err != nil {
			return s.fileError(lineends.File, err)
		}
	}
	for _, f := range files {
		file := path.Join(folder, f.path)
		if err := textfile.Write(s.onDisk(file), f.data); err != nil {
			return s.fileError(file, err)
		}
	}
	return nil
}
