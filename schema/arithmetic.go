package schema

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
)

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
		near = f / g
		if j == 0 || i%j != 0 {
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
