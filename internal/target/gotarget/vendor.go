package gotarget

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
)

// A vendoredModule is a dependency in a game's vendor folder, which a workspace does not use. It may be nowhere else to be had.
type vendoredModule struct{ path, version, goLine, dir string }

// A module that the game replaces has more on its line, and is left to that.
var vendoredLine = regexp.MustCompile(`(?m)^# (\S+) (v\S+)\r?\n(?:## (?:explicit)?(?:; )?(?:go (\S+))?)?`)

func vendoredIn(root string) (modules []vendoredModule) {
	list, _ := os.ReadFile(filepath.Join(root, "vendor", "modules.txt")) // most games have none
	for _, match := range vendoredLine.FindAllStringSubmatch(string(list), -1) {
		m := vendoredModule{match[1], match[2], cmp.Or(match[3], "1.16"), filepath.Join(root, "vendor", filepath.FromSlash(match[1]))}
		if _, err := os.Stat(m.dir); err == nil {
			modules = append(modules, m)
		}
	}
	return modules
}

// copyTo makes a module of it again, less the folders that are other modules'.
func (m vendoredModule) copyTo(dir string, all []vendoredModule) error {
	if _, err := os.Stat(dir); err == nil {
		return nil // for an earlier build
	}
	err := os.CopyFS(dir, os.DirFS(m.dir))
	for _, other := range all {
		if inside, isInside := strings.CutPrefix(other.path, m.path+"/"); isInside && err == nil {
			err = os.RemoveAll(filepath.Join(dir, filepath.FromSlash(inside)))
		}
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "go.mod"), fmt.Appendf(nil, "module %s\ngo %s\n", m.path, m.goLine), 0o600)
}

// isNeededByLibrary reports whether the library may import packages of a module, which a game need not have vendored.
func isNeededByLibrary(module string) bool {
	info, isKnown := debug.ReadBuildInfo()
	return strings.HasPrefix(module, "golang.org/x/") || (isKnown && slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return m.Path == module }))
}
