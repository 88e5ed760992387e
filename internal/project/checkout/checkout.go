// Package checkout keeps built copies of old commits, away from the user's working tree, and knows which LFS files and submodules a game needs.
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
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/project/config"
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

// Of returns the copy of a commit of the repository around a configuration, and makes it if there is none.
func Of(ctx context.Context, cfg *config.Config, commit string) (*Copy, error) {
	cache, err := cacheFolder()
	if err != nil {
		return nil, err
	}
	top, below, err := git.Top(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	const enoughDigits = 16 // paths are short on Windows
	home := filepath.Join(cache, commit[:min(len(commit), enoughDigits)])
	x := newExport(ctx, top, home, NeedsOf(cfg, below))
	c := &Copy{Dir: filepath.Join(x.tree, filepath.FromSlash(below)), home: home}
	return c, c.locked(ctx, func() error {
		note, err := os.ReadFile(filepath.Join(home, copiedNote))
		c.lacks = strings.FieldsFunc(string(note), func(r rune) bool { return r == '\n' })
		c.isNew = err != nil
		switch {
		case c.isNew:
			prune(cache)
			err = c.empty()
		case slices.ContainsFunc(c.lacks, x.wants):
			err = c.remove(copiedNote) // the files stay, as another kind of save may be using them
		default:
			return nil
		}
		if err != nil {
			return err
		}
		if c.lacks, err = x.fill(ctx, ".", commit); err != nil {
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
	return fmt.Errorf("%w\n(not fetched: %s; list in `target.needs` what the game needs, and run `compatcheck fetch`)", failure, names)
}

// Discard frees the space of a copy that was made just now, and has turned out to be of no use.
func (c *Copy) Discard(ctx context.Context) error {
	if !c.isNew {
		return nil
	}
	return c.locked(ctx, c.empty)
}

// empty removes the notes first, so that what is cut short is not taken for a whole copy.
func (c *Copy) empty() error { return c.remove(copiedNote, "index", "tree") }

// remove takes away the notes of what has been built, and then the named files.
func (c *Copy) remove(names ...string) error {
	built, _ := fs.Glob(os.DirFS(c.home), builtNote+"*") // the pattern is sound
	for _, name := range append(built, names...) {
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
