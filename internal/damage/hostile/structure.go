package hostile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// A falseCount is what a length or a count is overwritten with.
type falseCount struct {
	name, words string
	count       uint64
}

var falseCounts = []falseCount{
	{"huge-count", "a length of 268 million", 1 << 28},
	{"negative-count", "a length with every bit set", math.MaxUint64},
}

// countMutants make each length and count promise more than the file holds. A count is
// found, whatever the format, as the first place where the bytes differ once it is one more.
func (s *BaseSave) countMutants() []Mutant {
	_, syntax := layersOf(s.Format, s.root())
	isAllText := registry.Named(syntax).Text && !s.Save.IsFolder()
	if s.Schema == nil || isAllText {
		return nil
	}
	var all []Mutant
	for _, at := range sitesOf(s.root(), s.Value) {
		longer := at.longer()
		if !longer.Exists() {
			continue
		}
		for _, c := range falseCounts {
			e := at.edit(change{name: c.name, words: c.words, part: longer})
			e.Count = true
			all = append(all, s.mutantOf(e, func() (formats.Save, error) { return s.withCount(e, c.count) }))
		}
	}
	return all
}

// longer returns the site's value with a length of one more, if it has a length.
func (s *site) longer() schema.Value {
	switch items, members := s.value.Items(), s.value.Members(); {
	case s.typ.Wire == "fixed":
	case s.is(schema.KindString):
		return schema.String(s.value.Text() + "a")
	case s.is(schema.KindBytes):
		data, _ := s.value.Bytes()
		return schema.Bytes(slices.Concat(data, []byte{1}))
	case len(items) > 0 && !s.is(schema.KindAny):
		return schema.List(slices.Concat(items, items[:1])...)
	case len(members) > 0 && s.is(schema.KindMap):
		return schema.Object(slices.Concat(members, members[:1])...)
	}
	return schema.Value{}
}

// changedFile opens the first file that differs between two saves, in both.
func (s *BaseSave) changedFile(a, b formats.Save) (before, after *file, ok bool) {
	for i := range min(len(a), len(b)) {
		if a[i].Name == b[i].Name && !slices.Equal(a[i].Data, b[i].Data) {
			return s.openFile(a, i), s.openFile(b, i), true
		}
	}
	return nil, nil, false
}

func (s *BaseSave) withCount(longer Edit, count uint64) (formats.Save, error) {
	same, err := s.encode(s.Value)
	other, otherErr := s.encode(longer.Apply(s.Value))
	if err != nil || otherErr != nil {
		return nil, ErrDoesNotFit
	}
	f, changed, ok := s.changedFile(same, other)
	if !ok || f.syntax.Text {
		return nil, ErrDoesNotFit
	}
	data := f.plain.data
	if setCount := f.syntax.Damage.SetCount; setCount != nil {
		recounted := setCount(data, changed.plain.data, count)
		if recounted == nil {
			return nil, ErrDoesNotFit
		}
		return f.with(f.plain, recounted)
	}
	at := format.SharedStart(data, changed.plain.data)
	if at == len(data) {
		return nil, ErrDoesNotFit
	}
	if longer.Type.Wire == "varint" {
		_, width := binary.Uvarint(data[at:])
		return f.with(f.plain, slices.Concat(data[:at], binary.AppendUvarint(nil, count), data[at+max(width, 1):]))
	}
	width := cmp.Or(map[string]int{"int8": 1, "uint8": 1, "int16": 2, "uint16": 2, "int64": 8, "uint64": 8}[longer.Type.Wire], 4)
	if width < 4 && count != math.MaxUint64 {
		count = 1<<(8*width-1) - 1
	}
	return f.with(f.plain, overwritten(data, at, binary.LittleEndian.AppendUint64(nil, count)[:width]))
}

