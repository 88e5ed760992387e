package worker

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/inputfate"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A machineError is a failure of the machine, which must not pass for the game's refusal.
type machineError struct{ error }

// place returns a folder that lasts as long as the script.
func (p *player) place(name string) (dir string, err error) {
	if p.folder == "" {
		if p.folder, err = os.MkdirTemp("", "play-"); err != nil {
			return "", machineError{err}
		}
	}
	dir = filepath.Join(p.folder, name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", machineError{err}
	}
	return dir, nil
}

// saveToDisk has room for so many bytes a file. With 0 it has any, and the result's text is the size of the slot's largest file.
func (p *player) saveToDisk(room int, r *target.Result) error {
	dir, err := p.place("slot")
	if err != nil {
		return err
	}
	save := func() error { return p.live.SaveTo(dir) }
	if room > 0 {
		p.diskFilled = true
		return withFullDisk(room, save)
	}
	err = save()
	var largest int64
	for _, file := range survey(dir, true) {
		largest = max(largest, file.size)
	}
	r.Text = fmt.Sprint(largest)
	return err
}

func (p *player) loadFromDisk() error {
	dir, err := p.place("slot")
	if err != nil {
		return err
	}
	if p.diskFilled {
		return p.live.LoadFrom(dir) // it may fairly clear away what a failed save left
	}
	load := inputfate.Load{Path: dir, Folders: []string{p.folder}}
	if load.Given, err = readSlot(dir); err != nil {
		return machineError{err}
	}
	err = p.live.LoadFrom(dir)
	if err == nil && load.Fate() != target.InputKept {
		load.Written = p.saveBeside()
	}
	p.input = max(p.input, load.Fate())
	return err
}

// saveBeside returns what the game writes to a new slot, or nil if it fails to.
func (p *player) saveBeside() formats.Save {
	dir, err := p.place("beside")
	if err != nil {
		return nil
	}
	defer process.Discard(dir)
	if p.live.SaveTo(dir) != nil {
		return nil
	}
	save, _ := readSlot(dir)
	return save
}

func readSlot(dir string) (formats.Save, error) {
	var files []formats.File
	for path := range survey(dir, true) {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, formats.File{Name: filepath.ToSlash(path[len(dir)+1:]), Data: data})
	}
	return formats.Folder(files...), nil
}

type fileState struct {
	size    int64
	changed time.Time
}

// survey lists a folder's files, and with deep those of its folders too.
func survey(root string, deep bool) map[string]fileState {
	files := map[string]fileState{}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && !deep && path != root:
			return fs.SkipDir
		case !entry.IsDir():
			if info, err := entry.Info(); err == nil {
				files[path] = fileState{info.Size(), info.ModTime()}
			}
		}
		return nil
	})
	return files
}

// userFolders are the variables that lead a program to its temporary, home and settings folders.
var userFolders = []string{"TMPDIR", "TMP", "TEMP", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"}

// watchingDisk returns the files that work changes in the slot, the working folder, and the temporary and home folders.
func (p *player) watchingDisk(work func() error) ([]string, error) {
	private, err := p.place("private")
	if err != nil {
		return nil, err
	}
	for _, name := range userFolders {
		if was, set := os.LookupEnv(name); set {
			defer os.Setenv(name, was) //nolint:errcheck // it held that before
			_ = os.Setenv(name, private)
		}
	}
	everywhere := func() map[string]fileState {
		files := survey(p.folder, true)
		maps.Copy(files, survey(".", false))
		return files
	}
	// A file that comes and goes shows only in its folder's time.
	longAgo := time.Unix(1e9, 0)
	_ = os.Chtimes(private, longAgo, longAgo)
	before := everywhere()
	err = work()
	touched := p.changedFiles(before, everywhere())
	if info, statErr := os.Stat(private); len(touched) == 0 && statErr == nil && info.ModTime().After(longAgo) {
		touched = []string{"a temporary file"}
	}
	return touched, err
}

func (p *player) changedFiles(before, after map[string]fileState) (names []string) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if before[path] != after[path] {
			names = append(names, filepath.ToSlash(strings.TrimPrefix(path, p.folder+string(filepath.Separator))))
		}
	}
	return names
}
