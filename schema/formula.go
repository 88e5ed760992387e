package schema

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	exprparser "github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// A formula is a compiled "from" expression.
type formula struct {
	program *vm.Program
	// reads holds each chain of names that it reads, such as [old player hp].
	reads [][]string
}

func compileFormula(source string) (*formula, error) {
	tree, err := exprparser.Parse(source)
	if err != nil {
		return nil, withoutSnippet(err)
	}
	finder := &readFinder{chains: map[ast.Node][]string{}}
	ast.Walk(&tree.Node, finder)
	program, err := expr.Compile(source,
		expr.Env(formulaScope{}), expr.Function(exactFunction, exactArithmetic), expr.Patch(arithmeticPatcher{}))
	if err != nil {
		return nil, withoutSnippet(err)
	}
	return &formula{program, slices.SortedFunc(maps.Values(finder.chains), slices.Compare)}, nil
}

func withoutSnippet(err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return errors.New(located.Message)
	}
	return err
}

type formulaScope struct {
	Old  any `expr:"old"`
	Root any `expr:"root"`
}

// A readFinder keeps the longest chain of member names after each "old" and "root".
type readFinder struct{ chains map[ast.Node][]string }

func (r *readFinder) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if n.Value == "old" || n.Value == "root" {
			r.chains[n] = []string{n.Value}
		}
	case *ast.MemberNode:
		if name, ok := n.Property.(*ast.StringNode); ok && r.chains[n.Node] != nil {
			r.chains[n] = slices.Concat(r.chains[n.Node], []string{name.Value})
			delete(r.chains, n.Node)
		}
	}
}

func (f *formula) evaluate(scope formulaScope) (Value, error) {
	result, err := expr.Run(f.program, scope)
	if err != nil {
		return Value{}, withoutSnippet(err)
	}
	return fromNative(result)
}

// The expression language wraps integers in silence, which would give a wrong
// expected value. So its arithmetic goes through exactArithmetic.
const exactFunction = "exactArithmetic"

type arithmeticPatcher struct{}

func (arithmeticPatcher) Visit(node *ast.Node) {
	if n, ok := (*node).(*ast.BinaryNode); ok && slices.Contains([]string{"+", "-", "*", "/"}, n.Operator) {
		ast.Patch(node, &ast.CallNode{
			Callee:    &ast.IdentifierNode{Value: exactFunction},
			Arguments: []ast.Node{&ast.StringNode{Value: n.Operator}, n.Left, n.Right},
		})
	}
}

var errOverflow = errors.New("the result does not fit 64 bits")

func exactArithmetic(arguments ...any) (any, error) {
	operator, left, right := arguments[0], arguments[1], arguments[2]
	a, aIsText := left.(string)
	if b, bIsText := right.(string); aIsText && bIsText && operator == "+" {
		return a + b, nil
	}
	x, _ := fromNative(left)
	y, _ := fromNative(right)
	if !x.isNumber() || !y.isNumber() {
		return nil, fmt.Errorf("cannot work out %s %s %s", x.Brief(), operator, y.Brief())
	}
	i, iFits := x.Int()
	j, jFits := y.Int()
	f, _ := x.Float()
	g, _ := y.Float()
	var whole int64
	var near float64
	switch operator {
	case "+":
		whole, near = i+j, f+g
	case "-":
		whole, near = i-j, f-g
	case "*":
		whole, near = i*j, f*g
	default:
		if near = f / g; j == 0 || i%j != 0 {
			return near, nil
		}
		whole = i / j
	}
	if !iFits || !jFits {
		return near, nil
	}
	if math.Abs(near-float64(whole)) > 1<<62 {
		return nil, errOverflow
	}
	return int(whole), nil
}
