// Package onpath finds installed programs.
package onpath

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Of returns the path of a program on PATH, or else the name as it is. The working folder does not count:
// Windows looks there first, and os/exec then refuses to run either a game's go.bat or the real go.
func Of(name string) string {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	return name
}
