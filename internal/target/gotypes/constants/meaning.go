package constants

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// uses holds the names that the source uses as a case or a key, and those that it uses as a bound.
type uses struct{ asMember, asBound map[string]bool }

func (u uses) add(file *ast.File) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.CaseClause:
			for _, e := range node.List {
				u.asMember[nameIn(e)] = true
			}
		case *ast.KeyValueExpr:
			u.asMember[nameIn(node.Key)] = true
		case *ast.ArrayType:
			u.asBound[nameIn(node.Len)] = true
		case *ast.RangeStmt:
			u.asBound[nameIn(node.X)] = true
		case *ast.ForStmt: // elsewhere, "level < Hard" names a member
			if condition, is := node.Cond.(*ast.BinaryExpr); is && condition.Op == token.LSS {
				u.asBound[nameIn(condition.Y)] = true
			}
		case *ast.BinaryExpr:
			if node.Op == token.REM {
				u.asBound[nameIn(node.Y)] = true
			}
		}
	}
}

// nameIn returns the name that an expression is, or converts, or "".
func nameIn(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.CallExpr:
		if len(e.Args) == 1 {
			return nameIn(e.Args[0])
		}
	}
	return ""
}

func (d declared) has(match func(ast.Node) bool) bool {
	for node := range ast.Preorder(d.expression) {
		if match(node) {
			return true
		}
	}
	return false
}

func (d declared) counts() bool {
	return d.has(func(node ast.Node) bool {
		name, isName := node.(*ast.Ident)
		return isName && name.Name == "iota"
	})
}

func (d declared) shifts() bool {
	return d.has(func(node ast.Node) bool {
		operation, isOperation := node.(*ast.BinaryExpr)
		return isOperation && operation.Op == token.SHL
	})
}

// isAlias reports whether a constant is made of others of its type, as a default, a mask or a larger unit is.
func (d declared) isAlias() bool {
	return !d.counts() && d.has(func(node ast.Node) bool {
		name, _ := node.(*ast.Ident)
		other, isConstant := d.info.Uses[name].(*types.Const)
		return isConstant && types.Identical(other.Type(), d.Type())
	})
}

// Only its name tells some limits from a member, and to take one for a member would fail the gate at each change of balance.
var (
	countName = regexp.MustCompile(`^_*(?i:n|num|count|total)([A-Z][a-z]|_)|^_*(?i:max)[A-Z_]\w*[sS]$|(^|_)(?i:count|max|last|end|total|len|sentinel)$|[a-z](Count|Max|Last|End|Total|Len|Sentinel)$`)
	limitName = regexp.MustCompile(`^_*(?i:min|max|default|initial|start|starting|base)([A-Z_]|$)|(Min|Max|Limit|Cap|Default)$`)
)

// isMaxOfType tells MaxStat from MaxHealth.
func isMaxOfType(d declared) bool {
	named, _ := types.Unalias(d.Type()).(*types.Named)
	return strings.EqualFold(strings.ReplaceAll(d.Name(), "_", ""), "max"+named.Obj().Name())
}

// isLimit reports whether a constant marks the end of the members before it, or bounds a quantity.
func (u uses) isLimit(d declared) bool {
	switch name := d.Name(); {
	case u.asMember[name] && d.counts():
		return false
	case d.counts():
		return d.isLast && (u.asBound[name] || countName.MatchString(name) || isMaxOfType(d))
	default:
		return limitName.MatchString(name)
	}
}

func (u uses) classify(all []declared, home *types.Package) (set Set) {
	var members []declared
	for _, d := range all {
		value := valueOf(d.Val())
		if !value.Exists() || u.isLimit(d) {
			continue
		}
		name := d.Name()
		if d.Pkg() != home {
			name = d.Pkg().Name() + "." + name
		}
		if !slices.ContainsFunc(set.Constants, func(c schema.Constant) bool { return c.Name == name }) {
			members, set.Constants = append(members, d), append(set.Constants, schema.Constant{Name: name, Value: value})
		}
	}
	if members != nil {
		set.Meaning = u.meaningOf(members, set.Constants)
	}
	return set
}

func (u uses) meaningOf(members []declared, constants []schema.Constant) schema.Meaning {
	var numbers []int64
	cases, areBits := 0, true
	for i, c := range constants {
		n, _ := c.Value.Int()
		bit, isPositive := c.Value.Uint()
		numbers, areBits = append(numbers, n), areBits && isPositive && bits.OnesCount64(bit) <= 1
		if u.asMember[members[i].Name()] {
			cases++
		}
	}
	slices.Sort(numbers)
	neighbours := 0
	for i := 1; i < len(numbers); i++ {
		if numbers[i] == numbers[i-1]+1 {
			neighbours++
		}
	}
	isText := constants[0].Value.Kind() == schema.StringValue
	switch shifts := slices.ContainsFunc(members, declared.shifts); {
	case isText && len(members) > 1:
		return schema.Members
	case isText:
		return schema.Amounts
	case areBits && isRunOfBits(numbers) && (shifts || numbers[len(numbers)-1] >= 4):
		return schema.Flags
	case shifts:
		return schema.Amounts // such as kilobytes and megabytes
	case slices.ContainsFunc(members, declared.counts), cases > 1, neighbours > 0 && 2*neighbours >= len(numbers)-1:
		return schema.Members
	}
	return schema.Amounts
}

// isRunOfBits reports whether one of some sorted powers of two is twice the one before.
func isRunOfBits(numbers []int64) bool {
	for i := 1; i < len(numbers); i++ {
		if numbers[i] > 0 && numbers[i] == 2*numbers[i-1] {
			return true
		}
	}
	return false
}

// valueOf returns the zero Value for a constant that could not be worked out.
func valueOf(v constant.Value) schema.Value {
	switch v.Kind() {
	case constant.String:
		return schema.String(constant.StringVal(v))
	case constant.Int:
		number, _ := schema.Number(v.ExactString())
		return number
	default:
		return schema.Value{}
	}
}
