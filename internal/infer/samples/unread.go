package samples

import (
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/internal/format/unread"
	"github.com/compatcheck/compatcheck/schema"
)

// Unread counts what is not read as values in the saves, which must have been assembled.
func (s *Set) Unread() *unread.Count {
	count := &unread.Count{}
	for _, save := range s.Saves {
		if save.Folder == nil {
			count.Add("", save.Format, save.ForEngine())
		}
		for _, part := range save.parts {
			field, _ := filefield.Owner(save.Fields, part.Name)
			if field == nil {
				field = &schema.Field{Name: part.Name}
			}
			path := schema.Join("", field.Name)
			if filefield.IsMap(field) {
				path += "/*"
			}
			count.Add(path, part.Format, part.ForEngine())
		}
	}
	return count
}

// UnreadIn counts the same in a save of unknown format.
func UnreadIn(save formats.Save, limits limit.Limits) *unread.Count {
	count := &unread.Count{}
	for _, file := range save.Files() {
		part := Save{Data: file.Data, Format: formats.DetectWithin(file.Data, limits)}
		if _, err := formats.Plain(part.Format, file.Data); err == nil && part.decode() == nil {
			count.Add("", part.Format, part.ForEngine())
		} else {
			count.Add("", part.Format, engine.Save{Data: file.Data})
		}
	}
	return count
}
