package gotarget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// Build compiles the tests of a package, named as the go command in dir takes
// it, and returns the target that runs the one which calls harness.Check. It changes no file of today's game.
//
// Only one version of the protocol is spoken. So if the game's library turns
// out to speak another, the game is built again with this program's release.
func Build(ctx context.Context, dir, pkg string, o Options) (*Target, error) {
	b, err := planBuild(ctx, dir, pkg, o)
	if err != nil {
		return nil, err
	}
	lib, isRequired := libraryFor(ctx, cmp.Or(o.LibraryFrom, b.dir))
	if lib == nil {
		return nil, errors.New("this compatcheck is no release, and its source is gone, so the game cannot be built with it; install a release, or build it again from its source")
	}
	t, err := b.start(ctx, *lib)
	if errors.Is(err, errOtherProtocol) && isRequired {
		t, err = b.startWithOwnLibrary(ctx, *lib)
	}
	if tests := b.suite.callers("Test", "Check"); err == nil && len(tests) > 1 {
		t.view.Note("%s has several tests that call harness.Check, and only %s is run: give each game a package of its own", pkg, tests[0])
	}
	return t, err
}

// A testBuild is a package with the test that serves requests.
type testBuild struct {
	dir, pkg, test string
	suite          suite
	options        Options
}

func planBuild(ctx context.Context, dir, pkg string, o Options) (b testBuild, err error) {
	if err := lendModule(filepath.Join(dir, pkg), o.LibraryFrom); err != nil {
		return b, err
	}
	p, err := FindPackage(ctx, dir, pkg, o.Tags)
	if err != nil {
		return b, err
	}
	b = testBuild{dir: p.Dir, pkg: pkg, options: o}
	if b.suite, err = p.suite(); err != nil {
		return b, fmt.Errorf("package %s: %w", pkg, err)
	}
	if o.LibraryFrom == "" || p.HasTest() {
		b.options.Version = "" // its own test says
	} else {
		todays, err := FindPackage(ctx, o.LibraryFrom, ".", o.Tags)
		if err == nil {
			b.suite, err = todays.lentTo(p)
		}
		if err != nil {
			return b, err
		}
		b.options.IsLent = true
	}
	if tests := b.suite.callers("Test", "Check"); len(tests) > 0 {
		b.test = tests[0]
		return b, nil
	}
	if tagged := slices.Sorted(maps.Keys(p.ignoredTests())); len(tagged) > 0 {
		return b, fmt.Errorf("package %s: the build's tags leave out %s; list those that it needs in `target.tags`", pkg, tagged[0])
	}
	return b, fmt.Errorf("package %s: no test calls harness.Check; add one, such as: func TestSaves(t *testing.T) { harness.Check(t, game) }", pkg)
}

// lendModule gives the copy of a commit from before Go's modules today's go.mod and go.sum.
func lendModule(dir, todays string) error {
	if todays == "" || shortpath.FolderWith("go.mod", dir) != "" {
		return nil
	}
	root := shortpath.FolderWith("go.mod", todays)
	up, err := filepath.Rel(todays, root)
	for _, name := range []string{"go.sum", "go.mod"} {
		if text, missing := os.ReadFile(filepath.Join(root, name)); err == nil && missing == nil {
			err = os.WriteFile(filepath.Join(dir, up, name), text, 0o600)
		}
	}
	return err
}

func (b testBuild) start(ctx context.Context, lib library) (*Target, error) {
	scratch, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	c := command{program: filepath.Join(scratch, "game.test.exe"), test: b.test, dir: b.dir, scratch: scratch, suite: &b.suite, marked: &markedBuild{}}
	upgraded, err := b.compile(ctx, lib, &c)
	if err != nil {
		process.Discard(scratch)
		return nil, fmt.Errorf("the tests of %s do not build: %w", b.pkg, err)
	}
	c.coverDir = c.builder.coverDir(ctx)
	t, err := open(ctx, c, b.options)
	if err == nil && upgraded != nil {
		t.view.Note("the harness does not build with the game's own versions of its dependencies, so the test has %s", strings.Join(upgraded, ", "))
	}
	return t, err
}

// compile keeps as many of the game's dependencies at their own versions as the library builds with, and names the rest.
func (b testBuild) compile(ctx context.Context, lib library, c *command) (upgraded []string, err error) {
	own := goTool{dir: b.dir, tags: b.options.Tags}
	if len(b.suite.detached) > 0 {
		if own.overlay, err = b.suite.overlay(b.dir, c.scratch, nil); err != nil {
			return nil, err
		}
	}
	w, err := own.workspaceWith(ctx, lib)
	if err != nil {
		return nil, err
	}
	for _, pins := range w.pinnings() {
		if c.builder, err = w.write(c.scratch, pins); err != nil {
			return nil, err
		}
		_, err = c.builder.run(ctx, "test", "-c", "-vet=off", "-o", c.program, ".")
		if err == nil {
			return w.upgradedBy(ctx, c.builder, pins), nil
		}
	}
	return nil, err
}

// startWithOwnLibrary says what to run if this program cannot be built with, or if the game does not build with it.
func (b testBuild) startWithOwnLibrary(ctx context.Context, games library) (*Target, error) {
	advice := fmt.Errorf("%w; run `%s` to get the game's own", errOtherProtocol, games.installCommand())
	own := ownLibrary()
	if own == nil || own.source() == games.source() {
		return nil, advice
	}
	own.sums = append(own.sums, games.sums...)
	upgrade := fmt.Sprintf("go get %s/harness@%s", libraryPath, cmp.Or(own.Version, "latest"))
	t, err := b.start(ctx, *own)
	if err != nil {
		return nil, fmt.Errorf("%w, or `%s` in the game to give it this one. With this one, %w", advice, upgrade, err)
	}
	t.view.Note("the game was built with this command's release of compatcheck, as the one in its go.mod cannot work with it: run `%s`", upgrade)
	return t, nil
}

// runPattern returns the -test.run value that picks one test or subtest.
func runPattern(test string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
}
