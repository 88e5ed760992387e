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

// checkCall stands for harness.Check among the names that a function uses.
const checkCall = "harness.Check"

// findChecks returns the tests in dir that call harness.Check, themselves or through other functions.
func findChecks(dir string) ([]string, error) {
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
				uses[function.Name.Name] = append(uses[function.Name.Name], namesUsed(function.Body, harnessName(file))...)
			}
		}
	}
	tests := slices.DeleteFunc(slices.Sorted(maps.Keys(uses)), func(name string) bool {
		return !strings.HasPrefix(name, "Test") || name == "TestMain" || !reachesCheck(name, uses, map[string]bool{})
	})
	if len(tests) == 0 {
		return nil, errors.New("no test calls harness.Check; add one, such as: func TestSaves(t *testing.T) { harness.Check(t, game) }")
	}
	return tests, nil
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

func namesUsed(body ast.Node, harness string) []string {
	var names []string
	for node := range ast.Preorder(body) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if pkg, ok := node.X.(*ast.Ident); ok && pkg.Name == harness && node.Sel.Name == "Check" {
				names = append(names, checkCall)
			}
		case *ast.Ident:
			if names = append(names, node.Name); harness == "." && node.Name == "Check" {
				names = append(names, checkCall)
			}
		}
	}
	return names
}

func reachesCheck(name string, uses map[string][]string, seen map[string]bool) bool {
	if seen[name] {
		return false
	}
	seen[name] = true
	return name == checkCall || slices.ContainsFunc(uses[name], func(used string) bool { return reachesCheck(used, uses, seen) })
}

// runPattern returns the -test.run value that picks one test or subtest.
func runPattern(test string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
}
