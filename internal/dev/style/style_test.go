package style

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// complaint says what is hard to read in a node, or returns "".
func complaint(node ast.Node) string {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		if n.Op == token.LOR && (isAnd(n.X) || isAnd(n.Y)) {
			return "put brackets round && inside ||"
		}
	case *ast.IfStmt:
		if hidesStatement(n.Init, n.Cond) {
			return "give the statement in this if a line of its own"
		}
	case *ast.SwitchStmt:
		if hidesStatement(n.Init, nil) {
			return "give the statement in this switch a line of its own"
		}
	case *ast.CallExpr:
		if readsMessage(n) {
			return "a message is for people; give the fact a field"
		}
	}
	return ""
}

func isAnd(e ast.Expr) bool {
	binary, isBinary := e.(*ast.BinaryExpr)
	return isBinary && binary.Op == token.LAND
}

// hidesStatement allows a declaration, and a call whose last result is what the condition tests.
func hidesStatement(init ast.Stmt, condition ast.Expr) bool {
	assignment, isAssignment := init.(*ast.AssignStmt)
	if !isAssignment {
		return init != nil
	}
	if assignment.Tok == token.DEFINE {
		return false
	}
	_, isCall := assignment.Rhs[0].(*ast.CallExpr)
	last := types.ExprString(assignment.Lhs[len(assignment.Lhs)-1])
	isTested := condition != nil && slices.Contains([]string{last + " != nil", "!" + last}, types.ExprString(condition))
	return !isCall || len(assignment.Rhs) > 1 || !isTested
}

// readsMessage reports whether a call searches or rewrites the English of a finding.
func readsMessage(call *ast.CallExpr) bool {
	function, isSelector := call.Fun.(*ast.SelectorExpr)
	searches := []string{"Contains", "Cut", "Find", "HasPrefix", "HasSuffix", "Index", "Match", "Replace"}
	if !isSelector || len(call.Args) == 0 || !slices.ContainsFunc(searches, func(s string) bool { return strings.HasPrefix(function.Sel.Name, s) }) {
		return false
	}
	field, isField := call.Args[0].(*ast.SelectorExpr)
	return isField && (field.Sel.Name == "Message" || field.Sel.Name == "Fix")
}

func complaintsIn(t *testing.T, path string, source any) (found []string) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, source, parser.SkipObjectResolution)
	require.NoError(t, err)
	ast.Inspect(file, func(node ast.Node) bool {
		if text := complaint(node); text != "" {
			found = append(found, positions.Position(node.Pos()).String()+": "+text)
		}
		return true
	})
	return found
}

func TestSourceIsPlain(t *testing.T) {
	require.NoError(t, filepath.WalkDir("../../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", "testdata", "examples"}, entry.Name()):
			return filepath.SkipDir
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			for _, text := range complaintsIn(t, path, nil) {
				t.Error(text)
			}
		}
		return nil
	}))
}

func TestEachCheckFiresAndStaysQuiet(t *testing.T) {
	for statement, complaints := range map[string]int{
		"_ = a && b || c": 1, "_ = (a && b) || c": 0,
		"if a, b = 1, 2; c {}": 1, "if n++; n > 1 {}": 1, "if a = f(); b {}": 1, "switch a = f(); {}": 1,
		"if a := f(); a {}": 0, "if a, err = f(); err != nil {}": 0,
		`strings.HasSuffix(f.Message, "x")`: 1, `strings.HasSuffix(f.Path, "x")`: 0,
	} {
		assert.Len(t, complaintsIn(t, "a.go", "package a; func _() {"+statement+"}"), complaints, statement)
	}
}
