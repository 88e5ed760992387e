// Package home gives a game a home folder of its own, so that it cannot touch
// the user's saves, nor one of its processes those of another.
package home

import (
	"fmt"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A Home is the private home folder of one process at a time. A nil one stands for the user's real home.
type Home struct {
	dir  string
	root *entry // what the folder is put back to
	// tools holds the variables that lead runtimes to their real folders.
	tools []string
	// stamp is the time on all that the game has not touched.
	stamp time.Time

	running bool // the game goes on between resets
	newDirs int
}

// New makes a home in a temporary folder, or returns nil if the real one is wanted.
func New(useReal bool) (*Home, error) {
	if useReal {
		return nil, nil
	}
	dir, err := process.TempDir()
	if err != nil {
		return nil, fmt.Errorf("cannot make the game's home folder: %w", err)
	}
	return In(dir)
}

// In makes a home of a folder with an absolute path.
func In(dir string) (*Home, error) {
	h := At(dir)
	for _, folder := range usualFolders() {
		h.root.folder(folder)
	}
	h.shareTools()
	h.copyWinePrefix()
	if err := h.Reset(); err != nil {
		h.Discard()
		return nil, fmt.Errorf("cannot make the game's home folder: %w", err)
	}
	return h, nil
}

// At returns the home that another process has made, for [Home.Started].
func At(dir string) *Home {
	// It is far enough back to tell on a file system that counts in steps of two seconds.
	stamp := time.Now().Truncate(2 * time.Second).Add(-2 * time.Second)
	return &Home{dir: dir, root: newFolder(dir), stamp: stamp}
}

// Dirs returns the private folder, or nothing for the real one.
func (h *Home) Dirs() []string {
	if h == nil {
		return nil
	}
	return []string{h.dir}
}

// Started says that a long-lived game is ready. What it has made so far is from now on part of the home.
func (h *Home) Started() {
	if h != nil {
		h.running, h.root = true, h.record(h.dir)
	}
}

// Reset undoes what the game has done to the folder, so that one save's result cannot depend on
// those before it. It costs a look at each folder if there is nothing to undo. After an error the home is unfit for use.
func (h *Home) Reset() error {
	if h == nil {
		return nil
	}
	_, err := h.restore(h.root)
	return err
}

// Discard removes the folder.
func (h *Home) Discard() {
	if h != nil {
		process.Discard(h.dir)
	}
}

// Hide takes the folder's random name out of what a game printed, so that a failure reads the
// same on every run. The line on which Java repeats its options goes altogether.
func (h *Home) Hide(text string) string {
	if h == nil || !strings.Contains(text, h.dir) {
		return text
	}
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !strings.Contains(line, javaOption(h.dir)) {
			kept.WriteString(strings.ReplaceAll(line, h.dir, "~"))
		}
	}
	return kept.String()
}
