package godot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

type writer struct {
	isGodot3 bool
	out      []byte
	err      error
}

func (w *writer) note(err error) { w.err = cmp.Or(w.err, err) }
func (w *writer) word(n uint32)  { w.out = little.AppendUint32(w.out, n) }
func (w *writer) long(n uint64)  { w.out = little.AppendUint64(w.out, n) }

func (w *writer) bytes(data []byte) {
	w.word(uint32(len(data)))
	w.out = append(w.out, data...)
	w.out = append(w.out, make([]byte, -len(data)&3)...)
}

func (w *writer) text(text, end string) {
	if strings.Contains(text, "\x00") {
		w.note(errNUL)
	}
	w.bytes([]byte(text + end))
}

func (w *writer) header(t variant, flags uint32) {
	number := int(t)
	if w.isGodot3 {
		number = slices.Index(inGodot3, t)
	}
	if number < 0 {
		w.note(fmt.Errorf("there is no %s in Godot 3", layouts[t].name))
	}
	w.word(uint32(number) | flags<<flagsShift)
}

func bit(isSet bool) uint32 {
	if isSet {
		return 1
	}
	return 0
}

func (w *writer) value(v schema.Value) {
	if id, fits := v.Uint(); fits && format.WireOf(v) == objectID {
		w.header(objectType, wideFlag)
		w.long(id)
		return
	}
	switch t := typeOf(v); {
	case t == intType || t == floatType:
		isWide := needs64Bits(t, v)
		w.header(t, bit(isWide))
		w.number(v, t == intType, isWide)
	case t == objectType:
		w.object(v)
	case t == dictionary || t == array:
		w.container(t, v)
	case layouts[t].parts != nil || (layouts[t].item != nilType && t != packedStrings):
		w.numbers(t, v)
	default:
		w.header(t, 0)
		w.content(t, v)
	}
}

func needs64Bits(t variant, v schema.Value) bool {
	f, _ := v.Float()
	if t == intType {
		return format.WireOf(v) != wires.Int32 && (f < math.MinInt32 || f > math.MaxInt32)
	}
	return float64(float32(f)) != f
}

func (w *writer) content(t variant, v schema.Value) {
	switch t {
	case boolType:
		w.word(bit(v.Bool()))
	case stringType, stringName:
		w.text(v.Text(), "")
	case nodePath:
		w.nodePath(v.Text())
	case rid:
		if !w.isGodot3 {
			w.id(v)
		} else if !v.Equal(schema.Int(0)) {
			w.note(errors.New("the number of a RID is not stored by Godot 3"))
		}
	case signal:
		w.text(v.Get("name").Text(), "")
		w.id(v.Get("object"))
	case packedBytes:
		data, _ := v.Bytes()
		w.bytes(data)
	case packedStrings:
		w.word(uint32(v.Len()))
		for _, item := range v.Items() {
			w.text(item.Text(), "\x00")
		}
	}
}

func (w *writer) id(v schema.Value) {
	id, fits := v.Uint()
	if !fits {
		w.note(fmt.Errorf("%s is not an id", v.Brief()))
	}
	w.long(id)
}

func (w *writer) number(v schema.Value, isInteger, isWide bool) {
	switch {
	case isInteger && isWide:
		n, err := wires.AsSigned(v, 64)
		w.note(err)
		w.long(uint64(n))
	case isInteger:
		n, err := wires.AsSigned(v, 32)
		w.note(err)
		w.word(uint32(n))
	case isWide:
		f, _ := v.Float()
		w.long(math.Float64bits(f))
	default:
		f, err := wires.AsSingle(v)
		w.note(err)
		w.word(math.Float32bits(f))
	}
}

func (w *writer) numbers(t variant, v schema.Value) {
	numbers := t.numbers(v)
	hasDoubles := slices.ContainsFunc(numbers, func(n schema.Value) bool { return format.WireOf(n) == wires.Float64 })
	isDouble := hasDoubles && !w.isGodot3 && t.followsPrecision()
	w.header(t, bit(isDouble))
	if v.Kind() == schema.ListValue {
		w.word(uint32(v.Len()))
	}
	for _, n := range numbers {
		w.number(n, layouts[t].isInteger, isDouble || layouts[t].isWide)
	}
}

func (w *writer) nodePath(text string) {
	const inParts = 1 << 31
	w.note(checkPath(text))
	p := splitPath(text)
	w.word(uint32(len(p.names)) | inParts)
	w.word(uint32(len(p.subnames)))
	w.word(bit(p.isAbsolute))
	for _, name := range slices.Concat(p.names, p.subnames) {
		w.text(name, "")
	}
}

func (w *writer) object(v schema.Value) {
	if w.isGodot3 && isPath(v.Get(typeKey).Text()) {
		w.note(errors.New("store_var in Godot 3 cannot name a script by its path"))
	}
	class, properties := propertiesOf(v, schema.String)
	w.header(objectType, 0)
	w.text(class, "")
	w.word(uint32(len(properties)))
	for _, p := range properties {
		w.text(p.Key, "")
		w.value(p.Value)
	}
}

func (w *writer) container(t variant, v schema.Value) {
	held, content := untyped(v)
	if w.isGodot3 && held != nil {
		w.note(errors.New("there are no typed containers in Godot 3"))
	}
	var flags uint32
	for i, name := range held {
		flags |= howHeld(name) << (2 * i)
	}
	w.header(t, flags)
	for _, name := range held {
		switch howHeld(name) {
		case holdsBuiltIn:
			w.word(uint32(typeByName[name]))
		case holdsClass, holdsScript:
			w.text(name, "")
		}
	}
	w.word(uint32(content.Len()))
	if t == array {
		for _, item := range content.Items() {
			w.value(item)
		}
		return
	}
	for _, e := range entriesOf(content) {
		w.value(e.Key)
		w.value(e.Value)
	}
}

func howHeld(name string) uint32 {
	switch t, isBuiltIn := typeByName[name]; {
	case isPath(name):
		return holdsScript
	case !isBuiltIn || t == objectType:
		return holdsClass
	case t == nilType:
		return holdsAny
	}
	return holdsBuiltIn
}
