package gotarget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// Build compiles the tests of a package, named as the go command in dir takes
// it, and returns the target that runs the one which calls harness.Check.
//
// Only one version of the protocol is spoken. So if the game's library turns
// out to speak another, the game is built again with this program's release.
func Build(ctx context.Context, dir, pkg string, o Options) (*Target, error) {
	if info, err := os.Stat(filepath.Join(dir, pkg)); err == nil && info.IsDir() {
		dir = filepath.Join(dir, pkg) // it may be a module of its own
	} else if dir, err = packageFolder(ctx, dir, pkg); err != nil {
		return nil, err
	}
	tests, err := findChecks(dir)
	if err != nil {
		return nil, fmt.Errorf("package %s: %w", pkg, err)
	}
	b := testBuild{dir: dir, pkg: pkg, test: tests[0], options: o}
	var todays *library
	if o.LibraryFrom != "" {
		lib, err := libraryOf(ctx, o.LibraryFrom)
		if err != nil {
			return nil, fmt.Errorf("cannot tell which compatcheck today's game is built with: %w", err)
		}
		todays = &lib
	}
	t, err := b.start(ctx, todays)
	if errors.Is(err, errOtherProtocol) {
		t, err = b.startWithOwnLibrary(ctx)
	}
	if err == nil && len(tests) > 1 {
		t.view.Note("%s has several tests that call harness.Check, and only %s is run: give each game a package of its own", pkg, tests[0])
	}
	return t, err
}

// A testBuild is a package with the test that serves requests.
type testBuild struct {
	dir, pkg, test string
	options        Options
}

// start builds with a library, or as the game's go.mod says if that is nil.
func (b testBuild) start(ctx context.Context, lib *library) (*Target, error) {
	scratch, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	c := command{program: filepath.Join(scratch, "game.test.exe"), test: b.test, dir: b.dir, scratch: scratch, builder: goTool{dir: b.dir}}
	if lib != nil {
		c.builder, err = withLibrary(ctx, b.dir, *lib, scratch)
	}
	if err == nil {
		_, err = c.builder.run(ctx, "test", "-c", "-vet=off", "-o", c.program, ".")
	}
	if err != nil {
		process.Discard(scratch)
		return nil, fmt.Errorf("the tests of %s do not build: %w", b.pkg, err)
	}
	return open(ctx, c, b.options)
}

// startWithOwnLibrary says what to run if this program is no release, or if the game does not build with it.
func (b testBuild) startWithOwnLibrary(ctx context.Context) (*Target, error) {
	games, err := libraryOf(ctx, cmp.Or(b.options.LibraryFrom, b.dir))
	if err != nil {
		return nil, errors.Join(errOtherProtocol, err)
	}
	advice := fmt.Errorf("%w; run `%s` to get the game's own", errOtherProtocol, games.installCommand())
	own, isRelease := ownLibrary()
	if !isRelease {
		return nil, advice
	}
	own.sums = games.sums
	upgrade := fmt.Sprintf("go get %s/harness@%s", libraryPath, own.Version)
	t, err := b.start(ctx, &own)
	if err != nil {
		return nil, fmt.Errorf("%w, or `%s` in the game to give it this one. With this one, %w", advice, upgrade, err)
	}
	t.view.Note("the game was built with this command's release of compatcheck, as the one in its go.mod cannot work with it: run `%s`", upgrade)
	return t, nil
}

func packageFolder(ctx context.Context, dir, pkg string) (string, error) {
	if filepath.IsAbs(pkg) {
		dir, pkg = pkg, "."
	}
	folder, err := goTool{dir: dir}.run(ctx, "list", "-find", "-f", "{{.Dir}}", "--", pkg)
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot find the Go package %s: %w", pkg, err)
	case folder == "" || strings.Contains(folder, "\n"):
		return "", fmt.Errorf("%s must name exactly one Go package", pkg)
	}
	return folder, nil
}
