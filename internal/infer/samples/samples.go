// Package samples gathers the saves in a file or folder, as people keep them.
package samples

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// ErrUnreadable marks a file that starts like a known format and then breaks its rules.
var ErrUnreadable = errors.New("cannot be read")

// A Save is one file or folder that is taken for a save.
type Save struct {
	Path   string
	Name   string // a slash path under the folder that was read, or the file's own name
	Data   []byte
	Format formats.Format
	Value  schema.Value // the zero Value unless the format describes itself
	// IsExcerpt means that Data is gone, and Value is what [Options.Cut] has left. [Save.Whole] reads it again.
	IsExcerpt bool

	plain    []byte // Data out of its wrappers, if it has a value
	isBinary bool

	// A folder has these in place of Data. Each field has a Name, a File and a Format.
	Folder formats.Save
	Fields []*schema.Field
	parts  []Save
}

// A Skip is a file that is not taken for a save.
type Skip struct {
	File  string `json:"file"`
	Cause string `json:"cause"`
}

// A Set is what one path holds. It has at least one save, and either all have values or none.
type Set struct {
	Path     string
	IsFolder bool
	Saves    []Save
	Skipped  []Skip
	// Unparsed holds the skipped files that are named as the saves are, and have no values to read. A game may well load them.
	Unparsed []Save

	damaged int // files of a known format that could not be read
}

// Options say how to read.
type Options struct {
	Format formats.Format // nil detects each file's
	// Likely, in place of Format, is for each file that it reads, or that has no other.
	Likely formats.Format
	Limits limit.Limits
	// Ignore lists files and folders to pass over without a word.
	Ignore []string
	// Cut, if set, may give an excerpt to hold in place of a file, which has that size out of its wrappers.
	Cut func(save schema.Value, size int) (_ schema.Value, isCut bool)
}

// Read reads a file, which must be a save, or the saves in a folder and below it.
func Read(name string, options Options) (*Set, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, shortpath.Error(name, err)
	}
	r := reader{Options: options, set: &Set{Path: name, IsFolder: info.IsDir()}}
	if info.IsDir() {
		err = r.addFolder(name, "", info)
		r.set.readAlike()
		r.set.dropOddOnes()
	} else {
		err = r.addFile(name, filepath.Base(name), info)
	}
	if err != nil {
		return nil, shortpath.Error(name, err)
	}
	if len(r.set.Saves) == 0 {
		return nil, r.set.emptyError()
	}
	return r.set, nil
}

// Values returns the content of each save that has any.
func Values(saves []Save) []schema.Value {
	var values []schema.Value
	for _, save := range saves {
		if save.Value.Exists() {
			values = append(values, save.Value)
		}
	}
	return values
}

// Fields returns the files that any of the saves has, if they are folders, as fields of a root.
func Fields(saves []Save) []*schema.Field {
	var all schema.Type
	for _, save := range saves {
		for _, field := range save.Fields {
			if all.Field(field.Name) == nil {
				all.Fields = append(all.Fields, field)
			}
		}
	}
	return all.Fields
}

type reader struct {
	Options
	set     *Set
	visited []fs.FileInfo
}

func (r *reader) addFolder(folder, name string, info fs.FileInfo) error {
	if slices.ContainsFunc(r.visited, func(other fs.FileInfo) bool { return os.SameFile(other, info) }) {
		return errors.New("a link to a folder that was already read")
	}
	r.visited = append(r.visited, info)
	entries, err := os.ReadDir(folder)
	if project := registry.ProjectIn(folder); project != nil {
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !project.Engine.IsStored(e.Name()) })
	}
	for _, entry := range entries {
		file := filepath.Join(folder, entry.Name())
		switch err := r.addEntry(file, path.Join(name, entry.Name())); {
		case errors.Is(err, lfs.ErrPointer):
			return shortpath.Error(entry.Name(), err)
		case err != nil:
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			r.set.Skipped = append(r.set.Skipped, Skip{file, err.Error()})
		}
	}
	return err
}

func (r *reader) addEntry(file, name string) error {
	if strays.IsStray(file) {
		return errors.New("not a save, by its name")
	}
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return err
	case r.ignores(info):
		return nil
	case info.IsDir():
		return r.addFolder(file, name, info)
	}
	return r.addFile(file, name, info)
}

func (o Options) ignores(info fs.FileInfo) bool {
	return slices.ContainsFunc(o.Ignore, func(name string) bool {
		other, err := os.Stat(name)
		return err == nil && os.SameFile(other, info)
	})
}

func (r *reader) addFile(file, name string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	data, err := r.Limits.ReadFile(file)
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the file is empty")
	}
	save := Save{Path: file, Name: name, Data: data, Format: r.Format}
	if save.Format == nil {
		save.Format = r.formatOf(name, data)
	}
	err = save.decode()
	save.isBinary = !save.Value.Exists() && !utf8.Valid(data)
	r.cut(&save)
	if err != nil {
		r.set.damaged++
		r.set.Unparsed = append(r.set.Unparsed, save)
		return err
	}
	r.set.Saves = append(r.set.Saves, save)
	return nil
}

// cut leaves an engine's own files whole, as its rules read them in their own way.
func (o Options) cut(save *Save) {
	if hooks := registry.Of(save.Format).Engine; o.Cut == nil || hooks.Diff != nil || hooks.NoSchema {
		return
	}
	if excerpt, isCut := o.Cut(save.Value, max(len(save.Data), len(save.plain))); isCut {
		save.Value, save.IsExcerpt, save.Data, save.plain = excerpt, true, nil, nil
	}
}

