package hostile

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
)

// Choices are a fuzzer's bytes, read as decisions. Once they run out, every decision is 0.
type Choices []byte

// Seeded returns choices that depend only on a seed and an index.
func Seeded(seed int64, index int) Choices {
	const words = 8
	rng := rand.New(rand.NewPCG(uint64(seed), uint64(index)))
	var c Choices
	for range words {
		c = binary.LittleEndian.AppendUint64(c, rng.Uint64())
	}
	return c
}

// Below returns a number from 0 to n-1, and uses up as few bytes as can tell them apart.
func (c *Choices) Below(n int) int {
	var chosen uint64
	for span := n - 1; span > 0 && len(*c) > 0; span >>= 8 {
		chosen, *c = chosen<<8|uint64((*c)[0]), (*c)[1:]
	}
	return int(chosen % uint64(max(n, 1)))
}

// Draw returns one of the attacks, which are the subject's and not empty. It may join several
// edits, or cut or change bytes at any place inside a file's wrappers, which no listed attack does.
func (s *Subject) Draw(attacks []Attack, c *Choices) Attack {
	const mostEdits = 4
	way, a := c.Below(4), attacks[c.Below(len(attacks))]
	switch {
	case way == 3 && s.Save.Size() > 0:
		return s.drawBytes(c)
	case way == 0 || !a.Combines:
		return a
	}
	edits, names, words := []Edit{*a.Edit}, []string{a.Name}, []string{a.What}
	for range 1 + c.Below(mostEdits-1) {
		if more := attacks[c.Below(len(attacks))]; more.Combines && !slices.ContainsFunc(edits, more.Edit.Overlaps) {
			edits, names, words = append(edits, *more.Edit), append(names, more.Name), append(words, more.What)
		}
	}
	a.Name, a.What, a.Combines = strings.Join(names, "+"), strings.Join(words, ", and "), false
	a.Make = func() (formats.Save, error) { return s.With(edits...) }
	return a
}

func (s *Subject) drawBytes(c *Choices) Attack {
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
		return f.attacks(l, []Damage{truncation("cut", l.data, at, f.mayBeWhole(l))})[0]
	}
	const mostBytes = 8
	removed, added := min(c.Below(mostBytes), len(l.data)-at), make([]byte, c.Below(mostBytes))
	for i := range added {
		added[i] = byte(c.Below(256))
	}
	return f.attacks(l, []Damage{survived("changed-bytes", "with some bytes changed", func() []byte {
		return slices.Concat(l.data[:at], added, l.data[at+removed:])
	})})[0]
}
