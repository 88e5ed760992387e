package schema

import (
	"errors"
	"reflect"

	"github.com/expr-lang/expr/ast"
)

// The expression language bounds its ranges and loops. It does not count a part once for each place that shares it,
// nor what several functions make. So each text, list and map that a formula makes is charged as if it were written out.
const (
	mostMade    = 256 << 20 // bytes
	longestText = 16 << 20  // that + makes

	chargeFunction = "chargeMade"
)

var (
	errMadeTooMuch = errors.New("it makes more than 256 MB of texts, lists and maps")
	errLongText    = errors.New("it makes a text of more than 16 MB")
)

// A budget is the bytes that one run of a formula may still make.
type budget int

// charge returns what it is given, which is to take so many times its size. The language's machine turns its panic into an error.
func (b *budget) charge(made any, times int) any {
	b.take(reflect.ValueOf(made), times, 0)
	return made
}

func (b *budget) take(v reflect.Value, times, depth int) {
	const bytesEach, indent = 16, 2
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	size := bytesEach + indent*depth
	if v.Kind() == reflect.String {
		size += v.Len()
	}
	*b -= budget(size * times)
	if *b < 0 {
		panic(errMadeTooMuch)
	}
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			b.take(v.Index(i), times, depth+1)
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			b.take(key, times, depth+1)
			b.take(value, times, depth+1)
		}
	}
}

type budgetPatcher struct{}

func (budgetPatcher) Visit(node *ast.Node) {
	const timesJSON = 32 // what {} takes once it is read, for each of its characters
	switch n := (*node).(type) {
	case *ast.BuiltinNode:
		if n.Name == "fromJSON" && len(n.Arguments) == 1 {
			n.Arguments[0] = charged(n.Arguments[0], timesJSON)
		}
	case *ast.CallNode, *ast.ArrayNode, *ast.MapNode:
	default:
		return
	}
	switch (*node).Type().Kind() {
	case reflect.Interface, reflect.String, reflect.Slice, reflect.Map:
		*node = charged(*node, 1)
	}
}

func charged(node ast.Node, times int) ast.Node {
	call := &ast.CallNode{Callee: &ast.IdentifierNode{Value: chargeFunction}, Arguments: []ast.Node{node, &ast.IntegerNode{Value: times}}}
	call.SetLocation(node.Location())
	return call
}
