package agsproject

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A unit is a script being compiled after its headers, as far as it takes to lay out its variables.
type unit struct {
	project    *Project
	macros     map[string][]string
	expansions int
	constants  map[string]int
	structs    map[string]Script
	layout     Script
	err        error

	hasValidator, clearsCancel bool
}

func newUnit(p *Project) *unit {
	return &unit{project: p, macros: map[string][]string{}, constants: map[string]int{}, structs: map[string]Script{}}
}

func (u *unit) clone() *unit {
	c := *u
	c.macros, c.constants, c.structs = maps.Clone(u.macros), maps.Clone(u.constants), maps.Clone(u.structs)
	c.layout.Variables = slices.Clone(u.layout.Variables)
	return &c
}

func (u *unit) script() Script {
	if u.err != nil {
		return Script{Unknown: u.err.Error()}
	}
	return u.layout
}

// validates reports whether the script has the callback, and sets Cancel, which on a mismatch starts as true.
func (u *unit) validates() bool { return u.hasValidator && u.clearsCancel }

func (u *unit) compile(name string, files *folder) {
	source, err := files.read(name)
	if err != nil && isHeader(name) {
		u.layout.Lacks = append(slices.Clip(u.layout.Lacks), name)
		return
	}
	u.err = cmp.Or(err, u.err)
	u.compileText(name, source)
}

func (u *unit) compileText(name, source string) {
	tokens, err := u.preprocess(source)
	u.findValidator(tokens)
	for len(tokens) > 0 && err == nil {
		var statement, body []string
		statement, body, tokens = nextStatement(tokens)
		err = u.declare(statement, body)
	}
	if err != nil && u.err == nil {
		u.err = fmt.Errorf("%s: %w", name, err)
	}
}

func (u *unit) findValidator(tokens []string) {
	for i := 0; i+2 < len(tokens); i++ {
		token := tokens[i]
		u.hasValidator = u.hasValidator || (token == "validate_restored_save" && tokens[i+1] == "(")
		if u.hasValidator && strings.HasSuffix(token, ".Cancel") && tokens[i+1] == "=" {
			u.clearsCancel = u.clearsCancel || (tokens[i+2] != "true" && tokens[i+2] != "1")
		}
	}
}

// nextStatement splits off the tokens up to a semicolon, or up to a pair of braces and what is between them.
func nextStatement(tokens []string) (statement, body, rest []string) {
	end := slices.IndexFunc(tokens, func(t string) bool { return t == ";" || t == "{" })
	if end < 0 {
		return tokens, nil, nil
	}
	if tokens[end] == ";" {
		return tokens[:end], nil, tokens[end+1:]
	}
	depth := 0
	for i := end; i < len(tokens); i++ {
		switch tokens[i] {
		case "{":
			depth++
		case "}":
			depth--
		}
		if depth == 0 {
			return tokens[:end], tokens[end+1 : i], tokens[i+1:]
		}
	}
	return tokens[:end], tokens[end+1:], nil
}

// A Variable is a script's global, or a member of a struct.
type Variable struct {
	Name string
	// Type ends in * for a pointer, and in [] for a dynamic array.
	Type   string
	Offset int
	// Count is the length of a fixed array, or 1. Stride is the size of each.
	Count, Stride int
	Members       []Variable // of a struct
}

// End returns the offset after the variable.
func (v Variable) End() int { return v.Offset + v.Count*v.Stride }

// wordSize is that of every type with no entry in sizes: numbers, enums, pointers and dynamic arrays.
const wordSize = 4

var (
	sizes     = map[string]int{"char": 1, "short": 2, "string": wordSize + 200}
	modifiers = []string{"readonly", "protected", "writeprotected", "const", "builtin", "autoptr", "internalstring", "managed"}
	// noStorage marks what is not a variable of this script.
	noStorage = []string{"import", "_tryimport", "export", "attribute", "static"}
)

func withoutModifiers(statement []string) []string {
	for len(statement) > 0 && slices.Contains(modifiers, statement[0]) {
		statement = statement[1:]
	}
	return statement
}

