package hostile

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

// A BaseSave is a valid save to damage.
type BaseSave struct {
	Format formats.Format
	// Schema may be nil, and Value absent if the format is opaque.
	Schema *schema.Schema
	Value  schema.Value
	Save   formats.Save
	Limits Limits
	// Canaries are the names of a type that a save must not get built.
	Canaries []string

	// underived is set once it is known that no field follows from others.
	underived bool
}

// A Mutant is a mutation of a whole save.
type Mutant struct {
	Mutation
	// File is the damaged one, in a folder.
	File string
	// Edit is the change, if it is to the value or to the way that one part of the value is stored.
	Edit *Edit
	// Combines means that the mutant is no more than its Edit, so that [BaseSave.With] can join it with others.
	Combines bool
	// Make returns [ErrDoesNotFit] if the format cannot express the mutant.
	Make func() (formats.Save, error)
	// Control, if set, makes the mildest save of the kind. [MustLoad] holds only for a loader that accepts it.
	Control func() (formats.Save, error)
}

// Mutants returns every mutant of the save. Name and Pattern together tell them apart.
func (s *BaseSave) Mutants() []Mutant { return slices.Concat(s.FileMutants(), s.FieldMutants()) }

// FieldMutants returns the mutants of each field that the value has.
func (s *BaseSave) FieldMutants() []Mutant {
	if !s.Value.Exists() {
		return nil
	}
	s.underived = s.Schema == nil || !slices.ContainsFunc(s.Schema.Types(), func(t *schema.Type) bool {
		return slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return f.Is != "" })
	})
	var all []Mutant
	for _, e := range slices.Concat(Edits(s.root(), s.Value), Smuggling(s.root(), s.Value, s.Canaries)) {
		m := s.mutantOf(e, func() (formats.Save, error) { return s.With(e) })
		m.Combines = true
		all = append(all, m)
	}
	return slices.Concat(all, s.countMutants(), s.recursionMutants())
}

func (s *BaseSave) mutantOf(e Edit, save func() (formats.Save, error)) Mutant {
	return Mutant{Mutation: e.Mutation, File: formats.FileAt(s.root(), e.Pointer), Edit: &e, Make: save}
}

func (s *BaseSave) root() *schema.Type {
	if s.Schema == nil {
		return nil
	}
	return s.Schema.Root
}

// With returns the save with edits made to its value, or [ErrDoesNotFit].
func (s *BaseSave) With(edits ...Edit) (formats.Save, error) {
	apply := func(v schema.Value) schema.Value {
		for _, e := range edits {
			v = e.Apply(v)
		}
		return v
	}
	v := apply(s.Value)
	if s.Schema != nil && !s.underived {
		// What follows from other fields, such as a checksum, is worked out again, so that the damage gets past it.
		v = apply(s.Schema.Settle(v))
	}
	save, err := s.encode(v)
	if err != nil || save.Equal(s.Save) {
		return nil, ErrDoesNotFit
	}
	if slices.ContainsFunc(edits, func(e Edit) bool { return e.isEscaped }) {
		return s.respelt(save)
	}
	return save, nil
}

func (s *BaseSave) encode(v schema.Value) (formats.Save, error) {
	return formats.EncodeSave(s.Format, v, s.root())
}

func (s *BaseSave) respelt(save formats.Save) (formats.Save, error) {
	for i := range save {
		if f := s.openFile(save, i); f.syntax.Text && markedKey.Match(f.plain.data) {
			return f.with(f.plain, withEscapes(f.plain.data))
		}
	}
	return nil, ErrDoesNotFit
}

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
	return f.changed(l, func() []byte { return slices.Concat(l.data[:at], added, l.data[at+removed:]) })
}

func (f *file) changed(l *level, data func() []byte) Mutant {
	return f.mutants(l, []Damage{survived("changed-bytes", "with some bytes changed", data)})[0]
}

// Bytes returns one of the save's files, as it is or inside all its wrappers, and a way to make a mutant of other bytes in their place.
func (s *BaseSave) Bytes(index int, inside bool) (data []byte, rewrite func([]byte) Mutant) {
	f := s.openFile(s.Save, index)
	l := f.plain
	for !inside && l.outer != nil {
		l = l.outer
	}
	return l.data, func(changed []byte) Mutant { return f.changed(l, func() []byte { return changed }) }
}
