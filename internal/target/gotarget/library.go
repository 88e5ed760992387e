package gotarget

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/gotypes"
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

// libraryFor returns the copy that the game in dir requires, or else this program's own, or nil.
func libraryFor(ctx context.Context, dir string) (_ *library, isRequired bool) {
	if lib, err := libraryOf(ctx, dir); err == nil {
		return &lib, true
	}
	return ownLibrary(), false
}

// ownLibrary returns the release that this program was installed as, or else the folder that it was built in, or nil.
func ownLibrary() *library {
	var release string
	info, isKnown := debug.ReadBuildInfo()
	if isKnown && info.Main.Path == libraryPath && strings.HasPrefix(info.Main.Version, "v") && !strings.HasSuffix(info.Main.Version, "+dirty") {
		release = info.Main.Version
	}
	_, file, _, _ := runtime.Caller(0)
	dir := filepath.Clean(strings.TrimSuffix(file, "/internal/target/gotarget/library.go"))
	wasFetched := release != "" && info.Main.Sum != ""
	switch {
	case !wasFetched && filepath.IsAbs(dir) && gotypes.ModulePath(dir) == libraryPath:
		sums, _ := os.ReadFile(filepath.Join(dir, "go.sum")) // the go command looks up what is missing
		return &library{Path: libraryPath, Dir: dir, sums: sums}
	case release != "":
		return &library{Path: libraryPath, Version: release}
	}
	return nil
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
