package process

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// A run is the life of one compatcheck process. Its number is on every process
// and temporary folder that it makes, so that the reaper can find what it left.
type run uint64

var thisRun = run(1<<47 | rand.Uint64N(1<<47))

// variablePrefix starts the name of a variable that each of the run's trees inherits.
func (r run) variablePrefix() string { return fmt.Sprintf("COMPATCHECK_TREE_%X_", uint64(r)) }

func (r run) folderPrefix() string { return fmt.Sprintf("compatcheck-%x-", uint64(r)) }

// TempDir makes a temporary folder, and returns its absolute path. The caller
// passes it to [Discard]. If the run is killed before that, the reaper does.
func TempDir() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	reapIn(parent)
	return os.MkdirTemp(parent, thisRun.folderPrefix())
}

// Discard removes a temporary folder if it can. One that stays is no reason to lose a result.
func Discard(dir string) { _ = RemoveAll(dir) }

// RemoveAll is [os.RemoveAll] for what a game may have made read-only.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	Unlock(path)
	return os.RemoveAll(path)
}

// Unlock makes a folder and those in it writable again. It follows no link.
func Unlock(dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
}
