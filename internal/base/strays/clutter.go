package strays

import (
	"slices"
	"strings"
)

var clutter = []string{".ds_store", ".git", ".gitkeep", ".keep", ".gitignore", ".gitattributes", "thumbs.db", "desktop.ini", "__macosx"}

// IsClutter reports whether the system or git, and no game, left a file of that
// name. Inside a save that is a folder, a screenshot or a backup may be the game's.
func IsClutter(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(clutter, name) || strings.HasPrefix(name, "._") || strings.HasSuffix(name, ":zone.identifier")
}
