package schema

import (
	"crypto/md5"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	exprparser "github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// A formula is a compiled expression.
type formula struct {
	program *vm.Program
	// reads holds each chain of names that it reads, such as [old player hp].
	reads [][]string
}

// The variables that each sort of formula may use.
var (
	stepVariables       = []string{"old", "root", "key"}
	mergeVariables      = []string{"a", "b"}
	dependencyVariables = []string{"self", "root", "value", "all", "highest"}
	holdsVariables      = append(slices.Clone(dependencyVariables), "loaded")
)

type formulaScope struct {
	Old     any                `expr:"old"`
	Root    any                `expr:"root"`
	Key     any                `expr:"key"`
	Self    any                `expr:"self"`
	Value   any                `expr:"value"`
	Loaded  any                `expr:"loaded"`
	A       any                `expr:"a"`
	B       any                `expr:"b"`
	All     func(string) []any `expr:"valuesAt"`
	Highest func(string) any   `expr:"highest"`
	Charge  func(any, int) any `expr:"chargeMade"`
}

// formulas holds each source that has been compiled, as schemas keep only the text.
var formulas sync.Map

func compileFormula(source string, variables []string) (*formula, error) {
	cacheKey := source + "\x00" + strings.Join(variables, ",")
	if compiled, ok := formulas.Load(cacheKey); ok {
		return compiled.(*formula), nil
	}
	source = pathCall.ReplaceAllString(source, "${1}valuesAt($2")
	tree, err := exprparser.Parse(source)
	if err != nil {
		return nil, withoutSnippet(err)
	}
	finder := &readFinder{chains: map[ast.Node][]string{}, locals: map[string]bool{}}
	ast.Walk(&tree.Node, finder)
	reads := slices.DeleteFunc(slices.SortedFunc(maps.Values(finder.chains), slices.Compare), func(chain []string) bool { return finder.locals[chain[0]] })
	for _, chain := range reads {
		if !slices.Contains(variables, chain[0]) {
			return nil, fmt.Errorf("%s means nothing here; there are %s", chain[0], strings.Join(variables, ", "))
		}
	}
	program, err := expr.Compile(source, append(textFunctions, expr.Env(formulaScope{}), expr.Function(exactFunction, exactArithmetic),
		expr.Patch(arithmeticPatcher{}), expr.Patch(budgetPatcher{}))...)
	if err != nil {
		return nil, withoutSnippet(err)
	}
	compiled := &formula{program, reads}
	formulas.Store(cacheKey, compiled)
	return compiled, nil
}

// pathCall finds all("/a/*"), which would be taken for the language's own all(list, predicate).
var pathCall = regexp.MustCompile(`(^|[^\w.])all\((\s*["'])`)

var textFunctions = slices.Clip([]expr.Option{
	expr.Function("json", func(arguments ...any) (any, error) {
		v, err := fromNative(arguments[0])
		return v.String(), err
	}, new(func(any) string)),
	digest("crc32", func(data []byte) any { return int(crc32.ChecksumIEEE(data)) }),
	digest("sha256", func(data []byte) any { return fmt.Sprintf("%x", sha256.Sum256(data)) }),
	digest("md5", func(data []byte) any { return fmt.Sprintf("%x", md5.Sum(data)) }),
})

func digest(name string, of func([]byte) any) expr.Option {
	return expr.Function(name, func(arguments ...any) (any, error) {
		text, ok := arguments[0].(string)
		if !ok {
			return nil, fmt.Errorf("%s needs text; use string() or json()", name)
		}
		return of([]byte(text)), nil
	}, new(func(any) any))
}

func withoutSnippet(err error) error {
	if errors.Is(err, errOverflow) {
		return errOverflow
	}
	if located, ok := errors.AsType[*file.Error](err); ok {
		return errors.New(located.Message)
	}
	return err
}

// A readFinder keeps the longest chain of member names after each variable.
type readFinder struct {
	chains map[ast.Node][]string
	locals map[string]bool
}

func (r *readFinder) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if slices.Contains([]string{"old", "root", "key", "self", "value", "loaded", "a", "b", "highest"}, n.Value) {
			r.chains[n] = []string{n.Value}
		} else if n.Value == "valuesAt" {
			r.chains[n] = []string{"all"}
		}
	case *ast.VariableDeclaratorNode:
		r.locals[n.Name] = true
	case *ast.MemberNode:
		if name, ok := n.Property.(*ast.StringNode); ok && r.chains[n.Node] != nil {
			r.chains[n] = slices.Concat(r.chains[n.Node], []string{name.Value})
			delete(r.chains, n.Node)
		}
	}
}

// input returns as much of a variable's value as the formula reads.
func (f *formula) input(variable string, of located) any {
	var chains [][]string
	for _, chain := range f.reads {
		if chain[0] == variable {
			chains = append(chains, chain[1:])
		}
	}
	return of.typ.nativeParts(of.value, chains)
}

// cached returns what a map holds under a key, which is worked out only the first time.
func cached[K comparable, V any](known map[K]V, key K, work func() V) V {
	if _, isKnown := known[key]; !isKnown {
		known[key] = work()
	}
	return known[key]
}

func (t *Type) nativeParts(v Value, chains [][]string) any {
	if len(chains) == 0 {
		return nil
	}
	byField := map[*Field][][]string{}
	for _, chain := range chains {
		if len(chain) == 0 || t.Field(chain[0]) == nil || v.Kind() != ObjectValue {
			return t.native(v)
		}
		byField[t.Field(chain[0])] = append(byField[t.Field(chain[0])], chain[1:])
	}
	members := make(map[string]any, len(byField))
	for f, inner := range byField {
		members[f.Name] = f.Type.nativeParts(firstThatExists(v.Get(f.Name), f.Absent), inner)
	}
	return members
}

// errUnpredictable means that a formula's input is not known, so neither is its result.
var errUnpredictable = errors.New("an input is unknown")

func (f *formula) evaluate(scope formulaScope) (Value, error) {
	if slices.ContainsFunc([]any{scope.Old, scope.Key, scope.Self, scope.Value, scope.A, scope.B, scope.Root}, isUnpredictable) {
		return Value{}, errUnpredictable
	}
	scope.Charge = new(budget(mostMade)).charge
	result, err := expr.Run(f.program, scope)
	if err != nil {
		return Value{}, withoutSnippet(err)
	}
	return fromNative(result)
}

// isUnpredictable looks into structs and maps, but not lists, where any use of an unknown item fails by itself.
func isUnpredictable(input any) bool {
	const mostMembers = 64
	if members, ok := input.(map[string]any); ok && len(members) <= mostMembers {
		for _, member := range members {
			if isUnpredictable(member) {
				return true
			}
		}
	}
	_, is := input.(unpredictable)
	return is
}

// resultFor reads a formula's result as a value of t.
func (t *Type) resultFor(result Value, err error) (Value, error) {
	if err != nil {
		return unknown(), err
	}
	result = t.complete(t.coerce(t.cut(result)))
	if err := t.validate(result); err != nil {
		return unknown(), err
	}
	return result, nil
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
		if len(a)+len(b) > longestText {
			return nil, errLongText
		}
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
