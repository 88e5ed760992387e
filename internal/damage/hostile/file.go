package hostile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// A file is one file of a save, with its layers taken off.
type file struct {
	save   formats.Save
	index  int
	field  *schema.Field // in a folder, if the schema names the file
	format formats.Format
	root   *schema.Type
	layers []Layer
	plain  *level
	syntax *format.Definition // of plain; opaque if a layer would not come off
}

func (s *BaseSave) openFile(save formats.Save, index int) *file {
	f := &file{save: save, index: index, format: s.Format, root: s.root()}
	if formats.IsFolder(f.root) {
		f.field, _ = filefield.Owner(f.root.Fields, save[index].Name)
		f.format, f.root = fileFormat(s.Format, f.field)
	}
	layers, syntax := layersOf(f.format, f.root)
	f.layers, f.syntax = layers, registry.Named(syntax)
	if f.syntax.Text {
		f.layers = append(f.layers, textEncoding)
	}
	var opened bool
	if f.plain, opened = f.open(save[index].Data); !opened {
		f.syntax = registry.Opaque
	}
	return f
}

func fileFormat(usual formats.Format, field *schema.Field) (formats.Format, *schema.Type) {
	if field == nil {
		return formats.DetectWithin(nil, limit.Of(usual)), nil
	}
	if own, err := formats.ParseWithin(field.Format, limit.Of(usual)); err == nil && field.Format != usual.Name() {
		return own, filefield.Content(field)
	}
	return usual, filefield.Content(field)
}

// with returns the save with other bytes at one of the file's levels.
func (f *file) with(l *level, data []byte) (formats.Save, error) {
	packed, err := l.file(data)
	if err != nil {
		return nil, err
	}
	save := slices.Clone(f.save)
	save[f.index].Data = packed
	return save, nil
}

func (f *file) name() string { return f.save[f.index].Name }

// pattern is the path of what the file holds.
func (f *file) pattern() string {
	switch {
	case f.field == nil && f.name() != "":
		return schema.Join("", f.name())
	case f.field == nil:
		return ""
	case filefield.IsMap(f.field):
		return schema.Join("", f.field.Name) + "/*"
	}
	return schema.Join("", f.field.Name)
}

// isVital reports whether a loader has to notice damage to the file. It may never read a thumbnail, or may do without an optional file.
func (f *file) isVital() bool {
	if len(f.save.Files()) == 1 {
		return true
	}
	if f.field == nil || formats.IsOpaque(f.format) {
		return false
	}
	return !f.field.Omittable && !f.field.Volatile && f.field.Type.Kind != schema.KindOptional
}

const mostFiles = 32

// FileMutants returns the mutants of the save's bytes. Of files that share a pattern, only the first is damaged.
func (s *BaseSave) FileMutants() []Mutant {
	var all []Mutant
	seen := map[string]bool{}
	for i, entry := range s.Save {
		if entry.IsFolder() || len(seen) == mostFiles {
			continue
		}
		if f := s.openFile(s.Save, i); !seen[f.pattern()] {
			seen[f.pattern()] = true
			all = append(all, s.mutantsOf(f)...)
		}
	}
	return append(all, s.folderMutants()...)
}

func (s *BaseSave) mutantsOf(f *file) []Mutant {
	var all []Mutant
	for l := f.plain; l != nil; l = l.outer {
		if l.inside != textEncoding.Name {
			all = slices.Concat(f.mutants(l, ByteDamage(l.data, f.mayBeWhole(l))), f.bomb(l), all)
		}
	}
	all = append(all, f.mutants(f.plain, SyntaxDamage(f.syntax, f.plain.data, s.Limits))...)
	all = append(all, f.mutants(f.plain, callDamage(f.syntax, f.plain.data, s.Canaries))...)
	if !f.syntax.Text {
		all = append(all, f.mutants(f.plain, lengthDamage(f.plain.data))...)
	} else if f.plain.isWithin(customLayer) {
		outside := &level{data: f.save[f.index].Data}
		all = append(all, f.mutants(outside, lengthDamage(outside.data))...)
	}
	return slices.Concat(all, s.sizeMutants(f), f.pickleMutants(s.Canaries))
}

