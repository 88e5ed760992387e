package xml

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/schema"
)

// A writer keeps its first error.
type writer struct {
	out []byte
	err error
	// isASCII has text written with references for all else, which is right whatever encoding is declared.
	isASCII bool
	// isUsed holds the prefixes of the names so far.
	isUsed map[string]bool
}

func document(v schema.Value, declaration string, isASCII bool) ([]byte, error) {
	name := v.Get(tagKey).Text()
	if name == "" {
		return nil, fmt.Errorf("an XML save is an object that names its root element in %q", tagKey)
	}
	w := &writer{isASCII: isASCII, isUsed: map[string]bool{}}
	w.element(name, v, 0)
	var spaces []byte
	for _, prefix := range slices.Sorted(maps.Keys(usualSpaces)) {
		if w.isUsed[prefix] && !v.Get("@xmlns:"+prefix).Exists() {
			spaces = fmt.Appendf(spaces, ` xmlns:%s="%s"`, prefix, usualSpaces[prefix])
		}
	}
	if declaration != "" {
		declaration += "\n"
	}
	afterName := len("<") + len(name)
	return slices.Concat([]byte(declaration), w.out[:afterName], spaces, w.out[afterName:], []byte("\n")), w.err
}

func (w *writer) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *writer) write(parts ...string) {
	for _, part := range parts {
		w.out = append(w.out, part...)
	}
}

func (w *writer) notePrefix(name string) {
	if prefix, _, has := strings.Cut(name, ":"); has {
		w.isUsed[prefix] = true
	}
}

func (w *writer) name(name string) {
	if !isName(name) {
		w.fail(fmt.Errorf("%q is not an XML name", name))
	}
	w.notePrefix(name)
	w.write(name)
}

func (w *writer) element(name string, v schema.Value, depth int) {
	if v.Kind() == schema.ListValue {
		w.fail(errors.New("XML cannot hold a list directly inside a list"))
	}
	w.write("<")
	w.name(name)
	var parts []schema.Member
	for _, m := range asObject(v).Members() {
		switch {
		case m.Key == tagKey:
		case m.Key == childrenKey:
			parts = append(parts, w.sequence(m.Value)...)
		case m.Key == textKey:
			parts = append(parts, m)
		case isElement(m.Key):
			for _, child := range occurrences(m.Value) {
				parts = append(parts, schema.Member{Key: m.Key, Value: child})
			}
		default:
			w.attribute(m)
		}
	}
	if len(parts) == 0 {
		w.write(" />")
		return
	}
	w.write(">")
	w.content(parts, depth)
	w.write("</", name, ">")
}

func (w *writer) sequence(list schema.Value) (parts []schema.Member) {
	for _, item := range occurrences(list) {
		if name := item.Get(tagKey); name.Exists() {
			parts = append(parts, schema.Member{Key: name.Text(), Value: item})
		} else {
			parts = append(parts, schema.Member{Key: textKey, Value: bare(item)})
		}
	}
	return parts
}

// content indents elements, unless that would add to text beside them.
func (w *writer) content(parts []schema.Member, depth int) {
	hasText := slices.ContainsFunc(parts, func(m schema.Member) bool { return m.Key == textKey })
	for _, part := range parts {
		if part.Key == textKey {
			w.text(part.Value, false)
			continue
		}
		if !hasText {
			w.newLine(depth + 1)
		}
		w.element(part.Key, part.Value, depth+1)
	}
	if !hasText {
		w.newLine(depth)
	}
}

func (w *writer) newLine(depth int) {
	const deepest = 16 // so that the size stays linear
	w.write("\n", strings.Repeat("  ", min(depth, deepest)))
}

func (w *writer) attribute(m schema.Member) {
	if m.Key == typeKey {
		w.notePrefix(m.Value.Text())
	}
	w.write(" ")
	w.name(cmp.Or(specialNames[m.Key], strings.TrimPrefix(m.Key, attributeMark)))
	w.write(`="`)
	w.text(m.Value, true)
	w.write(`"`)
}

var escapes = map[rune]string{'<': "&lt;", '>': "&gt;", '&': "&amp;", '"': "&quot;"}

func (w *writer) text(v schema.Value, isAttribute bool) {
	if !isScalar(v) {
		w.fail(fmt.Errorf("XML cannot hold %s as an attribute or as text", v.Brief()))
		return
	}
	text := spelling(v)
	isAllSpace := isBlank(text)
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		isKeptRaw := !isAttribute && (r == '\n' || r == '\t')
		switch {
		case escapes[r] != "":
			w.write(escapes[r])
		case isAllSpace, r < ' ' && !isKeptRaw, w.isASCII && size > 1:
			w.out = fmt.Appendf(w.out, "&#x%X;", r)
		default:
			w.write(text[:size])
		}
		text = text[size:]
	}
}
