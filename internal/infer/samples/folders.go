package samples

import (
	"encoding/base64"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/schema"
)

// ReadFolders reads saves that are folders. The path is one such save, or holds
// several and nothing else. A file is read as by [Read]. The saves have no
// values until [Assemble] has seen them.
func ReadFolders(name string, options Options) (*Set, error) {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return Read(name, options)
	}
	folders, err := saveFolders(name, options)
	if err != nil {
		return nil, shortpath.Error(name, err)
	}
	set := &Set{Path: name, IsFolder: true}
	for _, folder := range folders {
		if err := set.addFolderSave(folder, options); err != nil {
			return nil, err
		}
	}
	if len(set.Saves) == 0 {
		return nil, set.emptyError()
	}
	return set, nil
}

// saveFolders returns the folders in dir if it holds no files and they have a name in common, else dir itself.
func saveFolders(dir string, options Options) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var folders []string
	holders := map[string]int{}
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(folder); err != nil || strays.IsStray(folder) || options.ignores(info) {
			continue
		}
		inside, err := os.ReadDir(folder)
		if err != nil {
			return []string{dir}, nil
		}
		folders = append(folders, folder)
		for _, e := range inside {
			if !strays.IsStray(e.Name()) {
				holders[e.Name()]++
			}
		}
	}
	if len(folders) == 1 && !mixedFolder.MatchString(filepath.Base(folders[0])) {
		return []string{dir}, err // such as players, which is a part of a save
	}
	for _, count := range holders {
		if 2*count > len(folders) {
			return folders, err
		}
	}
	return []string{dir}, err
}

func (s *Set) addFolderSave(folder string, options Options) error {
	files, err := corpus.ReadFolder(folder)
	if err != nil {
		return err
	}
	full, _ := filepath.Abs(folder) // it has just been read
	save := Save{Path: folder, Name: filepath.Base(full), Folder: files}
	for _, file := range files.Files() {
		part := Save{Path: filepath.Join(folder, file.Name), Name: file.Name, Data: file.Data, Format: options.Format}
		if slices.ContainsFunc(strings.Split(file.Name, "/"), strays.IsStray) || strings.ContainsAny(file.Name, `*:\`) {
			s.Skipped = append(s.Skipped, Skip{part.Path, "not described in the schema, by its name"})
			continue
		}
		if part.Format == nil || formats.SelfDescribing(part.Format) { // each file may have its own
			part.Format = formats.DetectWithin(file.Data, options.Limits)
		}
		if !formats.SelfDescribing(part.Format) {
			part.Format = formats.DetectWithin(nil, options.Limits) // opaque, wrappers and all
		}
		if err := part.decode(); err != nil {
			return shortpath.Error(part.Path, err)
		}
		save.parts = append(save.parts, part)
	}
	if len(save.parts) > 0 {
		save.Format = usualFormat(save.parts)
		s.Saves = append(s.Saves, save)
	}
	return nil
}

// usualFormat returns the format of most of the files, and if it can, one that has values.
func usualFormat(files []Save) formats.Format {
	counts := map[string]int{}
	usual := files[0].Format
	for _, file := range files {
		if name := file.Format.Name(); !formats.IsOpaque(file.Format) {
			counts[name]++
			if counts[name] > counts[usual.Name()] {
				usual = file.Format
			}
		}
	}
	return usual
}

// Assemble gives each save that is a folder a value, with one member a file or
// a map of like files. The fields of a known root, which may be nil, keep their files.
func Assemble(sets []*Set, known *schema.Type) error {
	var fields []*schema.Field
	if formats.IsFolder(known) {
		fields = slices.Clone(known.Fields)
	}
	fields = addFields(fields, sets)
	for _, set := range sets {
		used := map[*schema.Field]bool{}
		for _, save := range set.Saves {
			for _, part := range save.parts {
				field, _ := filefield.Owner(fields, part.Name)
				used[field] = true
			}
		}
		for i := range set.Saves {
			if err := set.Saves[i].assemble(fields, used); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Save) assemble(fields []*schema.Field, inVersion map[*schema.Field]bool) error {
	if s.Folder == nil {
		return nil
	}
	found := map[*schema.Field][]schema.Member{}
	for _, part := range s.parts {
		field, key := filefield.Owner(fields, part.Name)
		value, err := part.valueIn(field)
		if err != nil {
			return err
		}
		if len(found[field]) == 0 {
			s.Fields = append(s.Fields, &schema.Field{Name: field.Name, File: field.File, Format: part.Format.Name()})
		}
		found[field] = append(found[field], schema.Member{Key: key, Value: value})
	}
	var members []schema.Member
	for _, field := range fields {
		switch isMap := filefield.IsMap(field); {
		case isMap && (inVersion[field] || field.Type != nil):
			members = append(members, schema.Member{Key: field.Name, Value: schema.Object(found[field]...)})
		case len(found[field]) > 0:
			members = append(members, schema.Member{Key: field.Name, Value: found[field][0].Value})
		}
	}
	s.Value = schema.Object(members...)
	return nil
}

// valueIn returns what a file holds: its value, or its bytes if it has none or the field says so.
func (s *Save) valueIn(field *schema.Field) (schema.Value, error) {
	switch isBytes := field.Type != nil && filefield.Content(field).Kind == schema.KindBytes; {
	case s.Value.Exists() && !isBytes:
		return s.Value, nil
	case field.Type != nil && !isBytes:
		return schema.Value{}, fmt.Errorf("%s: the format is opaque, so there is nothing to compare with the field %s", s.Path, field.Name)
	}
	return schema.String(base64.StdEncoding.EncodeToString(s.Data)), nil
}

// LooksLikeFolders reports whether saves that were read as files are the parts of saves that are folders:
// several folders have the same names, and those files differ in their ending or in most of their keys.
func (s *Set) LooksLikeFolders() bool {
	holders := map[string]int{}
	var recurring []Save
	for _, save := range s.Saves {
		if _, inside, isInFolder := strings.Cut(save.Name, "/"); isInFolder {
			holders[inside]++
			if holders[inside] == 2 {
				recurring = append(recurring, save)
			}
		}
	}
	return slices.ContainsFunc(recurring, func(save Save) bool { return !isAlike(save, recurring[0]) })
}

func isAlike(a, b Save) bool {
	shared := 0
	for _, m := range a.Value.Members() {
		if b.Value.Get(m.Key).Exists() {
			shared++
		}
	}
	hasSameKeys := a.Value.Kind() == b.Value.Kind() && 2*shared >= min(len(a.Value.Members()), len(b.Value.Members()))
	return hasSameKeys && path.Ext(a.Name) == path.Ext(b.Name)
}
