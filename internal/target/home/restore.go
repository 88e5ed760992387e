package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// largestKept bounds the memory for a file that a game made when it started.
const largestKept = 16 << 20

// An entry is a file, a link or a folder as it should be.
type entry struct {
	path string
	mode fs.FileMode

	size     int64
	content  []byte // shorter than size if it was not kept
	target   string
	children map[string]*entry
}

func newFolder(dir string) *entry {
	return &entry{path: dir, mode: fs.ModeDir | 0o700, children: map[string]*entry{}}
}

// folder returns the folder at a slash path, which it adds if need be.
func (e *entry) folder(name string) *entry {
	if name == "." {
		return e
	}
	for part := range strings.SplitSeq(name, "/") {
		if e.children[part] == nil {
			e.children[part] = newFolder(filepath.Join(e.path, part))
		}
		e = e.children[part]
	}
	return e
}

func (e *entry) link(name, target string) {
	e.add(name, &entry{mode: fs.ModeSymlink, target: target})
}

func (e *entry) file(name string, content []byte) {
	e.add(name, &entry{mode: 0o600, size: int64(len(content)), content: content})
}

func (e *entry) add(name string, child *entry) {
	child.path = filepath.Join(e.path, name)
	e.folder(path.Dir(name)).children[path.Base(name)] = child
}

// record notes how a file or a folder is now, and stamps it. What cannot be read is noted as something to leave alone.
func (h *Home) record(name string) *entry {
	info, err := os.Lstat(name)
	if err != nil {
		return &entry{path: name, mode: fs.ModeIrregular}
	}
	e := &entry{path: name, mode: info.Mode(), size: info.Size()}
	switch e.mode.Type() {
	case fs.ModeSymlink:
		e.target, _ = os.Readlink(name)
		return e
	case fs.ModeDir:
		e.children = map[string]*entry{}
		found, _ := os.ReadDir(name)
		for _, child := range found {
			e.children[child.Name()] = h.record(filepath.Join(name, child.Name()))
		}
	case 0:
		if e.size <= largestKept {
			e.content, _ = os.ReadFile(name)
		}
	}
	_ = os.Chtimes(name, time.Time{}, h.stamp)
	return e
}

// mostNewDirs keeps a reset quick for a game that makes a folder for each save.
const mostNewDirs = 256

// restore makes the disk agree with the entry, and reports whether that changed the folder around it.
func (h *Home) restore(e *entry) (replaced bool, err error) {
	switch e.mode.Type() {
	case fs.ModeDir:
		return h.restoreFolder(e)
	case fs.ModeSymlink:
		return restoreLink(e)
	case 0:
		return h.restoreFile(e)
	}
	return false, nil // a socket or a pipe is the running game's own
}

func (h *Home) isUntouched(e *entry, now fs.FileInfo) bool {
	sameRights := now.Mode().Perm() == e.mode.Perm() || runtime.GOOS == "windows"
	return now.Mode().Type() == e.mode.Type() && sameRights && now.ModTime().Equal(h.stamp)
}

func (h *Home) restoreFolder(e *entry) (replaced bool, err error) {
	now, err := os.Lstat(e.path)
	touched := err != nil || !h.isUntouched(e, now)
	replaced = err != nil || !now.IsDir()
	if replaced {
		_ = os.Remove(e.path)
		if err := os.Mkdir(e.path, 0o700); err != nil {
			return true, err
		}
	}
	cleared := true
	if touched {
		if cleared, err = h.clear(e); err != nil {
			return replaced, err
		}
	}
	stale := touched
	for _, child := range e.children {
		if child.mode.Type() == fs.ModeSymlink && !touched {
			continue // a link cannot change unless its folder does
		}
		changed, err := h.restore(child)
		if err != nil {
			return replaced, err
		}
		stale = stale || changed
	}
	if stale && cleared {
		return replaced, h.seal(e)
	}
	return replaced, nil
}

// clear removes what has been added to a folder, and reports whether nothing had to be left for later.
// A running game keeps the files that it has open, and its folders, which it may make only once.
func (h *Home) clear(e *entry) (cleared bool, err error) {
	if err := os.Chmod(e.path, 0o700); err != nil {
		return false, err
	}
	found, err := os.ReadDir(e.path)
	if err != nil {
		return false, err
	}
	cleared = true
	for _, child := range found {
		switch path := filepath.Join(e.path, child.Name()); {
		case e.children[child.Name()] != nil:
		case h.running && child.IsDir():
			e.folder(child.Name())
			h.newDirs++
		case h.running && isOpen(path):
			cleared = false
		default:
			err = errors.Join(err, process.RemoveAll(path))
		}
	}
	if h.newDirs > mostNewDirs {
		return false, errors.New("the game has made too many folders")
	}
	return cleared, err
}

func (h *Home) restoreFile(e *entry) (replaced bool, err error) {
	now, err := os.Lstat(e.path)
	switch {
	case err == nil && h.isUntouched(e, now):
		return false, nil
	case h.running && isOpen(e.path):
		return false, nil
	case int64(len(e.content)) < e.size:
		return false, fmt.Errorf("%s has changed, and there is no copy of it", e.path)
	}
	if err := errors.Join(process.RemoveAll(e.path), os.WriteFile(e.path, e.content, 0o600)); err != nil {
		return true, err
	}
	return true, h.seal(e)
}

func restoreLink(e *entry) (replaced bool, err error) {
	if target, _ := os.Readlink(e.path); target == e.target {
		return false, nil
	}
	if err := process.RemoveAll(e.path); err != nil {
		return true, err
	}
	_ = os.Symlink(e.target, e.path) // where there are no links, the tools have their variables
	return true, nil
}

// seal marks a file or a folder as untouched.
func (h *Home) seal(e *entry) error {
	return errors.Join(os.Chtimes(e.path, time.Time{}, h.stamp), os.Chmod(e.path, e.mode))
}