// Whole returns the save with all its bytes and values.
func (s Save) Whole() (whole Save, err error) {
	if !s.IsExcerpt {
		return s, nil
	}
	s.IsExcerpt = false
	s.Data, err = limit.Of(s.Format).ReadFile(s.Path)
	if err == nil {
		err = s.decode()
	}
	return s, err
}

func (o Options) formatOf(name string, data []byte) formats.Format {
	detected, _ := formats.DetectNamed(name, data, o.Limits) // what is not as its name says is opaque
	if o.Likely == nil {
		return detected
	}
	if _, err := o.Likely.Decode(data, nil); err == nil || formats.IsOpaque(detected) {
		return o.Likely
	}
	return detected
}

func (s *Save) decode() (err error) {
	if !formats.SelfDescribing(s.Format) {
		return nil
	}
	if s.Value, s.plain, err = formats.Read(s.Format, s.Data, nil); err != nil {
		return fmt.Errorf("%w as %s: %w", ErrUnreadable, s.Format.Name(), err)
	}
	s.Value = formats.Unfolded(s.Format, s.Value)
	return nil
}

// readAlike gives the format of one save to those that only passed for another, as JSON lines of one line do.
func (s *Set) readAlike() {
	tried := map[[2]string]bool{}
	for _, model := range s.Saves {
		passesFor, sort := registry.Of(model.Format).MayPassFor, [2]string{model.Format.Name(), path.Ext(model.Name)}
		if passesFor == "" || tried[sort] {
			continue
		}
		tried[sort] = true
		for i, save := range s.Saves {
			if registry.Of(save.Format).Name != passesFor || isSideFile(save) || path.Ext(save.Name) != path.Ext(model.Name) {
				continue
			}
			save, err := save.Whole()
			save.Format = model.Format
			if err == nil && save.decode() == nil {
				s.Saves[i] = save
			}
		}
	}
}

func (s *Set) emptyError() error {
	const mostListed = 5
	var message strings.Builder
	for _, skip := range s.Skipped[:min(len(s.Skipped), mostListed)] {
		fmt.Fprintf(&message, "\n  %s: %s", skip.File, skip.Cause)
	}
	if more := len(s.Skipped) - mostListed; more > 0 {
		fmt.Fprintf(&message, "\n  and %d more", more)
	}
	if s.damaged > 0 {
		return fmt.Errorf("%s: the saves in this folder %w%s", s.Path, ErrUnreadable, message.String())
	}
	return fmt.Errorf("%s: no saves in this folder%s", s.Path, message.String())
}

// dropOddOnes skips the files of a folder that are unlike its saves, such as
// thumbnails, notes and settings.
func (s *Set) dropOddOnes() {
	hasValue := func(save Save) bool { return save.Value.Exists() }
	isBinary := func(save Save) bool { return save.isBinary }
	readable := s.count(hasValue)
	switch {
	case readable > 0 && s.count(isBinary) > readable && s.count(isSideFile) >= readable:
		s.drop(hasValue, "the folder's saves are opaque, and this file is not")
	case readable > 0 || s.damaged > s.count(isBinary):
		s.Unparsed = append(s.Unparsed, slices.DeleteFunc(slices.Clone(s.Saves), hasValue)...)
		s.drop(func(save Save) bool { return !hasValue(save) }, "not in the format of the other saves")
		s.dropOddShapes()
	}
	s.Unparsed = slices.DeleteFunc(s.Unparsed, func(odd Save) bool {
		isNamedAlike := func(save Save) bool { return strings.EqualFold(path.Ext(save.Name), path.Ext(odd.Name)) }
		return isSideFile(odd) || s.count(isNamedAlike) == 0
	})
}

func isSideFile(save Save) bool { return strays.IsSideFile(save.Name) }

// dropOddShapes skips the files that are like no other, if the rest are alike.
func (s *Set) dropOddShapes() {
	if len(s.Saves) < 2 {
		return
	}
	holders := map[string]int{}
	for _, save := range s.Saves {
		for key := range topKeys(save.Value) {
			holders[key]++
		}
	}
	isAlone := func(save Save) bool {
		keys, shared := topKeys(save.Value), 0
		for key := range keys {
			if holders[key] > 1 {
				shared++
			}
		}
		// One shared key may be no more than the stamp.
		return shared == 0 || (shared == 1 && len(keys) > 1 && isSideFile(save))
	}
	isOdd := isAlone
	if 2*s.count(isAlone) >= len(s.Saves) {
		isOdd = func(save Save) bool { return isAlone(save) && isSideFile(save) }
	}
	if s.count(isOdd) < len(s.Saves) {
		s.drop(isOdd, "its keys are not those of the other saves")
	}
}

func topKeys(v schema.Value) map[string]bool {
	keys := map[string]bool{}
	if v.Kind() == schema.ListValue {
		keys["[]"] = true
	}
	for _, m := range v.Members() {
		keys[strings.ToLower(m.Key)] = true
	}
	return keys
}

func (s *Set) count(counts func(Save) bool) int {
	n := 0
	for _, save := range s.Saves {
		if counts(save) {
			n++
		}
	}
	return n
}

func (s *Set) drop(odd func(Save) bool, cause string) {
	s.Saves = slices.DeleteFunc(s.Saves, func(save Save) bool {
		if !odd(save) {
			return false
		}
		s.Skipped = append(s.Skipped, Skip{save.Path, cause})
		return true
	})
}
