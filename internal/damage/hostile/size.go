package hostile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

// largestLimit is the largest size limit that is tested.
const largestLimit = 256 << 20

// Full names the mutant that fills a save with text, which a migration or a wordier writer takes past the limit.
const Full = "full"

// A filler makes a valid save longer by about that many bytes. It returns the save, and its file at every level.
type filler func(bytes int) (save formats.Save, stages [][]byte, err error)

// sizeMutants come up to the size limit from both sides. A save's size is that of its file, or what that inflates to if that is more.
func (s *BaseSave) sizeMutants(f *file) []Mutant {
	limit := s.Limits.Size
	if limit == 0 || limit > largestLimit || !f.isVital() {
		return nil
	}
	// A loader may count each file of a folder or their sum, so a save that must load is within the limit either way.
	others := 0
	for i := range s.Save {
		if i != f.index {
			others += max(len(s.Save[i].Data), len(s.openFile(s.Save, i).plain.data))
		}
	}
	outside := &level{}
	mutant := func(m Mutation, fill filler, size int) Mutant {
		m.Large = true
		return f.mutant(outside, m, func() (formats.Save, error) { return f.sized(fill, size, m.Demand == MustRefuse) })
	}
	var all []Mutant
	padding, text := f.padding(), s.longText(f)
	if text != nil {
		full := Mutation{Name: Full, What: fmt.Sprintf("with text that fills it to the limit of %d bytes", limit), Demand: MustSurvive}
		all = append(all, mutant(full, text, limit-others))
	}
	if padding == nil {
		padding = text
	}
	if padding == nil {
		return all
	}
	at := mutant(Mutation{Name: "at-size-limit", What: fmt.Sprintf("padded to its limit of %d bytes", limit), Demand: MustLoad, Breach: TooLarge}, padding, limit-others)
	at.Control = func() (formats.Save, error) {
		save, _, err := padding(1)
		return save, err
	}
	past := Mutation{Name: "past-size-limit", What: fmt.Sprintf("padded to just over %d bytes", limit), Demand: MustRefuse, Breach: TooLarge}
	if f.plain.isCompressed() {
		past.What = fmt.Sprintf("that inflates to just over %d bytes", limit)
	}
	return append(all, at, mutant(past, padding, limit+1))
}

func (f *file) padding() filler {
	if f.syntax.Damage.Pad == nil {
		return nil
	}
	return func(size int) (formats.Save, [][]byte, error) {
		stages, err := f.plain.packed(f.syntax.Damage.Pad(f.plain.data, size))
		if err != nil {
			return nil, nil, err
		}
		save, err := f.with(&level{}, stages[len(stages)-1])
		return save, stages, err
	}
}

// longText fills the first text in the file that the schema leaves free.
func (s *BaseSave) longText(f *file) filler {
	if s.Schema == nil || !s.Value.Exists() {
		return nil
	}
	for _, at := range sitesOf(s.root(), s.Value) {
		if !at.isFreeText() || formats.FileAt(s.root(), at.pointer) != f.name() {
			continue
		}
		return func(letters int) (formats.Save, [][]byte, error) {
			save, err := s.With(Edit{Pointer: at.pointer, Part: schema.String(at.value.Text() + strings.Repeat("a", max(letters, 1)))})
			if err != nil || len(save) != len(s.Save) {
				return nil, nil, ErrDoesNotFit
			}
			var stages [][]byte
			for l := s.openFile(save, f.index).plain; l != nil; l = l.outer {
				stages = append(stages, l.data)
			}
			return save, stages, nil
		}
	}
	return nil
}

func (s *site) isFreeText() bool {
	t, f := s.typ, s.field
	return s.is(schema.KindString) && t.Length == nil && !t.Const.Exists() && len(t.Values)+len(t.Seen) == 0 && t.Content == "" &&
		f != nil && !f.ID && !f.Volatile && f.Is+f.Check == ""
}

// sized returns the longest save within a size, or with atLeast the shortest that reaches it.
func (f *file) sized(fill filler, size int, atLeast bool) (formats.Save, error) {
	const mostTries, step = 6, 3 * 64
	measure := func(n int) (formats.Save, int, error) {
		save, stages, err := fill(n)
		return save, f.sizeOf(stages, atLeast), err
	}
	_, first, err := measure(1)
	_, second, _ := measure(1 + step)
	if err != nil || second <= first || first > size {
		return nil, ErrDoesNotFit
	}
	// Base64 and UTF-16 grow faster than what they hold, and a length prefix grows now and then.
	var best formats.Save
	n, got := 1, first
	for try := 0; try < mostTries && (got != size || best == nil); try++ {
		n = max(1, n+cmp.Or((size-got)*step/(second-first), cmp.Compare(size, got)))
		var save formats.Save
		if save, got, err = measure(n); err != nil {
			return nil, err
		}
		if got == size || got > size == atLeast {
			best = save
		}
	}
	if best == nil || !f.keepsSize(best, size) {
		return nil, ErrDoesNotFit
	}
	return best, nil
}

// sizeOf is the largest of a file's sizes. A game's own format that compresses may count
// a header that its JSON does not show, so it is given some room on either side.
func (f *file) sizeOf(stages [][]byte, atLeast bool) int {
	const unseenHeader = 256
	size := 0
	for _, stage := range stages {
		size = max(size, len(stage))
	}
	switch {
	case len(stages) == 0 || !f.plain.isWithin(customLayer) || len(stages[len(stages)-1]) == size:
		return size
	case atLeast:
		return size - unseenHeader
	}
	return size + unseenHeader
}

// keepsSize reports whether the padding is still there after a game's own encoder, which may drop white space.
func (f *file) keepsSize(save formats.Save, size int) bool {
	if !f.plain.isWithin(customLayer) || len(save[f.index].Data) >= size {
		return true
	}
	back, _ := f.open(save[f.index].Data)
	return len(back.data) > size/2
}
