package gotarget

import (
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// theCall stands, among the names that a function uses, for the harness's function that is looked for.
const theCall = "harness."

// findChecks returns the tests in dir that call harness.Check, themselves or through other functions.
func findChecks(dir string) ([]string, error) {
	tests, err := findCallers(dir, "Test", "Check")
	if err == nil && len(tests) == 0 {
		err = errors.New("no test calls harness.Check; add one, such as: func TestSaves(t *testing.T) { harness.Check(t, game) }")
	}
	return tests, err
}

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
