// Package checkout keeps built copies of old commits, away from the user's working tree.
package checkout

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// CacheVariable names the folder to keep copies in, in place of the user's cache.
const CacheVariable = "COMPATCHECK_CACHE"

// A Copy is one commit's files.
type Copy struct {
	// Dir is where the folder that was asked for lies in the copy. The commit may not have it.
	Dir  string
	home string
	// lacks names the submodules and LFS files that had not been fetched.
	lacks []string
	isNew bool
}

// These files lie beside a copy's tree.
const (
	copiedNote = "copied" // holds what the copy lacks, a path on each line
	builtNote  = "built-"
	lockFile   = "lock"
)

// Of returns the copy of a commit of the repository around dir, and makes it if there is none.
func Of(ctx context.Context, dir, commit string) (*Copy, error) {
	cache, err := cacheFolder()
	if err != nil {
		return nil, err
	}
	top, err := git.Line(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	below, err := git.Line(ctx, dir, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	const enoughDigits = 16 // paths are short on Windows
	home := filepath.Join(cache, commit[:min(len(commit), enoughDigits)])
	tree := filepath.Join(home, "tree")
	c := &Copy{Dir: filepath.Join(tree, filepath.FromSlash(below)), home: home}
	return c, c.locked(ctx, func() error {
		note, err := os.ReadFile(filepath.Join(home, copiedNote))
		c.lacks = strings.FieldsFunc(string(note), func(r rune) bool { return r == '\n' })
		hasArrived := func(path string) bool { return isFetched(filepath.Join(top, path)) }
		if err == nil && !slices.ContainsFunc(c.lacks, hasArrived) {
			return nil
		}
		prune(cache)
		if err := c.empty(); err != nil {
			return err
		}
		c.isNew = true
		if c.lacks, err = export(ctx, top, commit, tree, filepath.Join(home, "index")); err != nil {
			return errors.Join(err, c.empty())
		}
		return os.WriteFile(filepath.Join(home, copiedNote), []byte(strings.Join(c.lacks, "\n")), 0o600)
	})
}

// Build runs a command in dir, a folder of the copy, unless it has succeeded there before.
func (c *Copy) Build(ctx context.Context, command []string, dir string) error {
	key := sha256.Sum256([]byte(dir + "\x00" + strings.Join(command, "\x00")))
	note := filepath.Join(c.home, fmt.Sprintf("%s%x", builtNote, key[:6]))
	return c.locked(ctx, func() error {
		if _, err := os.Stat(note); err == nil {
			return nil
		}
		if err := process.Build(ctx, command, dir); err != nil {
			return err
		}
		return os.WriteFile(note, nil, 0o600)
	})
}

// Explain adds what the copy lacks to the reason that it does not build or run.
func (c *Copy) Explain(failure error) error {
	const mostNamed = 3
	if failure == nil || len(c.lacks) == 0 {
		return failure
	}
	names := strings.Join(c.lacks[:min(len(c.lacks), mostNamed)], ", ")
	if more := len(c.lacks) - mostNamed; more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	return fmt.Errorf("%w\n(not fetched: %s; `git submodule update --init --recursive` and `git lfs pull` do that)", failure, names)
}

// Discard frees the space of a copy that was made just now, and has turned out to be of no use.
func (c *Copy) Discard(ctx context.Context) error {
	if !c.isNew {
		return nil
	}
	return c.locked(ctx, c.empty)
}

// empty removes the notes first, so that what is cut short is not taken for a whole copy.
func (c *Copy) empty() error {
	built, _ := fs.Glob(os.DirFS(c.home), builtNote+"*") // the pattern is sound
	for _, name := range append(built, copiedNote, "index", "tree") {
		if err := os.RemoveAll(filepath.Join(c.home, name)); err != nil {
			return err
		}
	}
	return nil
}

// locked keeps two runs from building in one copy. It also marks the copy as used.
func (c *Copy) locked(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(c.home, 0o750); err != nil {
		return fmt.Errorf("cannot keep old builds; set %s to a folder that can be written: %w", CacheVariable, err)
	}
	lock := flock.New(filepath.Join(c.home, lockFile))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer lock.Unlock() //nolint:errcheck // the system lets go of it when the process dies
	now := time.Now()
	if err := os.Chtimes(c.home, now, now); err != nil {
		return err
	}
	return work()
}

func cacheFolder() (string, error) {
	if dir := os.Getenv(CacheVariable); dir != "" {
		return filepath.Abs(filepath.Join(dir, "builds"))
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder to keep old builds in; set %s: %w", CacheVariable, err)
	}
	return filepath.Join(dir, "compatcheck", "builds"), nil
}

// prune removes the copies that nothing has used for a month.
func prune(cache string) {
	const month = 30 * 24 * time.Hour
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		home := filepath.Join(cache, entry.Name())
		_, notOurs := os.Stat(filepath.Join(home, lockFile))
		if info, err := entry.Info(); err == nil && notOurs == nil && time.Since(info.ModTime()) > month {
			_ = os.RemoveAll(home)
		}
	}
}

// export copies a commit, and returns the paths of the submodules and LFS files that the copy lacks.
// It may lack only what the working tree lacks too, since today's build then does without it.
func export(ctx context.Context, repository, commit, into, index string) (lacks []string, err error) {
	if err := writeFiles(ctx, repository, commit, into, index); err != nil {
		return nil, err
	}
	listing, err := git.Run(ctx, repository, "ls-tree", "-r", "-l", "-z", commit)
	if err != nil {
		return nil, err
	}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		columns := strings.Fields(about) // mode, type, object and size
		if len(columns) != 4 {
			continue
		}
		today, copied := filepath.Join(repository, path), filepath.Join(into, path)
		size, _ := strconv.Atoi(columns[3])
		switch isSubmodule := columns[1] == "commit"; {
		case !isSubmodule && (size >= lfs.MaxSize || !isPointer(copied)):
		case !isFetched(today):
			lacks = append(lacks, path)
		case !isSubmodule:
			return nil, fmt.Errorf("%s is only a Git LFS pointer at that commit: run `git lfs install` and `git lfs fetch origin %.10s`, and unset GIT_LFS_SKIP_SMUDGE", path, commit)
		default:
			inside, err := export(ctx, today, columns[2], copied, index)
			if err != nil {
				return nil, fmt.Errorf("the submodule %s cannot be checked out at %.10s, which may have to be fetched: %w", path, columns[2], err)
			}
			for _, name := range inside {
				lacks = append(lacks, path+"/"+name)
			}
		}
	}
	return lacks, nil
}

// writeFiles uses an index of its own. Unlike an archive, that runs the repository's filters and leaves out no file.
func writeFiles(ctx context.Context, repository, commit, into, index string) error {
	if err := errors.Join(os.MkdirAll(into, 0o750), os.RemoveAll(index), os.RemoveAll(index+".lock")); err != nil {
		return err
	}
	settings := []string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "--work-tree=" + into}
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all", "--force"}} {
		if _, err := git.RunWith(ctx, []string{"GIT_INDEX_FILE=" + index}, repository, slices.Concat(settings, args)...); err != nil {
			return err
		}
	}
	return nil
}

// isFetched reports whether a submodule or an LFS file has its content.
func isFetched(path string) bool {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return false
	case info.IsDir():
		return !process.IsMissing(path, ".git")
	}
	return !isPointer(path)
}

func isPointer(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() >= lfs.MaxSize {
		return false
	}
	data, _ := os.ReadFile(path) // what cannot be read is no pointer
	return lfs.IsPointer(data)
}
