package gotarget

import (
	"cmp"
	"context"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/gotypes"
)

// A workspace builds a game with a copy of the library, whatever its go.mod names.
//
// Unlike -modfile, a go.work in the scratch folder also serves for a game that has one of
// its own. It leaves every file of the game as it is, and each module its own go line.
type workspace struct {
	own goTool
	lib library
	// isNeedless means that the game's own files give that copy, so that a vendor folder is still used.
	isNeedless bool
	env        goSettings
	modules    string
	// required holds the game's dependencies that it does not replace.
	required []library
	// vendored holds those of them that the game has a copy of, and the library does not need.
	vendored []vendoredModule
}

func (g goTool) workspaceWith(ctx context.Context, lib library) (w workspace, err error) {
	w = workspace{own: g, lib: lib}
	if own, err := libraryOf(ctx, g.dir); err == nil && own.source() == lib.source() {
		w.isNeedless = true
		return w, nil
	}
	if w.env, err = g.settings(ctx); err != nil {
		return w, err
	}
	w.isNeedless = gotypes.ModulePath(filepath.Dir(w.env.GOMOD)) == libraryPath // the game is a part of the library
	if w.modules, err = g.workspaceLines(ctx, w.env); err != nil {
		return w, err
	}
	var module struct {
		Require []library
		Replace []struct{ Old library }
	}
	err = g.runJSON(ctx, &module, "mod", "edit", "-json")
	isOwnWorkspace := w.env.GOWORK != "" && w.env.GOWORK != "off" // whose other modules have their say too
	w.required = slices.DeleteFunc(module.Require, func(m library) bool {
		isReplaced := slices.ContainsFunc(module.Replace, func(r struct{ Old library }) bool { return r.Old.Path == m.Path })
		return isReplaced || isOwnWorkspace || m.Path == libraryPath
	})
	if !isOwnWorkspace {
		w.vendored = slices.DeleteFunc(vendoredIn(filepath.Dir(w.env.GOMOD)), func(m vendoredModule) bool { return isNeededByLibrary(m.path) || m.path == libraryPath })
	}
	w.required = slices.DeleteFunc(w.required, func(m library) bool {
		return slices.ContainsFunc(w.vendored, func(v vendoredModule) bool { return v.path == m.Path })
	})
	return w, err
}

// pinnings returns the sets of dependencies to hold at the game's versions, to try in turn. The library needs Go's own modules to be recent.
func (w workspace) pinnings() [][]library {
	if w.isNeedless {
		return [][]library{nil}
	}
	others := slices.DeleteFunc(slices.Clone(w.required), func(m library) bool { return strings.HasPrefix(m.Path, "golang.org/x/") })
	return slices.CompactFunc([][]library{w.required, others, nil}, func(a, b []library) bool { return len(a) == len(b) })
}

var toolchainVersion = regexp.MustCompile(`1\.\d+[.\w]*`)

// oldestGo is the go line of the library.
const oldestGo = "1.26.0"

// write returns the go command that builds in the workspace.
func (w workspace) write(scratch string, pins []library) (goTool, error) {
	g := w.own
	if w.isNeedless {
		return g, nil
	}
	folder := filepath.Join(scratch, "workspace")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return g, err
	}
	toolchain := toolchainVersion.FindString(w.env.GOVERSION)
	if version.Compare("go"+toolchain, "go"+oldestGo) < 0 {
		toolchain = oldestGo
	}
	work := fmt.Sprintf("go %s\nuse .\n%sreplace %s => %s\n", toolchain, w.modules, libraryPath, w.lib.source())
	for _, m := range pins {
		work += fmt.Sprintf("replace %s => %s\n", m.Path, m.source())
	}
	requires := fmt.Sprintf("require %s v0.0.0\n", libraryPath) // the game need not
	for i, m := range w.vendored {
		copied := filepath.Join(folder, "vendored", strconv.Itoa(i))
		if err := m.copyTo(copied, w.vendored); err != nil {
			return g, err
		}
		work += fmt.Sprintf("replace %s => %q\n", m.path, copied)
		requires += fmt.Sprintf("require %s %s\n", m.path, m.version)
	}
	for name, text := range map[string]string{
		"go.work":     work,
		"go.work.sum": string(w.lib.sums),
		"go.mod":      fmt.Sprintf("module workspace.invalid\ngo %s\n%s", toolchain, requires),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return g, err
		}
	}
	g.env = []string{"GOWORK=" + filepath.Join(folder, "go.work"), "GOFLAGS=" + w.env.GOFLAGS + " -mod=readonly"}
	return g, nil
}

// upgradedBy names the modules of the game's own code that a build has at another version than the game does.
func (w workspace) upgradedBy(ctx context.Context, builder goTool, pins []library) (upgraded []string) {
	if w.isNeedless || len(pins) == len(w.required) {
		return nil
	}
	listed, _ := builder.run(ctx, "list", "-deps", "-f", "{{with .Module}}{{or .Replace .}}{{end}}", ".")
	for _, m := range w.required {
		for line := range strings.Lines(listed) {
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, m.Path+" ") && line != m.source() {
				upgraded = append(upgraded, line)
				break
			}
		}
	}
	return upgraded
}

// workspaceLines returns the directives of a go.work that has the game's modules and replacements, less the library.
func (g goTool) workspaceLines(ctx context.Context, env goSettings) (string, error) {
	var work struct {
		godebug
		Use     []struct{ DiskPath string }
		Replace []struct{ Old, New library }
	}
	if env.GOWORK == "" || env.GOWORK == "off" {
		var module godebug
		err := g.runJSON(ctx, &module, "mod", "edit", "-json")
		return module.lines() + fmt.Sprintf("use %q\n", filepath.Dir(env.GOMOD)), err
	}
	if err := g.runJSON(ctx, &work, "work", "edit", "-json"); err != nil {
		return "", err
	}
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(filepath.Dir(env.GOWORK), path)
	}
	var lines strings.Builder
	lines.WriteString(work.lines())
	for _, use := range work.Use {
		// A folder that is missing may be the library's, from outside the repository.
		if module := gotypes.ModulePath(absolute(use.DiskPath)); module != "" && module != libraryPath {
			fmt.Fprintf(&lines, "use %q\n", absolute(use.DiskPath))
		}
	}
	for _, r := range work.Replace {
		r.New.Dir = absolute(r.New.Path)
		if r.Old.Path != libraryPath {
			fmt.Fprintf(&lines, "replace %s %s => %s\n", r.Old.Path, r.Old.Version, r.New.source())
		}
	}
	return lines.String(), nil
}

// godebug is how a go.mod or go.work has the standard library behave. In a workspace, only its own file says that.
type godebug struct {
	Go      string
	Godebug []struct{ Key, Value string }
}

func (d godebug) lines() (text string) {
	settings := map[string]string{"default": cmp.Or(version.Lang("go"+d.Go), "go1.16")}
	for _, setting := range d.Godebug {
		settings[setting.Key] = setting.Value
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		text += fmt.Sprintf("godebug %s=%s\n", key, settings[key])
	}
	return text
}
