package home

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

var winePrefix = place{"WINEPREFIX", ".wine"}

// copyWinePrefix lays out the user's prefix again, since Wine takes seconds to make one and
// the real one holds saves. Its programs are linked, its registry is copied, and its users' folders are empty.
func (h *Home) copyWinePrefix() {
	prefix := winePrefix.real()
	if prefix == "" || !exists(filepath.Join(prefix, "system.reg")) {
		return
	}
	each := func(pattern string, add func(private, actual string)) {
		names, _ := fs.Glob(os.DirFS(prefix), pattern)
		for _, name := range names {
			add(path.Join(winePrefix.path, name), filepath.Join(prefix, name))
		}
	}
	for _, pattern := range []string{"*.reg", ".update-timestamp"} {
		each(pattern, func(private, actual string) {
			if content, err := os.ReadFile(actual); err == nil {
				h.root.file(private, content)
			}
		})
	}
	each("dosdevices/*", func(private, actual string) {
		if target, err := os.Readlink(actual); err == nil {
			h.root.link(private, target) // C: is relative, and so leads to the copy
		}
	})
	each("drive_c/*", func(private, actual string) {
		if path.Base(private) != "users" {
			h.root.link(private, actual)
		}
	})
	for _, pattern := range []string{"*/*", "*/AppData/*", "*/AppData/Local/Temp"} {
		each("drive_c/users/"+pattern, func(private, _ string) { h.root.folder(private) })
	}
}
