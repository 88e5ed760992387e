package lua

import (
	"bytes"
	"math"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/schema"
)

type parser struct {
	cursor.Cursor
	locals  map[string]node
	globals *table

	// For detection: how many fields were sound, and whether any syntax was Lua's alone.
	fields                int
	isOnlyLua, hasComment bool
}

func newParser(data []byte, limits limit.Limits) *parser {
	return &parser{Cursor: cursor.Cursor{Data: data, Limits: limits, IsText: true}, locals: map[string]node{}, globals: &table{}}
}

// file returns what a file saves, and the wire of the way in which it does so.
func (p *parser) file() (saved node, wire format.Wire) {
	if p.peek() == '{' {
		saved, wire = p.expression(), bare
	} else {
		saved, wire = p.statements()
	}
	p.peek()
	if p.Left() > 0 {
		p.unexpected("the end of the file")
	}
	return saved, wire
}

// statements reads assignments up to any return. Serializers join shared tables with them.
func (p *parser) statements() (node, format.Wire) {
	inBlock := p.takeWord("do")
	for p.skip(';'); p.Left() > 0; p.skip(';') {
		if !p.takeWord("return") {
			p.assignment()
			continue
		}
		saved := p.expression()
		p.isOnlyLua = p.isOnlyLua || saved.table != nil
		if saved.isNil() {
			p.Failf("the file returns nil")
		}
		p.skip(';')
		if inBlock && !p.takeWord("end") {
			p.unexpected("'end'")
		}
		return saved, 0
	}
	if inBlock || len(p.locals) > 0 {
		p.unexpected("'return'")
	}
	return node{table: p.globals}, globals
}

func (p *parser) assignment() {
	if p.takeWord("local") {
		name := p.name()
		p.expect('=')
		p.locals[name] = p.expression()
		return
	}
	name := p.name()
	holder, key := node{table: p.globals}, textKey(name)
	local, isLocal := p.locals[name]
	if isLocal && p.take('=') {
		p.locals[name] = p.expression()
		return
	}
	if isLocal {
		holder, key = local, p.index()
	}
	for p.isAtIndex() {
		holder = p.member(holder, key)
		key = p.index()
	}
	p.member(holder, key)
	p.expect('=')
	value := p.expression()
	if p.Err == nil {
		holder.table.set(key, value)
	}
}

func (p *parser) isAtIndex() bool { return p.peek() == '.' || p.peek() == '[' }

// index reads ".name" or "[key]".
func (p *parser) index() string {
	if p.take('.') {
		return textKey(p.name())
	}
	p.expect('[')
	defer p.Leave()
	if !p.Enter() {
		return ""
	}
	key := p.expression()
	number, _ := key.scalar.Float()
	if !key.scalar.Exists() || math.IsNaN(number) {
		p.Failf("a key must be text, a number or a boolean")
	}
	p.expect(']')
	return keyOf(key.scalar)
}

func (p *parser) member(holder node, key string) node {
	if holder.table == nil {
		p.Failf("what is indexed here is not a table")
		return node{}
	}
	return holder.table.entries[key]
}

// expression reads a value. The only arithmetic is what spells infinity and NaN.
func (p *parser) expression() node {
	p.CountValue()
	left := p.operand()
	for p.take('/') {
		left = node{scalar: schema.Float(p.numberOf(left) / p.numberOf(p.operand()))}
	}
	return left
}

func (p *parser) numberOf(n node) float64 {
	number, isNumber := n.scalar.Float()
	if !isNumber {
		p.Failf("arithmetic on what is not a number")
	}
	return number
}

func (p *parser) operand() node {
	switch c := p.peek(); {
	case c == '"' || c == '\'':
		return node{scalar: schema.String(p.quoted())}
	case longLevel(p.Rest()) >= 0:
		return node{scalar: schema.String(p.longText())}
	case startsNumber(p.Rest()):
		return node{scalar: p.number()}
	case isLetter(c):
		return p.named()
	case c != '{' && c != '(' && c != '-':
		p.unexpected("a value")
		return node{}
	}
	defer p.Leave()
	switch {
	case !p.Enter():
		return node{}
	case p.take('-'):
		return node{scalar: schema.Float(-p.numberOf(p.operand()))}
	case p.take('('):
		defer p.expect(')')
		return p.expression()
	}
	return node{table: p.constructor()}
}

// The words inf and nan are how tostring spells those numbers.
var constants = map[string]schema.Value{
	"nil": {}, "true": schema.Bool(true), "false": schema.Bool(false),
	"inf": schema.Float(math.Inf(1)), "nan": schema.Float(math.NaN()),
	"math.huge": schema.Float(math.Inf(1)), "math.maxinteger": schema.Int(math.MaxInt64), "math.mininteger": schema.Int(math.MinInt64),
}

// named reads a constant, or a part of what the file has assigned.
func (p *parser) named() node {
	start := p.Offset
	name := p.word()
	if name == "math" && p.take('.') {
		name += "." + p.word()
	}
	if constant, isConstant := constants[name]; isConstant {
		p.isOnlyLua = p.isOnlyLua || name == "nil"
		return node{scalar: constant}
	}
	value, isKnown := p.locals[name]
	if !isKnown {
		value, isKnown = p.globals.entries[textKey(name)]
	}
	switch {
	case !isKnown && p.Left() == 0:
		p.unexpected("a value")
	case !isKnown:
		p.Offset = start
		p.Failf("%.40q is not data, and no code is run", name)
	}
	for p.isAtIndex() {
		value = p.member(value, p.index())
	}
	return value
}

func (p *parser) constructor() *table {
	t := &table{offset: p.Offset}
	p.expect('{')
	isInAssignment := bytes.HasSuffix(bytes.TrimRight(p.Data[:t.offset], " "), []byte("="))
	if isInAssignment && (bytes.HasPrefix(p.Rest(), []byte("\n")) || bytes.HasPrefix(p.Rest(), []byte("\r"))) {
		p.isOnlyLua = true
	}
	var items []node
	for p.Err == nil && p.peek() != '}' {
		if key, isKeyed := p.fieldKey(); isKeyed {
			p.isOnlyLua = p.isOnlyLua || (!isInAssignment && p.Err == nil)
			t.set(key, p.expression())
		} else {
			items = append(items, p.expression())
		}
		if !p.take(',') && !p.take(';') && p.peek() != '}' {
			p.unexpected("',' or '}'")
		}
		if p.Err == nil {
			p.fields++
			p.isOnlyLua = p.isOnlyLua || len(items) > 0
		}
	}
	p.expect('}')
	for i, item := range items { // Lua stores these last
		t.set(itemKey(i), item)
	}
	return t
}

// fieldKey reads "name =" or "[key] =", if one comes next.
func (p *parser) fieldKey() (key string, isKeyed bool) {
	if p.peek() == '[' && longLevel(p.Rest()) < 0 {
		key = p.index()
		p.expect('=')
		p.isOnlyLua = p.isOnlyLua || p.Err == nil
		return key, true
	}
	start := p.Offset
	name := p.word()
	if name != "" && p.take('=') {
		return textKey(name), true
	}
	if p.Err == nil {
		p.Offset = start
	}
	return "", false
}
