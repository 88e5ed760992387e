package json

import (
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// rewrite writes a value with the white space of the original, token for
// token, and the original's spelling of a token that means the same. Games mix
// styles within one file, which no set of indentation options would reproduce.
func rewrite(original []byte, v schema.Value) []byte {
	was, now := parser{text: string(original), relaxed: true}, parser{text: string(appendValue(nil, v))}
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
	x, errA := Parse([]byte(a))
	y, errB := Parse([]byte(b))
	return errA == nil && errB == nil && x.Equal(y)
}

// Indent writes v for people to read: two spaces a level, and a final line break.
func Indent(v schema.Value) []byte { return append(appendLaidOut(nil, v, "\n"), '\n') }

// appendValue is [schema.Value.AppendJSON] with keys unquoted in the objects that are styled so.
func appendValue(dst []byte, v schema.Value) []byte { return appendLaidOut(dst, v, "") }

// appendLaidOut takes the line break and indentation of v's own level, or "" to write it for a game.
func appendLaidOut(dst []byte, v schema.Value, line string) []byte {
	// Indenting any deeper would help nobody, and grows with the square of the depth.
	const deepest = 64
	if len(v.Items())+len(v.Members()) == 0 || len(line) > 2*deepest {
		return v.AppendJSON(dst)
	}
	before, closer := byte('['), byte(']')
	if v.Kind() == schema.ObjectValue {
		before, closer = '{', '}'
	}
	inner, colon := "", ":"
	if line != "" {
		inner, colon = line+"  ", ": "
	}
	for _, item := range v.Items() {
		dst = append(append(dst, before), inner...)
		dst, before = appendLaidOut(dst, item, inner), ','
	}
	for _, m := range v.Members() {
		dst = append(append(dst, before), inner...)
		if line == "" && v.Style()&unity.BareKeys != 0 && isValueAsKey(m.Key) {
			dst = append(dst, m.Key...)
		} else {
			dst = schema.String(m.Key).AppendJSON(dst)
		}
		dst, before = appendLaidOut(append(dst, colon...), m.Value, inner), ','
	}
	return append(append(dst, line...), closer)
}

// isValueAsKey reports whether a key is a number, a bool, an object or a list that would be read back as the same key.
func isValueAsKey(key string) bool {
	if key == "" || strings.IndexByte("{[-tf0123456789", key[0]) < 0 {
		return false
	}
	v, err := Parse([]byte(key))
	return err == nil && v.String() == key
}
