package corpus

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/git"
)

// A gitTree is a folder as it was at a ref.
type gitTree struct {
	ref   string
	dir   string            // where git runs
	blobs map[string]string // object ids by slash path under the folder
}

// treeAt lists an absolute folder, or only the named files of it. It need not exist any more.
func treeAt(ctx context.Context, ref, folder string, only ...string) (*gitTree, error) {
	dir, below := existingAncestor(folder)
	commit, err := git.Resolve(ctx, dir, ref)
	if err != nil {
		return nil, err
	}
	listing, err := git.Run(ctx, dir, "ls-tree", "-r", "-z", commit, "--", "./"+below+path.Join(only...))
	if err != nil {
		return nil, err
	}
	tree := &gitTree{ref: ref, dir: dir, blobs: map[string]string{}}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		about, file, _ := strings.Cut(entry, "\t")
		if _, id, isBlob := strings.Cut(about, " blob "); isBlob {
			tree.blobs[strings.TrimPrefix(file, below)] = id
		}
	}
	return tree, nil
}

func (t *gitTree) read(ctx context.Context, file string) ([]byte, error) {
	id, ok := t.blobs[file]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return git.Run(ctx, t.dir, "cat-file", "blob", id)
}

// existingAncestor splits a folder into the part that exists and the rest, which ends in a slash.
func existingAncestor(folder string) (dir, below string) {
	for dir = folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			break
		}
		below = filepath.Base(dir) + "/" + below
	}
	return dir, below
}

// headCommit returns "" if there is no git, no repository or no commit.
func headCommit(ctx context.Context, dir string) string {
	commit, _ := git.Resolve(ctx, dir, "HEAD")
	return commit
}
