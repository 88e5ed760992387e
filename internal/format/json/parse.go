package json

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/internal/format/known"
	"github.com/compatcheck/compatcheck/schema"
)

// Parse reads one JSON value from UTF-8, or from UTF-16 with a byte-order
// mark. An error gives the line, the column, the cause and the offset.
func Parse(data []byte) (schema.Value, error) { return ParseWithin(data, limit.Limits{}) }

// ParseWithin is [Parse] with other limits than the default ones.
func ParseWithin(data []byte, limits limit.Limits) (schema.Value, error) {
	return ParsePart(bytes.Clone(data), limits, new(0))
}

// ParsePart is [ParseWithin] for a part of a file, and adds to the count of that file's values. The value points into data.
func ParsePart(data []byte, limits limit.Limits, values *int) (schema.Value, error) {
	p := parser{limits: limits, values: *values}
	v, err := p.read(data)
	*values = p.values
	return v, err
}

// parse takes the liberties that are allowed, as styles of package unity. It also reports whether any key is like those that Unity's serializers add.
func parse(data []byte, allowed uint16, limits limit.Limits) (v schema.Value, hasMarks bool, err error) {
	p := parser{allowed: allowed, limits: limits}
	v, err = p.read(data)
	return v, p.hasMarks, err
}

func (p *parser) read(data []byte) (v schema.Value, err error) {
	text := data
	if mayHaveMark := len(data) > 0 && data[0] >= utf8.RuneSelf; mayHaveMark {
		if text, err = textfile.UTF8(data); err != nil {
			return v, err
		}
	}
	p.file, p.text = data, unsafe.String(unsafe.SliceData(text), len(text)) // a save's bytes never change
	p.limits, p.piles = p.limits.Filled(), sparePiles.Get().(*piles)
	defer p.release()
	if v, err = p.document(); err != nil {
		if guess := known.What(data); guess != "" {
			err = limit.Errorf(0, "the file is not JSON: %s", guess)
		}
		return schema.Value{}, err
	}
	return v.WithStyle(v.Style() | p.met), nil
}

type parser struct {
	file   []byte
	text   string
	pos    int
	limits limit.Limits
	*piles
	ahead  measures
	values int // so far

	allowed, met    uint16 // liberties
	inKey, hasMarks bool
}

// isRelaxed reports whether comments and unquoted keys are allowed.
func (p *parser) isRelaxed() bool { return p.allowed&unity.NotStrict != 0 }

func (p *parser) document() (schema.Value, error) {
	p.peek()
	if p.atEnd() {
		return schema.Value{}, errors.New("the file is empty")
	}
	v, err := p.value(0)
	if err != nil {
		return v, err
	}
	p.peek()
	if !p.atEnd() {
		return v, p.unexpected("the end of the file after the JSON value")
	}
	return v, nil
}

func (p *parser) atEnd() bool { return p.pos >= len(p.text) }

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for p.pos < len(p.text) {
		if c := p.text[p.pos]; c == ' ' || c == '\n' || c == '\t' || c == '\r' {
			p.pos++
		} else if c != '/' || !p.skipComment() {
			return c
		}
	}
	return 0
}

// take skips white space, and then c if it comes next.
func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.pos++
	return true
}

func (p *parser) value(depth int) (schema.Value, error) {
	p.values++
	switch c := p.peek(); {
	case p.values > p.limits.Values:
		return schema.Value{}, p.limits.CheckValues(p.offset(), p.values)
	case c == '"':
		text, err := p.quoted()
		return schema.String(text), err
	case isDigit(c) || (c == '-' && p.pos+1 < len(p.text) && isDigit(p.text[p.pos+1])):
		return p.number()
	case c != '{' && c != '[':
		return p.word()
	case depth == p.limits.Nesting:
		return schema.Value{}, p.limits.CheckNesting(p.offset(), depth+1)
	case c == '{':
		return p.object(depth + 1)
	default:
		return p.list(depth + 1)
	}
}

func (p *parser) list(depth int) (schema.Value, error) {
	items := p.items.open(p.pos)
	p.pos++
	for more := !p.take(']'); more; {
		item, err := p.value(depth)
		if err == nil {
			items.add(p, item)
			more, err = p.separator(']')
		}
		if err != nil {
			return schema.Value{}, err
		}
	}
	return schema.List(items.all()...), nil
}

func (p *parser) object(depth int) (schema.Value, error) {
	members, style := p.members.open(p.pos), unity.AsRead
	p.pos++
	for more := !p.take('}'); more; {
		if p.peek() != '"' {
			style |= unity.BareKeys
		}
		member, err := p.member(depth)
		if err != nil {
			return schema.Value{}, err
		}
		members.add(p, member)
		if more, err = p.separator('}'); err != nil {
			return schema.Value{}, err
		}
	}
	if p.allowed == 0 {
		style = 0 // the text may hold a value of any format
	}
	return schema.Object(members.all()...).WithStyle(style), nil
}

func (p *parser) member(depth int) (m schema.Member, err error) {
	if p.peek() == '"' {
		m.Key, err = p.quoted()
	} else {
		m.Key, err = p.bareKey(depth)
	}
	if err != nil {
		return m, err
	}
	p.hasMarks = p.hasMarks || m.Key == "$type" || m.Key == "__type" || m.Key == unity.IDKey || m.Key == unity.VersionKey || m.Key == "Key"
	if !p.take(':') {
		return m, p.unexpected("':' after the key")
	}
	m.Value, err = p.value(depth)
	return m, err
}

// separator reads what follows a child, and reports whether another comes.
func (p *parser) separator(closer byte) (more bool, err error) {
	if p.take(closer) {
		return false, nil
	}
	comma := p.pos
	if !p.take(',') {
		return false, p.unexpected("',' or '" + string(closer) + "'")
	}
	if p.peek() == closer {
		p.pos = comma
		return false, p.errorf("JSON allows no trailing comma before '%c'", closer)
	}
	return true, nil
}

var words = []struct {
	spelling string
	value    schema.Value
}{
	{"true", schema.Bool(true)},
	{"false", schema.Bool(false)},
	{"null", schema.Null()},
	{"NaN", spelt("NaN")},
	{"Infinity", spelt("Infinity")},
	{"-Infinity", spelt("-Infinity")},
	// As Godot and C's printf spell them.
	{"nan", spelt("nan")},
	{"-nan", schema.Float(math.NaN())},
	{"inf", spelt("inf")},
	{"-inf", spelt("-inf")},
}

func spelt(literal string) schema.Value {
	v, _ := schema.Number(literal)
	return v
}

func (p *parser) word() (schema.Value, error) {
	rest := p.text[p.pos:]
	for i := range words {
		if after, ok := strings.CutPrefix(rest, words[i].spelling); ok && (after == "" || !isLetter(after[0])) {
			p.pos += len(words[i].spelling)
			return words[i].value, nil
		}
	}
	for i := range words {
		if strings.HasPrefix(words[i].spelling, rest) {
			return schema.Value{}, p.cutOff()
		}
	}
	return schema.Value{}, p.unexpected("a value")
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return ('a' <= c|0x20 && c|0x20 <= 'z') || c == '_' }
