package gotarget

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// libraryPath is the module that a game imports.
const libraryPath = "github.com/compatcheck/compatcheck"

// A library is one copy of that module: a release, or else a folder.
type library struct {
	Path, Version, Dir string
	// sums is the text of the go.sum files that vouch for it and for what it needs.
	sums []byte
}

// libraryOf returns the copy that the go command uses for the package in dir.
func libraryOf(ctx context.Context, dir string) (library, error) {
	var listed struct {
		library
		Replace *library
	}
	g := goTool{dir: dir}
	if err := g.runJSON(ctx, &listed, "list", "-m", "-json", libraryPath); err != nil {
		return library{}, err
	}
	lib := *cmp.Or(listed.Replace, &listed.library)
	env, err := g.settings(ctx)
	for _, file := range []string{filepath.Join(filepath.Dir(env.GOMOD), "go.sum"), env.GOWORK + ".sum"} {
		sums, _ := os.ReadFile(file) // the go command looks up what is missing
		lib.sums = append(append(lib.sums, sums...), '\n')
	}
	return lib, err
}

// ownLibrary returns the release that this program was built from, if it is one that the go command could fetch.
func ownLibrary() (_ library, known bool) {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path != libraryPath {
		return library{}, false
	}
	release := info.Main.Version
	return library{Path: libraryPath, Version: release}, strings.HasPrefix(release, "v") && !strings.HasSuffix(release, "+dirty")
}

// source spells the library as the right side of a replace directive does.
func (l library) source() string {
	if l.Version != "" {
		return l.Path + " " + l.Version
	}
	return strconv.Quote(l.Dir)
}

// installCommand returns what installs the compatcheck command of this copy.
func (l library) installCommand() string {
	if l.Version != "" {
		return fmt.Sprintf("go install %s/cmd/compatcheck@%s", l.Path, l.Version)
	}
	return fmt.Sprintf("go -C %s install ./cmd/compatcheck", l.source())
}

var toolchainVersion = regexp.MustCompile(`1\.\d+[.\w]*`)

// withLibrary returns the go command that builds the package in dir with lib, whatever its go.mod names.
//
// It uses a workspace in the scratch folder. Unlike -modfile, that also serves for a game
// that has a workspace of its own, and it leaves every file of the game as it is.
func withLibrary(ctx context.Context, dir string, lib library, scratch string) (goTool, error) {
	g := goTool{dir: dir}
	if own, err := libraryOf(ctx, dir); err == nil && own.source() == lib.source() {
		return g, nil // so a vendor folder is still used
	}
	env, err := g.settings(ctx)
	if err != nil {
		return g, err
	}
	if gotypes.ModulePath(filepath.Dir(env.GOMOD)) == libraryPath {
		return g, nil // the game is a part of the library
	}
	modules, err := g.workspaceLines(ctx, env)
	if err != nil {
		return g, err
	}
	folder := filepath.Join(scratch, "workspace")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return g, err
	}
	goLine := "go " + toolchainVersion.FindString(env.GOVERSION) + "\n"
	for name, text := range map[string]string{
		"go.work":     fmt.Sprintf("%suse .\n%sreplace %s => %s\n", goLine, modules, libraryPath, lib.source()),
		"go.work.sum": string(lib.sums),
		// A game that had the library in its own workspace need not require it.
		"go.mod": fmt.Sprintf("module workspace.invalid\n%srequire %s v0.0.0\n", goLine, libraryPath),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return g, err
		}
	}
	g.env = []string{"GOWORK=" + filepath.Join(folder, "go.work"), "GOFLAGS=" + env.GOFLAGS + " -mod=readonly"}
	return g, nil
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

// A goTool is the go command in one folder.
type goTool struct {
	dir string
	env []string
}

func (g goTool) runJSON(ctx context.Context, into any, arguments ...string) error {
	output, err := g.run(ctx, arguments...)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(output), into)
}

type goSettings struct{ GOMOD, GOWORK, GOFLAGS, GOVERSION string }

func (g goTool) settings(ctx context.Context) (env goSettings, err error) {
	err = g.runJSON(ctx, &env, "env", "-json", "GOMOD", "GOWORK", "GOFLAGS", "GOVERSION")
	return env, err
}

func (g goTool) run(ctx context.Context, arguments ...string) (string, error) {
	var output, complaint strings.Builder
	cmd := exec.Command("go", arguments...) //nolint:noctx // the whole tree is killed
	cmd.Dir, cmd.Stdout, cmd.Stderr = g.dir, &output, &complaint
	cmd.Env = append(cmd.Environ(), g.env...)
	err := process.Run(ctx, cmd)
	if err != nil && ctx.Err() == nil && complaint.Len() > 0 {
		return "", errors.New(strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSpace(output.String()), err
}
