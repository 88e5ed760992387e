package lua

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// A writer spells values so that every Lua from 5.1 on reads them, also with no libraries in reach.
type writer struct {
	text []byte
	err  error
}

func (w *writer) add(text string) { w.text = append(w.text, text...) }

func (w *writer) file(v schema.Value) {
	switch wire := format.WireOf(v); {
	case wire == globals && v.Kind() == schema.ObjectValue:
		w.globals(v)
	case wire == bare && v.IsContainer():
		w.value(v)
	default:
		w.add("return ")
		w.value(v)
	}
}

func (w *writer) globals(v schema.Value) {
	if v.Len() == 0 {
		w.add("-- nothing is saved\n")
	}
	for _, m := range v.Members() {
		name := keyValue(m.Key).Text()
		if !isName(name) {
			w.err = fmt.Errorf("%q cannot be the name of a Lua variable", m.Key)
		}
		w.add(name + " = ")
		if m.Value.IsContainer() {
			w.table(m.Value, "\n") // on one line, an empty table would be taken for TOML
		} else {
			w.value(m.Value)
		}
		w.add("\n")
	}
}

func isName(text string) bool {
	return text != "" && !isDigit(text[0]) && span([]byte(text), isInWord) == len(text) && !keyword.MatchString(text)
}

func (w *writer) value(v schema.Value) {
	_, isInt64 := v.Int()
	switch f, _ := v.Float(); {
	case v.IsContainer():
		w.table(v, "")
	case v.Kind() == schema.StringValue:
		w.quoted(v.Text())
	case v.Kind() == schema.IntValue && !isInt64:
		w.err = fmt.Errorf("%s is too large for a Lua integer", v)
	case math.IsNaN(f):
		w.add("0/0")
	case math.IsInf(f, 1):
		w.add("1/0")
	case math.IsInf(f, -1):
		w.add("-1/0")
	case v.Kind() == schema.FloatValue:
		w.text = schema.Float(f).AppendJSON(w.text)
	case v.Kind() == schema.IntValue || v.Kind() == schema.BoolValue:
		w.text = v.AppendJSON(w.text)
	default:
		w.err = errors.New("a Lua table cannot hold null, as nil is absence")
	}
}

func (w *writer) table(v schema.Value, lineBreak string) {
	w.add("{" + lineBreak)
	for _, item := range v.Items() {
		w.value(item)
		w.add("," + lineBreak)
	}
	for _, m := range v.Members() {
		w.add("[")
		w.value(keyValue(m.Key))
		w.add("]=")
		w.value(m.Value)
		w.add("," + lineBreak)
	}
	w.add("}")
}

func (w *writer) quoted(text string) {
	w.add(`"`)
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '"' || r == '\\':
			w.add(`\` + text[:1])
		case r == '\n':
			w.add(`\n`)
		case r < ' ' || r == 0x7f || (r == utf8.RuneError && size == 1):
			w.text = fmt.Appendf(w.text, `\%03d`, text[0])
		default:
			w.add(text[:size])
		}
		text = text[size:]
	}
	w.add(`"`)
}
