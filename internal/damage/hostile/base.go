package hostile

import (
	"bytes"
	"slices"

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
	// Combines means that the mutant is no more than its Edit, so that [Subject.With] can join it with others.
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
		all = append(all, Mutant{
			Mutation: e.Mutation, File: formats.FileAt(s.root(), e.Pointer), Edit: &e, Combines: true,
			Make: func() (formats.Save, error) { return s.With(e) },
		})
	}
	return slices.Concat(all, s.countMutants(), s.recursionMutants())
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
	if err != nil || sameSave(save, s.Save) {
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

func sameSave(a, b formats.Save) bool {
	return slices.EqualFunc(a, b, func(x, y formats.File) bool { return x.Name == y.Name && bytes.Equal(x.Data, y.Data) })
}

func (s *BaseSave) respelt(save formats.Save) (formats.Save, error) {
	for i := range save {
		if f := s.openFile(save, i); f.syntax.Text && markedKey.Match(f.plain.data) {
			return f.with(f.plain, withEscapes(f.plain.data))
		}
	}
	return nil, ErrDoesNotFit
}
