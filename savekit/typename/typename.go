// Package typename reads the .NET type names that Unity's serialisers put in saves.
//
//	qualified = type [ "," assembly { "," key "=" value } ]
//	type      = { namespace "." } name { "+" name } [ args ] { array }
//	name      = identifier [ "`" count ]
//	args      = "[" arg { "," arg } "]"
//	arg       = "[" qualified "]" | type
//	array     = "[" { "," } "]"
//
// Pointers, by-reference marks and backslash escapes are refused, since no save needs them.
package typename

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// The usual limits for [Parse].
const (
	MaxLength = 1024 // in UTF-16 units
	MaxParts  = 64   // each type that is named is a part, and so is each array
)

// A Name is a parsed type name.
type Name struct {
	// Path is the namespace and the nested classes, as in "System.Collections.Generic.Dictionary`2+Enumerator".
	Path string
	// Args are the generic arguments.
	Args []Name
	// Ranks has the number of dimensions of each array suffix, in the order written.
	Ranks []int
	// Assembly is without its version, culture and key, which differ from one runtime to the next.
	Assembly string
}

// String spells the name so that [Parse] gives it back.
func (n Name) String() string {
	text, args := n.Path, make([]string, len(n.Args))
	for i, arg := range n.Args {
		args[i] = arg.String()
		if arg.Assembly != "" {
			args[i] = "[" + args[i] + "]"
		}
	}
	if len(args) > 0 {
		text += "[" + strings.Join(args, ",") + "]"
	}
	for _, rank := range n.Ranks {
		text += "[" + strings.Repeat(",", rank-1) + "]"
	}
	if n.Assembly != "" {
		text += "," + n.Assembly
	}
	return text
}

// The errors for a name past a limit.
var (
	ErrTooLong      = errors.New("the type name is too long")
	ErrTooManyParts = errors.New("the type name has too many parts")
)

// Parse reads a type name, with or without its assembly. The limits are usually [MaxLength] and [MaxParts].
func Parse(text string, maxLength, maxParts int) (Name, error) {
	if len(text)/3 > maxLength || (len(text) > maxLength && len(utf16.Encode([]rune(text))) > maxLength) {
		return Name{}, ErrTooLong
	}
	if !utf8.ValidString(text) {
		return Name{}, errors.New("the type name is not UTF-8")
	}
	p := parser{text: text, partsLeft: maxParts}
	name := p.qualified()
	if p.at < len(text) {
		p.expected("the end")
	}
	if p.err != nil {
		return Name{}, p.err
	}
	return name, nil
}

// A parser takes nothing more once it has an error, so that each rule can carry on without checking.
type parser struct {
	text          string
	at, partsLeft int
	err           error
}

func (p *parser) qualified() Name {
	name := p.typ()
	if !p.take(",") {
		return name
	}
	name.Assembly = p.phrase("an assembly")
	for p.take(",") {
		p.phrase("a key")
		p.need("=")
		p.phrase("a value")
	}
	return name
}

func (p *parser) typ() Name {
	p.countPart()
	p.skipSpaces()
	path, arity := p.path()
	name := Name{Path: path}
	if rest := p.text[p.at:]; !strings.HasPrefix(rest, "[]") && !strings.HasPrefix(rest, "[,") && p.take("[") {
		name.Args = p.args()
	}
	if len(name.Args) != arity && p.err == nil {
		p.err = fmt.Errorf("%s takes %d type arguments, and has %d", path, arity, len(name.Args))
	}
	for p.take("[") {
		name.Ranks = append(name.Ranks, p.rank())
	}
	return name
}

// path also returns how many arguments the classes on it take between them.
func (p *parser) path() (path string, arity int) {
	start := p.at
	p.identifier()
	for p.take(".") {
		p.identifier()
	}
	arity = p.arity()
	for p.take("+") {
		p.identifier()
		arity += p.arity()
	}
	return p.text[start:p.at], arity
}

func (p *parser) identifier() {
	// Classes that the compiler makes have angle brackets and dollars in their names.
	if p.takeWhile(func(r rune) bool {
		return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune("_<>$", r)
	}) == "" {
		p.expected("a name")
	}
}

func (p *parser) arity() int {
	if !p.take("`") {
		return 0
	}
	count, err := strconv.ParseUint(p.takeWhile(unicode.IsDigit), 10, 8)
	if err != nil || count == 0 {
		p.expected("a number of type arguments")
	}
	return int(count)
}

func (p *parser) args() []Name {
	args := []Name{p.arg()}
	for p.take(",") {
		args = append(args, p.arg())
	}
	p.need("]")
	return args
}

func (p *parser) arg() Name {
	p.skipSpaces()
	if !p.take("[") {
		return p.typ()
	}
	name := p.qualified()
	p.need("]")
	return name
}

func (p *parser) rank() int {
	p.countPart()
	rank := 1
	for p.take(",") {
		rank++
	}
	p.need("]")
	return rank
}

// phrase reads a part of an assembly's name, which may have spaces and dashes in it.
func (p *parser) phrase(what string) string {
	phrase := strings.Trim(p.takeWhile(func(r rune) bool { return unicode.IsPrint(r) && !strings.ContainsRune(`,=[]\/"'`, r) }), " ")
	if phrase == "" {
		p.expected(what)
	}
	return phrase
}

func (p *parser) countPart() {
	p.partsLeft--
	if p.partsLeft < 0 && p.err == nil {
		p.err = ErrTooManyParts
	}
}

func (p *parser) skipSpaces() { p.takeWhile(func(r rune) bool { return r == ' ' }) }

func (p *parser) takeWhile(wanted func(rune) bool) string {
	rest := p.text[p.at:]
	taken := rest[:len(rest)-len(strings.TrimLeftFunc(rest, wanted))]
	p.take(taken)
	return taken
}

func (p *parser) take(token string) bool {
	if p.err != nil || !strings.HasPrefix(p.text[p.at:], token) {
		return false
	}
	p.at += len(token)
	return true
}

func (p *parser) need(token string) {
	if !p.take(token) {
		p.expected(strconv.Quote(token))
	}
}

func (p *parser) expected(what string) {
	if p.err == nil {
		p.err = fmt.Errorf("the type name should have %s at byte %d", what, p.at)
	}
}
