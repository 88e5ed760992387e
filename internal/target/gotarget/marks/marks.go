// Package marks rewrites a game's Go source so that each statement notes that it ran.
//
// The go command's own -cover will not do. A test binary can neither read nor clear
// those counters while it runs, so what a load ran could not be told from what the start-up did.
package marks

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/internal/target/coverage"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
)

// A Package is one whose statements are numbered from 0.
type Package struct {
	// Count is the number of its statements.
	Count int
	files []file
}

type file struct {
	path      string
	functions []coverage.Function
	// lines holds the first line of each statement, from the one that is numbered first.
	first int
	lines []int
}

// counter is a package's added file. It imports only what any test binary has, so that no go.mod or vendor folder need change.
const counter = `package %[1]s

import compatcheckFlag "flag"

type compatcheckMarks [%[2]d]byte

var compatcheckRan compatcheckMarks

//go:norace
func compatcheckMark(statement int) { compatcheckRan[statement] = 1 }

func (m *compatcheckMarks) String() string { return string(m[:]) }

func (m *compatcheckMarks) Set(string) error {
	*m = compatcheckMarks{}
	return nil
}

func init() { compatcheckFlag.Var(&compatcheckRan, %[3]q, "") }
`

// Rewrite adds to texts, by path, the files that stand in for a package's own. Generated files stay as they are.
func Rewrite(importPath string, paths []string, texts map[string][]byte) (p Package, err error) {
	var name string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return p, err
		}
		positions := token.NewFileSet()
		syntax, err := parser.ParseFile(positions, path, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return p, err
		}
		if !ast.IsGenerated(syntax) {
			name = syntax.Name.Name
			texts[path] = p.add(positions.File(syntax.Package), syntax, text)
		}
	}
	if p.Count > 0 {
		texts[filepath.Join(filepath.Dir(paths[0]), "compatcheck_marks.go")] = fmt.Appendf(nil, counter, name, p.Count, protocol.MarksFlag+importPath)
	}
	return p, nil
}

// add returns a file's text with its marks, each line keeping its number.
func (p *Package) add(positions *token.File, syntax *ast.File, text []byte) (marked []byte) {
	lineOf := func(at token.Pos) int { return positions.PositionFor(at, false).Line } // whatever a line directive says
	f := file{path: positions.Name(), first: p.Count}
	var statements []ast.Stmt
	for node := range ast.Preorder(syntax) {
		statements = append(statements, statementsOf(node)...)
		if name, isFunction := functionName(node); isFunction {
			f.functions = append(f.functions, coverage.Function{Name: name, First: lineOf(node.Pos()), Last: lineOf(node.End() - 1)})
		}
	}
	slices.SortFunc(statements, func(a, b ast.Stmt) int { return cmp.Compare(a.Pos(), b.Pos()) })
	copied := 0
	for _, statement := range statements {
		at := positions.Offset(statement.Pos())
		marked = fmt.Appendf(marked, "%scompatcheckMark(%d); ", text[copied:at], p.Count)
		copied = at
		f.lines = append(f.lines, lineOf(withoutLabels(statement).Pos()))
		p.Count++
	}
	p.files = append(p.files, f)
	return append(marked, text[copied:]...)
}

// statementsOf returns those of a node's own statements that a mark can go before.
func statementsOf(node ast.Node) (statements []ast.Stmt) {
	var list []ast.Stmt
	switch node := node.(type) {
	case *ast.BlockStmt:
		list = node.List
	case *ast.CaseClause:
		list = node.Body
	case *ast.CommClause:
		list = node.Body
	}
	for _, statement := range list {
		switch bare := withoutLabels(statement).(type) {
		case *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt:
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			statements = append(statements, statement) // break and continue need it to keep its label
		default:
			statements = append(statements, bare) // a goto must come to the mark
		}
	}
	return statements
}

func withoutLabels(statement ast.Stmt) ast.Stmt {
	if labelled, isLabelled := statement.(*ast.LabeledStmt); isLabelled {
		return withoutLabels(labelled.Stmt)
	}
	return statement
}

// functionName spells a method as Type.Method.
func functionName(node ast.Node) (name string, isFunction bool) {
	declared, isDeclared := node.(*ast.FuncDecl)
	if !isDeclared {
		_, isLiteral := node.(*ast.FuncLit)
		return "", isLiteral
	}
	if declared.Recv.NumFields() > 0 {
		for part := range ast.Preorder(declared.Recv.List[0].Type) {
			if receiver, isName := part.(*ast.Ident); isName {
				name = receiver.Name + "."
				break
			}
		}
	}
	return name + declared.Name.Name, declared.Body != nil
}

// Files returns those of which something ran. It is given a byte for each statement, which is 0 if that did not run.
func (p Package) Files(ran []byte) (files []coverage.File) {
	for _, f := range p.files {
		var lines []int
		for i, line := range f.lines {
			if ran[f.first+i] != 0 {
				lines = append(lines, line)
			}
		}
		if lines != nil {
			files = append(files, coverage.File{Path: f.path, Functions: slices.Clone(f.functions), Code: slices.Compact(slices.Clone(f.lines)), Ran: slices.Compact(lines)})
		}
	}
	return files
}
