package json

import (
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// rewrite writes a value with the white space of the original, token for
// token, and the original's spelling of a token that means the same. Games mix
// styles within one file, which no set of indentation options would reproduce.
func rewrite(original []byte, v schema.Value) []byte {
	was := parser{text: string(original), allowed: unity.AnyLiberty}
	now := parser{text: string(layout{isEasySave: isFromEasySave(v)}.append(nil, v)), allowed: unity.EasySaveEscapes}
	laidOut := make([]byte, 0, len(original))
	for {
		space, spelt := was.token()
		_, token := now.token()
		if token != spelt && meanTheSame(token, spelt) {
			token = spelt
		}
		laidOut = append(append(laidOut, space...), token...)
		if token == "" {
			return laidOut
		}
	}
}

// token reads the next one of a valid text. Comments count as space.
func (p *parser) token() (space, token string) {
	start := p.pos
	first := p.peek()
	space, rest := p.text[start:p.pos], p.text[p.pos:]
	if first == '"' {
		_, _ = p.quoted() // the text is valid
	} else if end := strings.IndexAny(rest, "{}[]:,/ \t\r\n"); end >= 0 {
		p.pos += max(end, 1)
	} else {
		p.pos = len(p.text)
	}
	return space, p.text[start+len(space) : p.pos]
}

func meanTheSame(a, b string) bool {
	if a == `"`+b+`"` || b == `"`+a+`"` {
		return true // a key, with and without its quotes
	}
	x, _, errA := parse([]byte(a), unity.AnyLiberty, limit.Limits{})
	y, _, errB := parse([]byte(b), unity.AnyLiberty, limit.Limits{})
	return errA == nil && errB == nil && x.Equal(y)
}

// DeepestIndent is the last level that [Indent] lays out. Any deeper would help nobody, and grows with the square of the depth.
const DeepestIndent = 64

// Indent writes v for people to read: two spaces a level, and a final line break.
func Indent(v schema.Value) []byte { return append(layout{line: "\n"}.append(nil, v), '\n') }

// A layout is a way to write a value. The zero one is [schema.Value.AppendJSON] with keys unquoted in the objects that are styled so.
type layout struct {
	// line is the line break and indentation of the value's own level, or "" to write it for a game.
	line       string
	isEasySave bool
}

func (l layout) append(dst []byte, v schema.Value) []byte {
	if l.isEasySave && v.Kind() == schema.StringValue {
		return appendEasySaveText(dst, v.Text())
	}
	if v.Len() == 0 || len(l.line) > 2*DeepestIndent {
		return v.AppendJSON(dst)
	}
	before, closer := byte('['), byte(']')
	if v.Kind() == schema.ObjectValue {
		before, closer = '{', '}'
	}
	inner, colon := l, ":"
	if l.line != "" {
		inner.line, colon = l.line+"  ", ": "
	}
	for _, item := range v.Items() {
		dst = append(append(dst, before), inner.line...)
		dst, before = inner.append(dst, item), ','
	}
	for _, m := range v.Members() {
		dst = append(append(dst, before), inner.line...)
		key := schema.String(m.Key)
		if l.line == "" && v.Style()&unity.BareKeys != 0 {
			key = bareKey(m.Key)
		}
		dst = append(inner.append(dst, key), colon...)
		dst, before = inner.append(dst, m.Value), ','
	}
	return append(append(dst, l.line...), closer)
}

// bareKey returns the number, bool, object or list that would be read back as the same key, or else the key as text.
func bareKey(key string) schema.Value {
	if key != "" && strings.IndexByte("{[-tf0123456789", key[0]) >= 0 {
		if v, err := Parse([]byte(key)); err == nil && v.String() == key {
			return v
		}
	}
	return schema.String(key)
}