func (u *unit) declare(statement, body []string) error {
	switch bare := withoutModifiers(statement); {
	case len(bare) > 1 && bare[0] == "enum":
		u.declareEnum(body)
	case len(bare) > 1 && bare[0] == "struct":
		if !slices.Contains(statement, "managed") { // which is only ever pointed at
			return u.declareStruct(bare[1:], body)
		}
	default:
		return u.declareVariables(&u.layout, statement)
	}
	return nil
}

// declareEnum notes the members, which may be an array's length. They count from 1.
func (u *unit) declareEnum(body []string) {
	value, known := 0, true
	for _, member := range splitAtCommas(body) {
		value++
		if len(member) > 2 {
			value, known = u.number(member[2:])
		}
		if known && len(member) > 0 {
			u.constants[member[0]] = value
		}
	}
}

func (u *unit) declareStruct(head, body []string) error {
	var layout Script
	if len(head) > 2 && head[1] == "extends" {
		layout = u.structs[head[2]]
		layout.Variables = slices.Clone(layout.Variables)
	}
	for len(body) > 0 {
		var member []string
		member, _, body = nextStatement(body)
		if err := u.declareVariables(&layout, member); err != nil {
			return err
		}
	}
	layout.Size += -layout.Size & (wordSize - 1)
	u.structs[head[0]] = layout
	return nil
}

// declareVariables adds those of one statement. The compiler leaves no gaps between them.
func (u *unit) declareVariables(to *Script, statement []string) error {
	statement = withoutModifiers(statement)
	if !declaresStorage(statement) {
		return nil
	}
	typeName, rest := statement[0], statement[1:]
	if rest[0] == "*" {
		typeName += "*"
	}
	for _, declarator := range splitAtCommas(rest) {
		v, err := u.variable(typeName, declarator)
		if err != nil {
			return err
		}
		v.Offset = to.Size
		if v.End() > math.MaxInt32 {
			return fmt.Errorf("%s is larger than a save can hold", v.Name)
		}
		to.Variables, to.Size = append(to.Variables, v), v.End()
	}
	return nil
}

func declaresStorage(statement []string) bool {
	if len(statement) < 2 || slices.Contains(noStorage, statement[0]) {
		return false
	}
	// A function has its bracket before any initial value or length.
	first := slices.IndexFunc(statement, func(t string) bool { return t == "=" || t == "(" })
	return first < 0 || statement[first] == "=" || statement[max(first-1, 0)] == "["
}

func (u *unit) variable(typeName string, declarator []string) (Variable, error) {
	declarator = slices.DeleteFunc(slices.Clone(declarator), func(t string) bool { return t == "*" })
	if len(declarator) == 0 || (len(declarator) > 1 && declarator[1] != "[" && declarator[1] != "=") {
		return Variable{}, fmt.Errorf("%q is not understood as a declaration", typeName+" "+strings.Join(declarator[:min(len(declarator), 4)], " "))
	}
	v := Variable{Name: declarator[0], Type: typeName, Count: 1, Stride: cmp.Or(sizes[typeName], wordSize)}
	if layout, ok := u.structs[typeName]; ok {
		v.Stride, v.Members = layout.Size, layout.Variables
	}
	switch end := slices.Index(declarator, "]"); {
	case end < 2 || declarator[1] != "[":
	case end == 2:
		v.Type, v.Stride, v.Members = typeName+"[]", wordSize, nil
	default:
		var known bool
		v.Count, known = u.number(declarator[2:end])
		if !known || v.Count < 0 {
			return v, fmt.Errorf("the length of %s, %s, is not defined in the scripts", v.Name, strings.Join(declarator[2:end], " "))
		}
	}
	return v, nil
}

// number reads a literal or an enum's member. The compiler works out no expressions here.
func (u *unit) number(tokens []string) (int, bool) {
	text := strings.Trim(strings.Join(tokens, ""), "()")
	if value, ok := u.constants[text]; ok {
		return value, true
	}
	value, err := strconv.ParseInt(text, 10, 32)
	return int(value), err == nil
}

func splitAtCommas(tokens []string) [][]string {
	var parts [][]string
	for {
		comma := slices.Index(tokens, ",")
		if comma < 0 {
			return append(parts, tokens)
		}
		parts, tokens = append(parts, tokens[:comma]), tokens[comma+1:]
	}
}
