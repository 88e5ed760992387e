package toml

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

type writer struct {
	equals string
	text   []byte
	err    error
}

func (w *writer) add(text string) { w.text = append(w.text, text...) }

// isSection reports whether a value is written under a [header], and isSections under several [[headers]].
func isSection(v schema.Value) bool {
	return v.Kind() == schema.ObjectValue && format.WireOf(v) != inline && !isDotted(v)
}

func isSections(v schema.Value) bool {
	return len(v.Items()) > 0 && !slices.ContainsFunc(v.Items(), func(item schema.Value) bool { return !isSection(item) })
}

// isDotted is false for an empty table, which has no key to put its name before.
func isDotted(v schema.Value) bool { return format.WireOf(v) == dotted && len(v.Members()) > 0 }

func isEntry(m schema.Member) bool { return !isSection(m.Value) && !isSections(m.Value) }

func (w *writer) table(path []string, v schema.Value) {
	for _, m := range entriesOf(v, false) {
		w.entry(m)
		w.add("\n")
	}
	w.sections(path, v)
}

// An entry is one "key = value", whose key may have several parts.
type entry struct {
	path  []string
	value schema.Value
}

func entriesOf(table schema.Value, isInline bool) (entries []entry) {
	var collect func(path []string, v schema.Value)
	collect = func(path []string, v schema.Value) {
		for _, m := range v.Members() {
			switch {
			case isDotted(m.Value):
				collect(append(path, m.Key), m.Value)
			case isInline || isEntry(m):
				entries = append(entries, entry{append(slices.Clip(path), m.Key), m.Value})
			}
		}
	}
	collect(nil, table)
	return entries
}

func (w *writer) sections(path []string, v schema.Value) {
	for _, m := range v.Members() {
		inner := append(path, m.Key) //nolint:gocritic // each path is done with before the next
		switch {
		case isDotted(m.Value):
			w.sections(inner, m.Value)
		case isSections(m.Value):
			for _, item := range m.Value.Items() {
				w.header("[[", inner, "]]")
				w.table(inner, item)
			}
		case isSection(m.Value):
			// To an INI reader, [a] before [a.b] would be a section that the original lacks.
			if m.Value.Len() == 0 || slices.ContainsFunc(m.Value.Members(), isEntry) {
				w.header("[", inner, "]")
			}
			w.table(inner, m.Value)
		}
	}
}

func (w *writer) header(opener string, path []string, closer string) {
	if len(w.text) > 0 {
		w.add("\n")
	}
	w.add(opener)
	w.key(path)
	w.add(closer + "\n")
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func (w *writer) key(path []string) {
	for i, part := range path {
		if i > 0 {
			w.add(".")
		}
		if bareKey.MatchString(part) {
			w.add(part)
		} else {
			w.quoted(part)
		}
	}
}

func (w *writer) entry(e entry) {
	w.key(e.path)
	w.add(w.equals)
	w.value(e.value)
}

func (w *writer) value(v schema.Value) {
	switch v.Kind() {
	case schema.ListValue:
		w.add("[")
		for i, item := range v.Items() {
			w.comma(i)
			w.value(item)
		}
		w.add("]")
	case schema.ObjectValue:
		w.add("{")
		for i, e := range entriesOf(v, true) {
			w.comma(i)
			w.entry(e)
		}
		w.add("}")
	case schema.StringValue:
		w.textValue(v.Text(), format.WireOf(v))
	case schema.IntValue, schema.FloatValue:
		w.number(v)
	case schema.BoolValue:
		w.add(v.String())
	default:
		w.err = errors.New("TOML has no null")
	}
}

func (w *writer) comma(index int) {
	if index > 0 {
		w.add(", ")
	}
}

func (w *writer) number(v schema.Value) {
	_, isInt64 := v.Int()
	switch f, _ := v.Float(); {
	case v.Kind() == schema.IntValue && !isInt64:
		w.err = fmt.Errorf("%s is too large for a TOML integer", v)
	case math.IsNaN(f):
		w.add("nan")
	case math.IsInf(f, 1):
		w.add("inf")
	case math.IsInf(f, -1):
		w.add("-inf")
	case isInt64 || plainNumber.MatchString(v.String()):
		w.add(v.String())
	default:
		w.add(schema.Float(f).String())
	}
}

func isControl(r rune) bool { return (r < ' ' && r != '\t') || r == 0x7f }

func (w *writer) textValue(text string, wire format.Wire) {
	switch {
	case wire == datetime && isDate(text):
		w.add(text)
	case wire == singleQuoted && utf8.ValidString(text) && !strings.Contains(text, "'") && !strings.ContainsFunc(text, isControl):
		w.add("'" + text + "'")
	default:
		w.quoted(text)
	}
}

// quoted uses JSON's escapes, all of which TOML has.
func (w *writer) quoted(text string) {
	if !utf8.ValidString(text) {
		w.err = fmt.Errorf("%.40q is not UTF-8, as TOML must be", text)
	}
	w.add(strings.ReplaceAll(schema.String(text).String(), "\x7f", `\u007f`))
}
