package unreal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Type is a node of a property's type, such as Map(Name,Struct(Item)). Property types lack their ending "Property".
type Type struct {
	Name string
	Args []Type
}

// deepestType is far beyond the engine, whose containers cannot hold containers.
const deepestType = 32

func node(name string, args ...string) Type {
	t := Type{Name: name}
	for _, arg := range args {
		t.Args = append(t.Args, Type{Name: arg})
	}
	return t
}

// Arg returns an argument, or the zero Type.
func (t Type) Arg(i int) Type {
	if i < len(t.Args) {
		return t.Args[i]
	}
	return Type{}
}

// IsContainer reports whether t's arguments are the types of what it holds.
func (t Type) IsContainer() bool {
	return t.Name == "Array" || t.Name == "Set" || t.Name == "Map" || t.Name == "Optional"
}

// argIsProperty reports whether an argument is a property type, and not the name of a struct, enum or package.
func (t Type) argIsProperty(i int) bool { return t.IsContainer() || (t.Name == "Enum" && i == 1) }

func (t Type) clone() Type {
	t.Args = slices.Clone(t.Args)
	for i, arg := range t.Args {
		t.Args[i] = arg.clone()
	}
	return t
}

const punctuation = `(), "`

func (t Type) String() string {
	name := t.Name
	if quoted := strconv.Quote(name); name == "" || strings.ContainsAny(name, punctuation) || len(quoted) != len(name)+2 {
		name = quoted
	}
	if len(t.Args) == 0 {
		return name
	}
	return name + "(" + joinTypes(t.Args, ",") + ")"
}

func joinTypes(types []Type, separator string) string {
	words := make([]string, len(types))
	for i, t := range types {
		words[i] = t.String()
	}
	return strings.Join(words, separator)
}

// parseTypes reads one or more nodes that follow each other.
func parseTypes(text string) ([]Type, error) {
	types, rest, ok := parseNodes(text, 0)
	if !ok || rest != "" {
		return nil, fmt.Errorf("%q is not a property type, such as Int or Array(Struct(Vector))", text)
	}
	return types, nil
}

func parseNodes(text string, depth int) (nodes []Type, rest string, ok bool) {
	for rest = text; ; {
		rest = strings.TrimLeft(rest, ", ")
		if rest == "" || rest[0] == ')' {
			return nodes, rest, len(nodes) > 0
		}
		var t Type
		t.Name, rest, ok = parseName(rest)
		if !ok || depth > deepestType {
			return nil, "", false
		}
		if inside, hasArgs := strings.CutPrefix(rest, "("); hasArgs {
			t.Args, rest, ok = parseNodes(inside, depth+1)
			if !ok || rest == "" {
				return nil, "", false
			}
			rest = rest[1:]
		}
		nodes = append(nodes, t)
	}
}

func parseName(text string) (name, rest string, ok bool) {
	if text[0] == '"' {
		quoted, _ := strconv.QuotedPrefix(text)
		name, err := strconv.Unquote(quoted)
		return name, text[len(quoted):], err == nil
	}
	end := strings.IndexAny(text+" ", punctuation)
	return text[:end], text[end:], end > 0
}
