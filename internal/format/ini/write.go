package ini

import (
	"errors"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// A writer refuses whatever would be read back as something else, since INI has no escapes.
type writer struct {
	manner format.Wire
	text   []byte
	err    error
}

func write(root schema.Value) ([]byte, error) {
	if root.Kind() != schema.ObjectValue {
		return nil, errors.New("an INI file can hold only an object")
	}
	w := writer{manner: format.WireOf(root)}
	if w.manner == properties {
		w.text = []byte(javaDate)
	}
	var sections []schema.Member
	for _, m := range w.repeated(root) {
		if m.Value.Kind() == schema.ObjectValue && w.manner != properties {
			sections = append(sections, m)
		} else {
			w.entry(m)
		}
	}
	for _, s := range sections {
		w.header(s.Key)
		for _, m := range w.repeated(s.Value) {
			w.entry(m)
		}
	}
	return w.text, w.err
}

// repeated is the reverse of [gathered].
func (w *writer) repeated(object schema.Value) (members []schema.Member) {
	for _, m := range object.Members() {
		switch {
		case m.Value.Kind() != schema.ListValue:
			members = append(members, m)
		case m.Value.Len() == 0:
			w.err = fmt.Errorf("%q: an INI file cannot hold an empty list", m.Key)
		}
		for _, item := range m.Value.Items() {
			members = append(members, schema.Member{Key: m.Key, Value: item})
		}
	}
	return members
}

func (w *writer) header(name string) {
	line := "[" + name + "]"
	if read := header.FindStringSubmatch(line); read == nil || read[1] != name {
		w.err = fmt.Errorf("%q cannot be the name of an INI section", name)
	}
	if len(w.text) > 0 {
		w.text = append(w.text, '\n')
	}
	w.text = append(w.text, line+"\n"...)
}

func (w *writer) entry(m schema.Member) {
	if m.Value.IsContainer() || m.Value.Kind() == schema.NullValue {
		w.err = fmt.Errorf("%q: an INI key can hold only text, a number or a boolean", m.Key)
		return
	}
	text := spelling(m.Value)
	if w.manner == properties {
		w.text = append(w.text, escaped(m.Key, true)+"="+escaped(text, false)+"\n"...)
		return
	}
	spelt := text
	switch format.WireOf(m.Value) {
	case quoted:
		spelt = `"` + text + `"`
	case singleQuoted:
		spelt = "'" + text + "'"
	case multiline:
		spelt = strings.ReplaceAll(text, "\n", "\n\t")
	}
	// A file may mix separators, and the usual one may not do for this key.
	usual := map[format.Wire]string{spaced: " = ", colons: ": "}[w.manner]
	for _, separator := range []string{usual, "=", ": ", ":"} {
		line := m.Key + separator + spelt + "\n"
		if separator != "" && readsAs(line, m.Key, text) {
			w.text = append(w.text, line...)
			return
		}
	}
	w.err = fmt.Errorf("an INI file cannot hold the key %q with the value %q", m.Key, text)
}

func readsAs(line, key, text string) bool {
	sections, _, err := parse([]byte(line), false)
	entries := sections[0].entries
	return err == nil && len(sections) == 1 && len(entries) == 1 && entries[0].key == key && spelling(valueOf(entries[0].text)) == text
}

// spelling returns a scalar as text, without quotes.
func spelling(v schema.Value) string {
	text := v.Key()
	switch wire := format.WireOf(v); {
	case v.Kind() == schema.BoolValue && wire == capitalised:
		return strings.ToUpper(text[:1]) + text[1:]
	case v.Kind() == schema.BoolValue && wire == upperCase:
		return strings.ToUpper(text)
	}
	return text
}
