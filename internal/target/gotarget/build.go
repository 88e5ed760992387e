package gotarget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	tests, err := findCallers(dir, "Test", "Check")
	if err == nil && len(tests) == 0 {
		err = errors.New("no test calls harness.Check; add one, such as: func TestSaves(t *testing.T) { harness.Check(t, game) }")
	}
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

// theCall stands, among the names that a function uses, for the harness's function that is looked for.
const theCall = "harness."

// findCallers returns the functions with a prefix, in dir's tests, that reach a function of the harness.
func findCallers(dir, prefix, call string) ([]string, error) {
	pkg, err := build.ImportDir(dir, 0)
	if err != nil {
		return nil, err
	}
	uses := map[string][]string{}
	for _, name := range slices.Concat(pkg.TestGoFiles, pkg.XTestGoFiles) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
				uses[function.Name.Name] = append(uses[function.Name.Name], namesUsed(function.Body, harnessName(file), call)...)
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(uses)), func(name string) bool {
		return !strings.HasPrefix(name, prefix) || name == "TestMain" || !reachesCall(name, uses, map[string]bool{})
	}), nil
}

// harnessName returns what a file calls the harness package, or "".
func harnessName(file *ast.File) string {
	for _, spec := range file.Imports {
		switch {
		case !strings.HasSuffix(strings.Trim(spec.Path.Value, "`\""), "/harness"):
		case spec.Name != nil:
			return spec.Name.Name
		default:
			return "harness"
		}
	}
	return ""
}

func namesUsed(body ast.Node, harness, call string) []string {
	var names []string
	for node := range ast.Preorder(body) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if pkg, ok := node.X.(*ast.Ident); ok && pkg.Name == harness && node.Sel.Name == call {
				names = append(names, theCall)
			}
		case *ast.Ident:
			names = append(names, node.Name)
			if harness == "." && node.Name == call {
				names = append(names, theCall)
			}
		}
	}
	return names
}

func reachesCall(name string, uses map[string][]string, seen map[string]bool) bool {
	if seen[name] {
		return false
	}
	seen[name] = true
	return name == theCall || slices.ContainsFunc(uses[name], func(used string) bool { return reachesCall(used, uses, seen) })
}

// runPattern returns the -test.run value that picks one test or subtest.
func runPattern(test string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
}
