package hostile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// recursionMutants nest each type that can hold itself, and each free-form value. That reaches the
// loader's own recursion and its writer's, where an unknown member reaches only its parser's.
func (s *BaseSave) recursionMutants() []Mutant {
	var all []Mutant
	for _, at := range sitesOf(s.root(), s.Value) {
		n, fits := nestingAt(at)
		if !fits {
			continue
		}
		e := at.edits([]change{{name: "deep-recursion", words: n.words, part: at.value}})[0]
		e.Large = true
		all = append(all, Mutant{
			Mutation: e.Mutation, File: formats.FileAt(s.root(), e.Pointer), Edit: &e,
			Make: func() (formats.Save, error) { return s.withRecursion(n) },
		})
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
