package agsproject

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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