// bomb returns, for a compressed level, a file that starts like the save and then inflates without end.
func (f *file) bomb(l *level) []Mutant {
	const megabytes = 512
	if l.wrapper().Bomb == nil {
		return nil
	}
	start := l.data[:min(len(l.data), bytes.IndexByte(l.data, '"')+1, 64)] // inside the first quoted text
	m := Mutation{Name: "bomb", What: fmt.Sprintf("that inflates to %d MB", megabytes), Demand: MustSurvive}
	return []Mutant{f.mutant(l.outer, m, func() (formats.Save, error) { return f.with(l.outer, l.wrapper().Bomb(start, megabytes)) })}
}

func (f *file) mutants(l *level, damage []Damage) []Mutant {
	mutants := make([]Mutant, len(damage))
	for i, d := range damage {
		mutants[i] = f.mutant(l, d.Mutation, func() (formats.Save, error) { return f.faithfully(l, d) })
		if d.Control != nil {
			mutants[i].Control = func() (formats.Save, error) { return f.with(l, d.Control()) }
		}
	}
	return mutants
}

func (f *file) mutant(l *level, m Mutation, save func() (formats.Save, error)) Mutant {
	m.Pattern = f.pattern()
	if !f.isVital() {
		m = m.relaxed()
	}
	switch {
	case l.inside == customLayer:
		m.What += " before its encoding"
	case l.outer != nil && l.inside != textEncoding.Name:
		m.What += " " + l.where()
	}
	for ; l.outer != nil; l = l.outer {
		m.Name = l.inside + "/" + m.Name
	}
	if f.name() != "" {
		m.What = "with a file, " + f.name() + ", " + m.What
	}
	return Mutant{Mutation: m, File: f.name(), Make: save}
}

// faithfully gives up on a demand if the game's own encoder, which may parse what it is given, did not keep the damage.
func (f *file) faithfully(l *level, d Damage) (formats.Save, error) {
	data := d.Make()
	save, err := f.with(l, data)
	if err != nil || d.Demand == MustSurvive || !l.isWithin(customLayer) {
		return save, err
	}
	back, _ := f.open(save[f.index].Data)
	for ; back != nil; back = back.outer {
		if slices.Equal(back.data, data) {
			return save, nil
		}
	}
	return nil, ErrDoesNotFit
}

// mayBeWhole says of the start of a level's bytes whether it could be a save in its own right.
func (f *file) mayBeWhole(l *level) func([]byte) bool {
	return func(rest []byte) bool {
		isMost := len(rest) > len(l.data)/2
		if formats.IsOpaque(f.format) || (l == f.plain && f.syntax.Damage.MayEndEarly && f.hasOptionalTail()) {
			return isMost // nothing is known of its tail, or it may have none
		}
		data, err := l.file(rest)
		if err == nil {
			_, err = f.format.Decode(data, f.root)
		}
		return err == nil || (errors.Is(err, errors.ErrUnsupported) && isMost)
	}
}

func (f *file) hasOptionalTail() bool {
	return f.root != nil && len(f.root.Fields) > 0 && f.root.Fields[len(f.root.Fields)-1].Omittable
}

func (s *BaseSave) folderMutants() []Mutant {
	if !s.Save.IsFolder() {
		return nil
	}
	whole := func(m Mutation, save formats.Save) Mutant {
		return Mutant{Mutation: m, Make: func() (formats.Save, error) { return save, nil }}
	}
	emptied := slices.Clone(s.Save)
	for i := range emptied {
		emptied[i].Data = nil
	}
	all := []Mutant{
		whole(Mutation{Name: "all-empty", What: "whose files are all empty", Demand: MustRefuse, Breach: Empty}, emptied),
		whole(Mutation{Name: "no-files", What: "with no files", Demand: MustSurvive}, formats.Folder()),
	}
	if formats.IsFolder(s.root()) {
		return all // a missing file is a missing field
	}
	for i, entry := range s.Save[:min(len(s.Save), mostFiles)] {
		m := Mutation{Name: "missing", Pattern: schema.Join("", entry.Name), What: "without " + entry.Name, Demand: MustSurvive}
		all = append(all, whole(m, formats.Folder(slices.Delete(slices.Clone(s.Save), i, i+1)...)))
	}
	return all
}
