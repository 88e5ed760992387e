package infer

import (
	"cmp"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/internal/format/opaque"
	"github.com/compatcheck/compatcheck/schema"
)

// fileOf returns the file or files that a place just below the root stands for, or nil.
func (s *series) fileOf(p *place) *schema.Field {
	if p.parent == nil || p.parent.parent != nil {
		return nil
	}
	for _, version := range s.versions {
		if file := fileIn(version, p.name); file != nil {
			return file
		}
	}
	return nil
}

func fileIn(v Version, field string) *schema.Field {
	return (&schema.Type{Fields: v.Files}).Field(field)
}

// folderForm returns the form that the folder's layout gives a place, if any.
func (s *series) folderForm(p *place) form {
	switch file := s.fileOf(p); {
	case p.parent == nil && slices.ContainsFunc(s.versions, func(v Version) bool { return len(v.Files) > 0 }):
		return structForm
	case file != nil && filefield.IsMap(file):
		return mapForm
	}
	return unknownForm
}

// markFiles finds the stamp and the time of saving in each file, as it may have its own.
func (s *series) markFiles(root *place) {
	for _, m := range root.members {
		file, top := s.fileOf(m.place), m.place
		if file == nil {
			continue
		}
		root.pin()
		if filefield.IsMap(file) && top.entry != nil {
			top.pin()
			top = top.entry
		}
		groups := make([][]schema.Value, len(s.versions))
		for _, seen := range top.seen {
			groups[seen.version] = append(groups[seen.version], seen.value)
		}
		if stamp := FindStamp(groups); stamp != "" {
			markStamp(top, top.path+stamp)
		}
		markSaveTimes(top)
	}
}

// placeFiles says which file each field of the root is.
func (b *builder) placeFiles(root *schema.Type) {
	version := b.versions[b.version]
	for _, field := range root.Fields {
		file := fileIn(version, field.Name)
		if file == nil {
			continue
		}
		field.File, field.Format = file.File, file.Format
		if field.Omittable && filefield.IsMap(field) {
			field.Absent = schema.Object() // no files are read as an empty map
		}
		switch file.Format {
		case opaque.Definition.Name:
			keepWhole(field, version.Saves)
		case version.Format:
			field.Format = ""
		}
	}
}

// keepWhole describes a file that cannot be read as bytes, and generates its smallest sample.
func keepWhole(field *schema.Field, saves []schema.Value) {
	var contents []schema.Value
	for _, save := range saves {
		contents = append(contents, save.Get(field.Name))
		for _, entry := range save.Get(field.Name).Members() {
			contents = append(contents, entry.Value)
		}
	}
	contents = slices.DeleteFunc(contents, func(v schema.Value) bool { return classOf(v) != text })
	if len(contents) == 0 {
		return
	}
	smallest := slices.MinFunc(contents, func(a, b schema.Value) int { return cmp.Compare(len(a.Text()), len(b.Text())) })
	*filefield.Content(field) = schema.Type{Kind: schema.KindBytes, Seen: []schema.Value{smallest}}
	field.Note = "Only the game can read this. Add volatile if it writes other bytes each time."
}
