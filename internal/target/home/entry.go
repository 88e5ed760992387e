package home

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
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
