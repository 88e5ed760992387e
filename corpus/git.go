package corpus

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/shortpath"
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
	commit, err := resolve(ctx, dir, ref)
	if err != nil {
		return nil, err
	}
	listing, err := git(ctx, dir, "ls-tree", "-r", "-z", commit, "--", "./"+below+path.Join(only...))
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
	return git(ctx, t.dir, "cat-file", "blob", id)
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

func resolve(ctx context.Context, dir, ref string) (commit string, err error) {
	if ref == "" || strings.HasPrefix(ref, "-") {
		return "", fmt.Errorf("%q is not a git ref; name a branch, a tag or a commit", ref)
	}
	if _, err := git(ctx, dir, "rev-parse", "--git-dir"); err != nil {
		return "", fmt.Errorf("cannot compare %s with %s: %w", shortpath.Of(dir), ref, err)
	}
	out, err := git(ctx, dir, "rev-parse", "--verify", "--quiet", ref+"^{commit}")
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("git knows no commit %q; check the name, or fetch it if this is a shallow clone", ref))
	}
	return string(bytes.TrimSpace(out)), nil
}

// headCommit returns "" if there is no git, no repository or no commit.
func headCommit(ctx context.Context, dir string) string {
	commit, _ := resolve(ctx, dir, "HEAD")
	return commit
}

func git(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &complaint
	// A git hook is given these, and with them git would take dir for the top of the repository.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_DIR=") || strings.HasPrefix(variable, "GIT_WORK_TREE=")
	})
	out, err := cmd.Output()
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not installed, or not on the PATH")
	}
	cause := strings.Join(strings.Fields(strings.TrimPrefix(complaint.String(), "fatal: ")), " ")
	return nil, fmt.Errorf("git: %s", cmp.Or(cause, err.Error()))
}
