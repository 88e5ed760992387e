package json

import (
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// skipComment passes over a whole comment, if one comes next and is allowed.
func (p *parser) skipComment() bool {
	rest, size := p.text[p.pos:], 0
	switch {
	case !p.relaxed:
	case strings.HasPrefix(rest, "//"):
		size = strings.IndexAny(rest, "\r\n")
		if size < 0 {
			size = len(rest)
		}
	case strings.HasPrefix(rest, "/*"):
		if inside := strings.Index(rest[2:], "*/"); inside >= 0 {
			size = inside + len("/**/")
		}
	}
	p.pos, p.notStrict = p.pos+size, p.notStrict || size > 0
	return size > 0
}

// bareKey reads a word, a number, or a whole object or list, which it returns as compact JSON.
func (p *parser) bareKey(depth int) (string, error) {
	if !p.relaxed {
		return "", p.badKey()
	}
	p.notStrict = true
	// A key inside a key would be quoted once more at each level, and so double in size.
	if c := p.peek(); (c == '{' || c == '[') && !p.inKey {
		p.inKey = true
		key, err := p.value(depth)
		p.inKey = false
		return key.String(), err
	}
	start := p.pos
	for !p.atEnd() && isInBareKey(p.text[p.pos]) {
		p.pos++
	}
	if p.pos == start {
		return "", p.unexpected("a key")
	}
	return p.text[start:p.pos], nil
}

func isInBareKey(c byte) bool { return isLetter(c) || isDigit(c) || strings.IndexByte("$.+-", c) >= 0 }

// appendValue is [schema.Value.AppendJSON] with keys unquoted in the objects that are styled so.
func appendValue(dst []byte, v schema.Value) []byte {
	if len(v.Items())+len(v.Members()) == 0 {
		return v.AppendJSON(dst)
	}
	before, closer := byte('['), byte(']')
	if v.Kind() == schema.ObjectValue {
		before, closer = '{', '}'
	}
	for _, item := range v.Items() {
		dst, before = appendValue(append(dst, before), item), ','
	}
	for _, m := range v.Members() {
		dst = append(dst, before)
		if v.Style()&unity.BareKeys != 0 && isValueAsKey(m.Key) {
			dst = append(dst, m.Key...)
		} else {
			dst = schema.String(m.Key).AppendJSON(dst)
		}
		dst, before = appendValue(append(dst, ':'), m.Value), ','
	}
	return append(dst, closer)
}

// isValueAsKey reports whether a key is a number, a bool, an object or a list that would be read back as the same key.
func isValueAsKey(key string) bool {
	if key == "" || strings.IndexByte("{[-tf0123456789", key[0]) < 0 {
		return false
	}
	v, err := Parse([]byte(key))
	return err == nil && v.String() == key
}