// recursionMutants nest each type that can hold itself, and each free-form value. That reaches the
// loader's own recursion and its writer's, where an unknown member reaches only its parser's.
func (s *BaseSave) recursionMutants() []Mutant {
	var all []Mutant
	for _, at := range sitesOf(s.root(), s.Value) {
		n, fits := nestingAt(at)
		if !fits {
			continue
		}
		e := at.edit(change{name: "deep-recursion", words: n.words, part: at.value})
		e.Large = true
		all = append(all, s.mutantOf(e, func() (formats.Save, error) { return s.withRecursion(n) }))
	}
	return all
}

// A nesting is a way to make the value at outer one level deeper.
type nesting struct {
	words  string
	outer  *site
	deepen func(schema.Value) schema.Value
}

func nestingAt(at *site) (n nesting, fits bool) {
	switch {
	case at.is(schema.KindAny):
		return nesting{"lists nested very deep", at, func(part schema.Value) schema.Value { return schema.List(part) }}, true
	case at.is(schema.KindStruct, schema.KindUnion) && at.enclosing(at.typ) != nil:
		outer := at.enclosing(at.typ)
		return nesting{"its own type nested very deep", outer, func(part schema.Value) schema.Value {
			link, pointer := outer.holdingOnly(at)
			return link.WithAt(pointer, part)
		}}, true
	}
	return n, false
}

// withRecursion writes three shallow saves, sees what each level adds to the bytes, and repeats that.
func (s *BaseSave) withRecursion(n nesting) (formats.Save, error) {
	const mostBytes = 8 << 20
	var saves [3]formats.Save
	part := n.outer.value
	for i := range saves {
		part = n.deepen(part)
		var err error
		if saves[i], err = s.encode(s.Value.WithAt(n.outer.pointer, part)); err != nil {
			return nil, ErrDoesNotFit
		}
	}
	f, second, ok := s.changedFile(saves[0], saves[1])
	if !ok {
		return nil, ErrDoesNotFit
	}
	room := mostBytes
	if s.Limits.Size > 0 {
		room = min(room, s.Limits.Size/2)
	}
	one, two, three := f.plain.data, second.plain.data, s.openFile(saves[2], f.index).plain.data
	pump := pumping(one, two, three)
	if pump == nil {
		return nil, ErrDoesNotFit
	}
	return f.with(f.plain, pump(min(format.Deepest, room/(len(two)-len(one)))))
}

// holdingOnly returns a small value of s's type, and the pointer in it that leads to inner's place.
func (s *site) holdingOnly(inner *site) (schema.Value, string) {
	part, pointer := inner.value, ""
	for at := inner; at != s; at = at.parent {
		key := strings.TrimPrefix(at.pointer, at.parent.pointer)
		switch {
		case at.parent.is(schema.KindList, schema.KindSet):
			part, key = schema.List(part), "/0"
		case at.parent.is(schema.KindMap):
			part = schema.Object().WithAt(key, part)
		case at.parent.is(schema.KindStruct):
			part = at.parent.typ.Zero().WithAt(key, part)
		default:
			part = at.parent.value.WithAt(key, part)
		}
		pointer = key + pointer
	}
	return part, pointer
}

// pumping finds the opening and closing bytes that turn one into two and two into three. It returns nil if there are none.
func pumping(one, two, three []byte) func(levels int) []byte {
	added, start := len(two)-len(one), format.SharedStart(one, two)
	if added <= 0 {
		return nil
	}
	end := len(one)
	for end > start && one[end-1] == two[end-1+added] {
		end--
	}
	for width := range added + 1 {
		opening, closing := two[start:start+width], two[end+width:end+added]
		pump := func(levels int) []byte {
			return slices.Concat(one[:start], bytes.Repeat(opening, levels), one[start:end], bytes.Repeat(closing, levels), one[end:])
		}
		if bytes.HasPrefix(two[start+width:], one[start:end]) && bytes.Equal(pump(2), three) {
			return pump
		}
	}
	return nil
}
