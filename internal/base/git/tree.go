package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
)

// An Entry is a file of a commit, or a submodule.
type Entry struct {
	// Path starts at the folder that git was asked in, and Object is a blob's id or a submodule's commit.
	Path, Object string
	IsSubmodule  bool
	Size         int
}

// MayBePointer reports whether the entry is small enough to stand for an LFS file.
func (e Entry) MayBePointer() bool { return !e.IsSubmodule && e.Size < lfs.MaxSize }

// List returns what a commit has in and below dir, or only at the given paths.
func List(ctx context.Context, dir, commit string, paths ...string) (entries []Entry, err error) {
	listing, err := Run(ctx, dir, append([]string{"ls-tree", "-r", "-l", "-z", commit, "--"}, paths...)...)
	for line := range strings.SplitSeq(string(listing), "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		columns := strings.Fields(about) // mode, type, object and size
		if len(columns) == 4 {
			size, _ := strconv.Atoi(columns[3]) // a submodule has none
			entries = append(entries, Entry{Path: path, Object: columns[2], IsSubmodule: columns[1] == "commit", Size: size})
		}
	}
	return entries, err
}

// Top returns the root of the repository around dir, and the slash path from there to dir.
func Top(ctx context.Context, dir string) (top, below string, err error) {
	both, err := Line(ctx, dir, "rev-parse", "--show-toplevel", "--show-prefix")
	top, below, _ = strings.Cut(both, "\n")
	return filepath.FromSlash(top), below, err
}

// A Folder is one of today's, as it was at a ref.
type Folder struct {
	repository string
	// Blobs holds object ids, by slash path under the folder.
	Blobs map[string]string
}

// FolderAt lists an absolute folder, or only one file of it. The folder need not exist any more, and may
// be in a submodule of the repository around project, whose ref it is.
func FolderAt(ctx context.Context, project, ref, folder, only string) (*Folder, error) {
	dir, missing := ExistingAncestor(folder)
	at, err := locate(ctx, project, ref, dir)
	if err != nil {
		return nil, err
	}
	at.below += missing
	entries, err := List(ctx, at.top, at.commit, "./"+at.below+only)
	found := &Folder{at.top, map[string]string{}}
	for _, e := range entries {
		if !e.IsSubmodule {
			found.Blobs[strings.TrimPrefix(e.Path, at.below)] = e.Object
		}
	}
	return found, err
}

// A location says where a folder was: in which repository, at which of its commits, and at what path.
type location struct{ top, commit, below string }

func locate(ctx context.Context, project, ref, dir string) (at location, err error) {
	if at.top, at.below, err = Top(ctx, dir); err != nil {
		return at, fmt.Errorf("cannot compare %s with %s: %w", shortpath.Of(dir), ref, err)
	}
	// Either may fail, and the ref is then taken for one of the folder's own repository.
	own, _, _ := Top(ctx, project)
	super, _ := Line(ctx, dir, "rev-parse", "--show-superproject-working-tree")
	if at.top == own || super == "" {
		at.commit, err = Resolve(ctx, dir, ref)
		return at, err
	}
	outer, err := locate(ctx, project, ref, filepath.Dir(at.top))
	if err != nil {
		return at, err
	}
	name := outer.below + filepath.Base(at.top)
	entries, err := List(ctx, outer.top, outer.commit, name)
	if len(entries) != 1 || entries[0].Path != name || !entries[0].IsSubmodule {
		outer.below = name + "/" + at.below // it was no submodule then
		return outer, err
	}
	if at.commit, err = Resolve(ctx, dir, entries[0].Object); err != nil {
		return at, fmt.Errorf("the submodule %s lacks the commit that it has at %s: run `compatcheck fetch --against %[2]s`", shortpath.Of(at.top), ref)
	}
	return at, nil
}

// Read returns the content of one of the folder's blobs, also if Git LFS holds that.
func (f *Folder) Read(ctx context.Context, id string) ([]byte, error) {
	data, err := Run(ctx, f.repository, "cat-file", "blob", id)
	if !lfs.IsPointer(data) {
		return data, err
	}
	return Command{Dir: f.repository, Input: data}.WithLFS().Run(ctx, "lfs", "smudge")
}

// ExistingAncestor splits a folder into the part that exists and the rest, which ends in a slash.
func ExistingAncestor(folder string) (dir, below string) {
	for dir = folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			break
		}
		below = filepath.Base(dir) + "/" + below
	}
	return dir, below
}

// Pointers returns the paths of the files that are Git LFS pointers in their commit.
func Pointers(ctx context.Context, dir string, files []Entry) (paths []string, err error) {
	command := Command{Dir: dir}
	for _, e := range files {
		command.Input = append(command.Input, e.Object+"\n"...)
	}
	contents, err := command.Run(ctx, "cat-file", "--batch=")
	if err != nil {
		return nil, err
	}
	for _, e := range files {
		// Each lies between two line ends.
		if len(contents) < e.Size+2 {
			return nil, fmt.Errorf("git cannot read %s", e.Path)
		}
		if lfs.IsPointer(contents[1 : 1+e.Size]) {
			paths = append(paths, e.Path)
		}
		contents = contents[e.Size+2:]
	}
	return paths, nil
}
