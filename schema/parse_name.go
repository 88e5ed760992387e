package schema

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

var (
	scalarNames = []string{
		"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
		"float32", "float64", "string", "bytes", "time", "any",
	}
	genericNames = []string{"list", "set", "map", "optional", "ref"}
	builtInNames = slices.Concat(scalarNames, genericNames)
)

// spelledType reads a type such as map<string,list<Chest>>.
func (p *parser) spelledType(n *yamlfile.Node, text string) *Type {
	name, rest, generic := strings.Cut(text, "<")
	name = strings.TrimSpace(name)
	t := &Type{Kind: Kind(name), Pos: positionOf(n)}
	switch {
	case slices.Contains(genericNames, name):
		if p.fillArguments(n, t, strings.TrimSpace(rest)) {
			return t
		}
	case p.named[name] == nil && !slices.Contains(scalarNames, name):
		p.failAt(n, "unknown type %q%s", name, suggest.Hint(name, p.typeNames()))
	case generic:
		p.failAt(n, "type %s takes no arguments", name)
	case p.named[name] != nil:
		return p.named[name].typ
	default:
		return t
	}
	return &Type{Kind: KindAny}
}

func (p *parser) fillArguments(n *yamlfile.Node, t *Type, rest string) bool {
	inner, closed := strings.CutSuffix(rest, ">")
	arguments := splitArguments(inner)
	switch {
	case t.Kind == KindMap && closed && len(arguments) == 2:
		t.Key, t.Elem = p.spelledType(n, arguments[0]), p.spelledType(n, arguments[1])
	case t.Kind == KindMap:
		p.failAt(n, "a map needs a key type and a value type, as in map<string,int32>")
		return false
	case closed && len(arguments) == 1:
		t.Elem = p.spelledType(n, arguments[0])
	default:
		p.failAt(n, "%s needs one type in angle brackets, as in %s<Chest>", t.Kind, t.Kind)
		return false
	}
	p.shapeChecks = append(p.shapeChecks, func() { p.checkArguments(n, t) })
	return true
}

func (p *parser) checkArguments(n *yamlfile.Node, t *Type) {
	switch {
	case t.Kind == KindRef && t.Elem.IDField() == nil:
		p.failAt(n, "ref<%s> has nothing to hold: mark one field of %s with id: true", t.Elem, t.Elem)
	case t.Kind == KindMap && !canBeKey(t.Key):
		p.failAt(n, "%s cannot be a map's key: use text, a number, an enum or a ref", t.Key)
	case t.Kind == KindOptional && t.Elem.Kind == KindOptional:
		p.failAt(n, "an optional of an optional cannot be told from null; keep one")
	}
}

func canBeKey(t *Type) bool {
	return t.Kind.isNumber() || slices.Contains([]Kind{KindString, KindBool, KindBytes, KindTime, KindEnum, KindRef}, t.Kind)
}

func splitArguments(text string) []string {
	var arguments []string
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '<':
			depth++
		case c == '>':
			depth--
		case c == ',' && depth == 0:
			arguments, start = append(arguments, text[start:i]), i+1
		}
	}
	return append(arguments, text[start:])
}
