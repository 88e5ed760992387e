// Package home gives a game a home folder of its own, so that it cannot touch
// the user's saves, nor one of its processes those of another.
//
// The home is reset before each save, though the two loads of a check for leaks share it. A long-lived game keeps what it made
// while it started, the folders that it has made since, and on Linux and Windows the files that it has open. Windows lets few
// users make links, so a tool that no variable leads to its real folder may need `home: real` there. With no Wine prefix to copy,
// the game's build should run wineboot.
package home

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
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
	if h == nil || !strings.Contains(text, filepath.Base(h.dir)) {
		return text
	}
	hider := process.PathReplacer(h.dir, "~")
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !strings.Contains(line, javaOption(h.dir)) {
			kept.WriteString(hider.Replace(line))
		}
	}
	return kept.String()
}

const javaVariable = "JAVA_TOOL_OPTIONS"

// A place is a folder of a home that a variable may name.
type place struct{ variable, path string }

var (
	top    = place{"HOME", ""}
	config = place{"XDG_CONFIG_HOME", ".config"}
	data   = place{"XDG_DATA_HOME", ".local/share"}
	state  = place{"XDG_STATE_HOME", ".local/state"}
	cache  = place{"XDG_CACHE_HOME", ".cache"}
	// Off Windows these are where .NET has them.
	roaming = place{"APPDATA", onWindows("AppData/Roaming", config.path)}
	local   = place{"LOCALAPPDATA", onWindows("AppData/Local", data.path)}
)

// places are set on every system, as a portable game may try any of them.
var places = []place{top, config, data, state, cache, roaming, local, {"USERPROFILE", ""}, {"CFFIXED_USER_HOME", ""}}

// rarePlaces are changed only if the user has them, since a game may take one for a sign of where it runs.
var rarePlaces = []place{
	{"XDG_DOCUMENTS_DIR", "Documents"}, {"XDG_DESKTOP_DIR", ""}, {"HOMESHARE", ""},
	{"OneDrive", ""}, {"OneDriveConsumer", ""}, {"OneDriveCommercial", ""},
	{"SNAP_USER_DATA", ""}, {"SNAP_USER_COMMON", ""}, {"SNAP_REAL_HOME", ""}, winePrefix,
}

func onWindows[T any](there, elsewhere T) T {
	if runtime.GOOS == "windows" {
		return there
	}
	return elsewhere
}

// usualFolders are those that a game may count on being there.
func usualFolders() []string {
	folders := []string{config.path, data.path, state.path, cache.path, "Documents"}
	switch runtime.GOOS {
	case "windows":
		return append(folders, roaming.path, local.path, "AppData/LocalLow", "Saved Games")
	case "darwin":
		return append(folders, "Library/Application Support", "Library/Caches", "Library/Preferences")
	}
	return folders
}

// real returns where the user has the place, or "" if there is no telling.
func (p place) real() string {
	if dir := os.Getenv(p.variable); p != top && filepath.IsAbs(dir) {
		return dir
	}
	dir, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, p.path)
}

// Variables returns what to add to this process's environment for the game, as NAME=VALUE, the later winning.
// The user's own variables are among them and win. If those name a home, its other folders are in that one.
func (h *Home) Variables(users []string) []string {
	if h == nil {
		return users
	}
	dir := cmp.Or(valueIn(users, onWindows("USERPROFILE", "HOME")), h.dir)
	drive := filepath.VolumeName(dir)
	variables := append(slices.Clone(h.tools), "HOMEDRIVE="+drive, "HOMEPATH="+dir[len(drive):])
	for _, p := range places {
		variables = append(variables, p.variable+"="+filepath.Join(dir, p.path))
	}
	for _, p := range rarePlaces {
		if os.Getenv(p.variable) != "" {
			variables = append(variables, p.variable+"="+filepath.Join(dir, p.path))
		}
	}
	// Java asks the password database, and not HOME. Of its options too the later wins.
	java := os.Getenv(javaVariable) + " " + javaOption(dir)
	if own := valueIn(users, javaVariable); own != "" {
		java = javaOption(dir) + " " + own
	}
	return slices.Concat(variables, users, []string{javaVariable + "=" + strings.TrimSpace(java)})
}

func valueIn(variables []string, name string) string {
	for _, variable := range variables {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

func javaOption(dir string) string {
	if strings.ContainsAny(dir, " '") {
		dir = `"` + dir + `"`
	}
	return "-Duser.home=" + dir
}
