package gotarget

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
)

// A Package is a game's Go package, as the go command sees it with the game's build tags.
type Package struct {
	Dir, Name                                                    string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles, IgnoredGoFiles []string
}

// FindPackage takes a package's name as the go command in dir does.
func FindPackage(ctx context.Context, dir, pkg string, tags []string) (*Package, error) {
	name := pkg
	if info, err := os.Stat(filepath.Join(dir, pkg)); err == nil && info.IsDir() {
		dir, name = filepath.Join(dir, pkg), "." // it may be a module of its own
	} else if filepath.IsAbs(pkg) {
		dir, name = pkg, "."
	}
	listed, err := goTool{dir: dir, tags: tags}.run(ctx, "list", "-e", "-find", "-json", "--", name)
	var p struct {
		Package
		Error struct{ Err string }
	}
	switch {
	case err != nil && shortpath.FolderWith("go.mod", dir) == "":
		return nil, fmt.Errorf("the package %s is in no Go module; run `go mod init NAME` at the top of the game", pkg)
	case err != nil:
		return nil, fmt.Errorf("cannot find the Go package %s: %w", pkg, err)
	case json.Unmarshal([]byte(listed), &p) != nil:
		return nil, fmt.Errorf("%s must name exactly one Go package", pkg)
	case p.Dir == "" || (p.Name == "" && p.IgnoredGoFiles == nil):
		return nil, fmt.Errorf("cannot find the Go package %s: %s", pkg, p.Error.Err)
	}
	return &p.Package, nil
}

// HasTest reports whether a test of the package calls harness.Check.
func (p *Package) HasTest() bool {
	s, err := p.suite()
	return err == nil && len(s.callers("Test", "Check")) > 0
}

// A suite is the test files to build, by name.
type suite struct {
	files map[string]*ast.File
	// detached holds the text of those that the go command would not build as they lie.
	detached map[string][]byte
	// leftOut names the package's own that are not to be built.
	leftOut []string
}

// A detached test is one that go build, go test and go mod tidy all pass over, so that the game's go.mod need not know of it.
var (
	detachedMark    = regexp.MustCompile(`(?m)^\x{FEFF}?//go:build ignore[ \t\r]*$`)
	buildConstraint = regexp.MustCompile(`(?m)^//(go:build| \+build) .*`)
)

// suite takes in a detached test only if no other calls the harness.
func (p *Package) suite() (suite, error) {
	s := suite{files: map[string]*ast.File{}, detached: map[string][]byte{}}
	for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return s, err
		}
		s.files[name] = file
	}
	if len(s.callers("Test", "Check")) > 0 {
		return s, nil
	}
	for name, text := range p.ignoredTests() {
		if detachedMark.Match(text) {
			if err := s.attach(filepath.Join(p.Dir, name), text); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}

// ignoredTests returns the text of each test file that imports the harness, and that the build's tags leave out.
func (p *Package) ignoredTests() map[string][]byte {
	texts := map[string][]byte{}
	for _, name := range p.IgnoredGoFiles {
		text, _ := os.ReadFile(filepath.Join(p.Dir, name)) // the go command has just read it
		if strings.HasSuffix(name, "_test.go") && strings.Contains(string(text), `/harness"`) {
			texts[name] = text
		}
	}
	return texts
}

func (s suite) attach(path string, text []byte) error {
	file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	// The constraint gives this file generics in a module of any age, and the directive keeps its name and lines.
	head := fmt.Sprintf("//go:build %s\n\n//line %s:1\n", version.Lang("go"+oldestGo), path)
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	name := filepath.Base(path)
	s.files[name], s.detached[name] = file, append([]byte(head), buildConstraint.ReplaceAll(text, []byte("//"))...)
	return nil
}

// lentTo returns the suite of a commit from before the game had a test: only those of today's files that import the harness.
func (p *Package) lentTo(old *Package) (suite, error) {
	todays, err := p.suite()
	lent := suite{files: map[string]*ast.File{}, detached: map[string][]byte{}, leftOut: slices.Concat(old.TestGoFiles, old.XTestGoFiles)}
	for name, file := range todays.files {
		if err != nil || harnessName(file) == "" {
			continue
		}
		var text []byte
		text, err = os.ReadFile(filepath.Join(p.Dir, name))
		if err == nil {
			err = lent.attach(filepath.Join(p.Dir, name), text)
		}
	}
	return lent, err
}

// overlay writes what the go command's -overlay takes, and returns its path. Others holds more files to replace, by path.
func (s suite) overlay(dir, scratch string, others map[string][]byte) (string, error) {
	texts := map[string][]byte{}
	maps.Copy(texts, others)
	for name, text := range s.detached {
		texts[filepath.Join(dir, name)] = text
	}
	replace := map[string]string{}
	for _, name := range s.leftOut {
		replace[filepath.Join(dir, name)] = ""
	}
	for i, path := range slices.Sorted(maps.Keys(texts)) {
		replace[path] = filepath.Join(scratch, fmt.Sprint(i, "-", filepath.Base(path)))
		if err := os.WriteFile(replace[path], texts[path], 0o600); err != nil {
			return "", err
		}
	}
	path := filepath.Join(scratch, "overlay.json")
	text, _ := json.Marshal(map[string]any{"Replace": replace}) // texts always encode
	return path, os.WriteFile(path, text, 0o600)
}

// theCall stands, among the names that a function uses, for the harness's function that is looked for.
const theCall = "harness."

// callers returns the functions with a prefix that reach a function of the harness.
func (s suite) callers(prefix, call string) []string {
	uses := map[string][]string{}
	for _, file := range s.files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
				uses[function.Name.Name] = append(uses[function.Name.Name], namesUsed(function.Body, harnessName(file), call)...)
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(uses)), func(name string) bool {
		return !strings.HasPrefix(name, prefix) || name == "TestMain" || !reachesCall(name, uses, map[string]bool{})
	})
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
