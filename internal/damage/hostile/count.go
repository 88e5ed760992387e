package hostile

import (
	"encoding/binary"
	"math"
	"slices"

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
			e := at.edits([]change{{name: c.name, words: c.words, part: longer}})[0]
			e.Count = true
			all = append(all, Mutant{
				Mutation: e.Mutation, File: formats.FileAt(s.root(), e.Pointer), Edit: &e,
				Make: func() (formats.Save, error) { return s.withCount(e, c.count) },
			})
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
		return f.with(f.plain, setCount(data, changed.plain.data, count))
	}
	at := format.SharedStart(data, changed.plain.data)
	if at == len(data) {
		return nil, ErrDoesNotFit
	}
	if longer.Type.Wire == "varint" {
		_, width := binary.Uvarint(data[at:])
		return f.with(f.plain, slices.Concat(data[:at], binary.AppendUvarint(nil, count), data[at+max(width, 1):]))
	}
	width := map[string]int{"int8": 1, "uint8": 1, "int16": 2, "uint16": 2, "int64": 8, "uint64": 8}[longer.Type.Wire]
	if width == 0 {
		width = 4
	}
	if width < 4 && count != math.MaxUint64 {
		count = 1<<(8*width-1) - 1
	}
	return f.with(f.plain, overwritten(data, at, binary.LittleEndian.AppendUint64(nil, count)[:width]))
}
