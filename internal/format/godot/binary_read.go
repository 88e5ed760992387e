package godot

import (
	"bytes"
	"math"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

type reader struct {
	cursor.Cursor
	isGodot3, isBare, notesCounts bool

	values        []schema.Value
	counts        []flaw.Span
	first         variant
	sound         int  // values other than null that were read whole
	hasOwnNumbers bool // a type was met that the other engine numbers differently
}

func (r *reader) file() {
	for r.Left() > 0 {
		if r.isBare {
			r.values = append(r.values, r.value())
			continue
		}
		stated := int(r.word())
		start := r.Offset
		r.values = append(r.values, r.value())
		if used := r.Offset - start; r.Err == nil && used != stated {
			r.Offset = start - 4
			r.Failf("a value of %d bytes is said to have %d", used, stated)
		}
	}
}

func (r *reader) word() uint32 { return little.Uint32(r.Fixed(4)) }
func (r *reader) long() uint64 { return little.Uint64(r.Fixed(8)) }

func (r *reader) count() uint32 {
	if r.notesCounts && r.Left() >= 4 {
		r.counts = append(r.counts, flaw.Span{Start: r.Offset, End: r.Offset + 4})
	}
	return r.word()
}

func (r *reader) bytes() []byte {
	data := r.Take(uint64(r.count()))
	r.Take(uint64(-len(data) & 3))
	return data
}

// text ends at a NUL, which the strings of a packed array have.
func (r *reader) text() string {
	text, _, _ := bytes.Cut(r.bytes(), []byte{0})
	return string(text)
}

func (r *reader) header() (t variant, flags uint32) {
	header := r.word()
	number, flags := header&math.MaxUint16, header>>flagsShift
	switch {
	case r.isGodot3 && int(number) < len(inGodot3) && flags <= wideFlag:
		t = inGodot3[number]
	case !r.isGodot3 && number < uint32(variantCount) && flags < 1<<4:
		t = variant(number)
	default:
		r.Offset -= 4
		r.Failf("this version of Godot has no type %d with the flags %#x", number, flags)
	}
	if r.Offset == 4 {
		r.first = t
	}
	r.hasOwnNumbers = r.hasOwnNumbers || t > vector2
	return t, flags
}

func (r *reader) value() schema.Value {
	r.CountValue()
	v := r.content(r.header())
	if r.Err == nil && v.Kind() != schema.NullValue {
		r.sound++
	}
	return v
}

func (r *reader) content(t variant, flags uint32) schema.Value {
	isWide := flags&wideFlag != 0
	switch t {
	case nilType:
		return schema.Null()
	case boolType:
		return schema.Bool(r.word() != 0)
	case intType:
		return wires.Integer(schema.Int(r.integer(isWide)))
	case floatType:
		if isWide {
			return wires.Double(math.Float64frombits(r.long()))
		}
		return wires.Double(float64(math.Float32frombits(r.word()))) // Godot writes 32 bits only if they lose nothing
	case stringType, stringName:
		return wireOf[t].On(schema.String(r.text()))
	case nodePath:
		return r.nodePath()
	case rid:
		if r.isGodot3 {
			return wireOf[t].On(schema.Int(0))
		}
		return wireOf[t].On(schema.Uint(r.long()))
	case callable:
		return wireOf[t].On(schema.Object())
	case signal:
		return signalOf(r.text(), r.long())
	case packedBytes:
		return wires.Bytes.On(schema.Bytes(r.bytes()))
	case objectType, dictionary, array:
		return r.container(t, flags)
	}
	isWide = layouts[t].isWide || (isWide && !r.isGodot3 && t.followsPrecision())
	next := func() schema.Value { return r.number(layouts[t].isInteger, isWide) }
	if layouts[t].parts != nil {
		return t.built(next)
	}
	return r.packed(t, next)
}

func (r *reader) integer(isWide bool) int64 {
	if isWide {
		return int64(r.long())
	}
	return int64(int32(r.word()))
}

func (r *reader) number(isInteger, isWide bool) schema.Value {
	r.CountValue()
	switch {
	case isInteger && isWide:
		return wires.Int64.On(schema.Int(r.integer(true)))
	case isInteger:
		return wires.Int32.On(schema.Int(r.integer(false)))
	case isWide:
		return wires.Double(math.Float64frombits(r.long()))
	}
	return wires.Single(math.Float32frombits(r.word()))
}

func (r *reader) packed(t variant, next func() schema.Value) schema.Value {
	var items []schema.Value
	for left := r.count(); left > 0 && r.Err == nil; left-- {
		switch item := layouts[t].item; item {
		case stringType:
			items = append(items, schema.String(r.text()))
		case intType, floatType:
			items = append(items, next())
		default:
			items = append(items, item.built(next))
		}
	}
	return wireOf[t].On(schema.List(items...))
}

func (r *reader) nodePath() schema.Value {
	const absolute, hasProperty = 1, 2
	names, subnames, flags := r.word(), uint64(r.word()), r.word()
	if names <= math.MaxInt32 {
		r.Failf("a NodePath is in the form of Godot 2")
	}
	if flags&hasProperty != 0 {
		subnames++
	}
	texts := func(count uint64) (all []string) {
		for range r.Count(count, 4) {
			all = append(all, r.text())
		}
		return all
	}
	return nodePathOf(path{flags&absolute != 0, texts(uint64(names & math.MaxInt32)), texts(subnames)}.String())
}

func (r *reader) container(t variant, flags uint32) schema.Value {
	defer r.Leave()
	if !r.Enter() {
		return schema.Null()
	}
	if t == objectType {
		return r.object(flags&wideFlag != 0)
	}
	if r.isGodot3 {
		flags = 0
	}
	held := []string{r.heldType(flags & 3)}
	if t == dictionary {
		held = append(held, r.heldType(flags>>2))
	}
	var items []schema.Value
	var entries []format.Entry
	// The count's top bit once said that the container was shared.
	for left := r.count() & math.MaxInt32; left > 0 && r.Err == nil; left-- {
		if t == array {
			items = append(items, r.value())
		} else {
			entries = append(entries, format.Entry{Key: r.value(), Value: r.value()})
		}
	}
	if t == array {
		return typed(t, held, schema.List(items...))
	}
	return typed(t, held, dictionaryOf(entries))
}

func (r *reader) heldType(how uint32) string {
	switch how {
	case holdsAny:
	case holdsBuiltIn:
		number := r.word()
		if number < uint32(variantCount) {
			return layouts[number].name
		}
		r.Failf("a container is declared to hold type %d, which Godot does not have", number)
	default:
		name := r.text()
		if t, isBuiltIn := typeByName[name]; canBeHeld(name) && (!isBuiltIn || t == objectType) {
			return name
		}
		r.Failf("a container is declared to hold %.40q, which is no class or script", name)
	}
	return layouts[nilType].name
}

func (r *reader) object(isID bool) schema.Value {
	if isID {
		if id := r.long(); id != 0 {
			return objectID.On(schema.Uint(id))
		}
		return schema.Null()
	}
	class := r.text()
	if class == "" {
		return schema.Null()
	}
	var properties []schema.Member
	for left := r.count(); left > 0 && r.Err == nil; left-- {
		properties = append(properties, schema.Member{Key: r.text(), Value: r.value()})
	}
	v, err := objectOf(class, properties, func(script schema.Value) string {
		if r.isGodot3 { // it stores the script itself
			return ""
		}
		return script.Text()
	})
	if err != nil {
		r.Failf("%w", err)
	}
	return v
}
