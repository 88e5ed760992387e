package home

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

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
