// Package strays knows the files that turn up in a folder of saves and are not saves.
package strays

import (
	"path/filepath"
	"slices"
	"strings"
)

var (
	names = []string{
		"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r", "$recycle.bin", "__pycache__",
		"steam_autocloud.vdf", "remotecache.vdf",
		"readme", "readme.txt", "readme.rst", "notes.txt", "license", "license.txt", "licence", "licence.txt",
	}
	prefixes = []string{".", "~$"}
	suffixes = []string{
		".md", ".markdown", ".pdf", ".log",
		".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tga", // screenshots
		"~", ".bak", ".orig", ".rej", ".swp", ".swo", ".tmp", // left by editors and merges
		".lnk", ".url", ":zone.identifier", // left by Windows
		".meta", ".import", // left by Unity and Godot
	}
)

// IsSideFile reports whether a file's name is of those that games keep beside their saves. A save may have such a name too.
func IsSideFile(name string) bool {
	return IsSettings(name) || hasWord(name, "meta", "info", "index", "manifest")
}

// IsSettings reports whether a file's name is of those that games keep their settings in.
func IsSettings(name string) bool { return hasWord(name, "setting", "config", "option", "pref") }

func hasWord(path string, words ...string) bool {
	name := strings.ToLower(filepath.Base(path))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// IsInStray reports whether a slash path is a stray, or lies in one.
func IsInStray(path string) bool { return slices.ContainsFunc(strings.Split(path, "/"), IsStray) }

// IsStray reports whether the name of a file or folder shows that it is not a save.
// Of a path, only the last element counts.
func IsStray(name string) bool {
	name = strings.ToLower(filepath.Base(name))
	if name == "." || name == ".." {
		return false
	}
	return slices.Contains(names, name) ||
		slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) }) ||
		slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(name, s) }) ||
		(strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#"))
}

// IsScratch reports whether a slash path is of a backup, a lock or a file half written, or lies in one. A game need not keep those.
func IsScratch(path string) bool {
	endings := []string{"~", ".bak", ".backup", ".old", "_old", ".orig", ".tmp", ".lock"}
	return slices.ContainsFunc(strings.Split(strings.ToLower(path), "/"), func(name string) bool {
		return IsClutter(name) || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	})
}

var clutter = []string{".ds_store", ".git", ".gitkeep", ".keep", ".gitignore", ".gitattributes", "thumbs.db", "desktop.ini", "__macosx"}

// IsClutter reports whether the system or git, and no game, left a file of that
// name. Inside a save that is a folder, a screenshot or a backup may be the game's.
func IsClutter(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(clutter, name) || strings.HasPrefix(name, "._") || strings.HasSuffix(name, ":zone.identifier")
}
