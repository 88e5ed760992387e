package savekit

import (
	"encoding"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// entryDepth is how deep a save holds an entry's data, at most.
const entryDepth = 5

var errTooDeep = errors.New("the values nest too deeply or form a cycle; link objects by GUID")

// A writer turns addressable values into compact JSON.
type writer struct {
	world *World
	text  []byte
	// room is how many more levels the text may nest.
	room int
}

// writeEntry returns an object's entry as a save holds it, and runs no hooks. The next call overwrites the text.
func (w *World) writeEntry(r *record) ([]byte, error) {
	out := &w.writer
	out.world, out.room = w, w.game.MaxDepth-entryDepth
	out.text = append(appendString(append(out.text[:0], `{"GUID":`...), r.guid), `,"Data":`...)
	if err := out.structure(reflect.ValueOf(r.object).Elem(), r.class.plan, r.class.name); err != nil {
		return nil, fmt.Errorf("cannot save %s: %w", r.guid, err)
	}
	out.text = append(out.text, '}')
	return out.text, nil
}

// nested writes a list or an object, unless a load would refuse it as too deep.
func (w *writer) nested(opening, closing byte, contents func() error) error {
	if w.room <= 0 {
		return errTooDeep
	}
	w.text, w.room = append(w.text, opening), w.room-1
	err := contents()
	w.text, w.room = append(w.text, closing), w.room+1
	return err
}

func (w *writer) structure(v reflect.Value, p *plan, class string) error {
	return w.nested('{', '}', func() error {
		if class != "" {
			w.text = appendString(append(w.text, `"`+typeKey+`":`...), class)
		}
		a := w.world.borrowArchive(v, p)
		a.writer = w
		a.run()
		if a.next > 0 {
			w.text = append(append(append(appendKey(w.text, extraKey), '['), a.extra...), ']')
		}
		return w.world.returnArchive(a)
	})
}

func (w *writer) field(owner reflect.Value, f *field) error {
	if f.isComponent {
		component := componentIn(owner, f)
		if c, chooses := component.(chooser); component == nil || (chooses && !c.ShouldSave()) {
			return nil
		}
	}
	w.text = append(comma(w.text), f.key...)
	return blame(f.name, w.value(owner.FieldByIndex(f.index), f.plan))
}

func (w *writer) member(name string, v reflect.Value, p *plan) error {
	w.text = appendKey(w.text, name)
	return blame(name, w.value(v, p))
}

func blame(member string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", member, err)
	}
	return nil
}

// aside adds a value to the text of a list that is kept apart.
func (w *writer) aside(list []byte, v reflect.Value) ([]byte, error) {
	if w.room <= 0 {
		return nil, errTooDeep
	}
	main := w.text
	w.text, w.room = list, w.room-1
	err := w.value(v, planOf(v.Type()))
	list, w.text, w.room = w.text, main, w.room+1
	return list, err
}

func (w *writer) value(v reflect.Value, p *plan) error {
	switch kind := p.kind; {
	case p.writesText:
		name, err := v.Addr().Interface().(encoding.TextMarshaler).MarshalText()
		w.text = appendString(w.text, string(name))
		return err
	case (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil():
		w.text = append(w.text, "null"...)
	case kind == reflect.Pointer:
		return w.value(v.Elem(), p.elem)
	case kind == reflect.Interface:
		return w.variant(v.Elem())
	case kind == reflect.Struct:
		return w.structure(v, p, "")
	case kind == reflect.Map:
		return w.table(v, p)
	case p.isBytes:
		w.text = append(base64.StdEncoding.AppendEncode(append(w.text, '"'), v.Bytes()), '"')
	case kind == reflect.Slice || kind == reflect.Array:
		return w.list(v, p)
	default:
		return w.scalar(v)
	}
	return nil
}

func (w *writer) scalar(v reflect.Value) error {
	switch {
	case v.Kind() == reflect.String:
		w.text = appendString(w.text, v.String())
	case v.Kind() == reflect.Bool:
		w.text = strconv.AppendBool(w.text, v.Bool())
	case v.CanInt():
		w.text = strconv.AppendInt(w.text, v.Int(), 10)
	case v.CanUint():
		w.text = strconv.AppendUint(w.text, v.Uint(), 10)
	case v.CanFloat() && (math.IsInf(v.Float(), 0) || math.IsNaN(v.Float())):
		w.text = appendString(w.text, fmt.Sprint(v.Float()))
	case v.CanFloat():
		w.text = strconv.AppendFloat(w.text, v.Float(), 'g', -1, v.Type().Bits())
	default:
		return fmt.Errorf("a %s cannot be saved", v.Type())
	}
	return nil
}

func (w *writer) variant(v reflect.Value) error {
	class := w.world.classes[v.Type()]
	v = reflect.Indirect(v)
	if class == nil || !class.isVariant || !v.IsValid() {
		return errors.New("an interface holds a nil pointer, or a type that is not declared as a Variant")
	}
	return w.structure(addressable(v), class.plan, class.name)
}

func (w *writer) list(v reflect.Value, p *plan) error {
	return w.nested('[', ']', func() error {
		for i := range v.Len() {
			w.text = comma(w.text)
			if err := w.value(v.Index(i), p.elem); err != nil {
				return err
			}
		}
		return nil
	})
}

// table sorts a map's keys, so that equal states give equal bytes.
func (w *writer) table(v reflect.Value, p *plan) error {
	members := make(map[string]reflect.Value, v.Len())
	names := make([]string, 0, v.Len())
	for each := v.MapRange(); each.Next(); {
		name, err := keyText(each.Key(), p.key)
		if err != nil {
			return err
		}
		members[name], names = addressable(each.Value()), append(names, name)
	}
	slices.Sort(names)
	return w.nested('{', '}', func() error {
		for _, name := range slices.Compact(names) {
			if err := w.member(name, members[name], p.elem); err != nil {
				return err
			}
		}
		return nil
	})
}

func keyText(key reflect.Value, p *plan) (string, error) {
	switch {
	case p.writesText:
		name, err := addressable(key).Addr().Interface().(encoding.TextMarshaler).MarshalText()
		return string(name), err
	case key.Kind() == reflect.String:
		return key.String(), nil
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10), nil
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10), nil
	}
	return "", fmt.Errorf("a %s cannot be a key", key.Type())
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	return duplicate
}

// comma parts the next value from the one before, if there is one.
func comma(text []byte) []byte {
	if n := len(text); n > 0 && text[n-1] != '[' && text[n-1] != '{' {
		return append(text, ',')
	}
	return text
}

func appendKey(text []byte, key string) []byte { return append(appendString(comma(text), key), ':') }

// appendString writes U+FFFD for bytes that are not UTF-8, as JSON cannot hold them.
func appendString(text []byte, s string) []byte {
	text = append(text, '"')
	if isPlain(s) {
		return append(append(text, s...), '"')
	}
	for _, c := range []byte(strings.ToValidUTF8(s, "\uFFFD")) {
		switch {
		case c == '"' || c == '\\':
			text = append(text, '\\', c)
		case c < ' ':
			text = fmt.Appendf(text, `\u%04x`, c)
		default:
			text = append(text, c)
		}
	}
	return append(text, '"')
}

// isPlain reports whether text is ASCII that needs no escapes.
func isPlain(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}
