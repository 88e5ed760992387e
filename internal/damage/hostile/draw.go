package hostile

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
)

// Choices are a fuzzer's bytes, read as decisions. Once they run out, every decision is 0.
type Choices []byte

// Below returns a number from 0 to n-1, and uses up as few bytes as can tell them apart.
func (c *Choices) Below(n int) int {
	var chosen uint64
	for span := n - 1; span > 0 && len(*c) > 0; span >>= 8 {
		chosen, *c = chosen<<8|uint64((*c)[0]), (*c)[1:]
	}
	return int(chosen % uint64(max(n, 1)))
}

// Draw returns one of the mutants, which are the base save's and not empty. It may join several
// edits, or cut or change bytes at any place inside a file's wrappers, which no listed mutant does.
func (s *BaseSave) Draw(mutants []Mutant, c *Choices) Mutant {
	const mostEdits = 4
	way, a := c.Below(4), mutants[c.Below(len(mutants))]
	switch {
	case way == 3 && s.Save.Size() > 0:
		return s.drawBytes(c)
	case way == 0 || !a.Combines:
		return a
	}
	edits, names, words := []Edit{*a.Edit}, []string{a.Name}, []string{a.What}
	for range 1 + c.Below(mostEdits-1) {
		if more := mutants[c.Below(len(mutants))]; more.Combines && !slices.ContainsFunc(edits, more.Edit.Overlaps) {
			edits, names, words = append(edits, *more.Edit), append(names, more.Name), append(words, more.What)
		}
	}
	a.Name, a.What, a.Combines = strings.Join(names, "+"), strings.Join(words, ", and "), false
	a.Make = func() (formats.Save, error) { return s.With(edits...) }
	return a
}

func (s *BaseSave) drawBytes(c *Choices) Mutant {
	index := c.Below(len(s.Save))
	for len(s.Save[index].Data) == 0 {
		index = (index + 1) % len(s.Save)
	}
	f := s.openFile(s.Save, index)
	l := f.plain
	for l.outer != nil && (len(l.data) == 0 || c.Below(4) == 3) {
		l = l.outer
	}
	at := c.Below(len(l.data))
	if c.Below(4) == 3 && at > 0 {
		return f.mutants(l, []Damage{truncation("cut", l.data, at, f.mayBeWhole(l))})[0]
	}
	const mostBytes = 8
	removed, added := min(c.Below(mostBytes), len(l.data)-at), make([]byte, c.Below(mostBytes))
	for i := range added {
		added[i] = byte(c.Below(256))
	}
	return f.mutants(l, []Damage{survived("changed-bytes", "with some bytes changed", func() []byte {
		return slices.Concat(l.data[:at], added, l.data[at+removed:])
	})})[0]
}

// Bytes returns one of the save's files, as it is or inside all its wrappers, and a way to make a mutant of other bytes in their place.
func (s *BaseSave) Bytes(index int, inside bool) (data []byte, rewrite func([]byte) Mutant) {
	f := s.openFile(s.Save, index)
	l := f.plain
	for !inside && l.outer != nil {
		l = l.outer
	}
	return l.data, func(changed []byte) Mutant {
		return f.mutants(l, []Damage{survived("changed-bytes", "with some bytes changed", func() []byte { return changed })})[0]
	}
}
