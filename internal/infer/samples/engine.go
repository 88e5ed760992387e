package samples

import (
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/internal/format/known"
	"github.com/compatcheck/compatcheck/internal/format/unread"
	"github.com/compatcheck/compatcheck/schema"
)

// ForEngine returns the save as an engine's hooks take it.
func (s Save) ForEngine() engine.Save {
	if s.plain == nil {
		s.plain, _ = formats.Plain(s.Format, s.Data) // it has been read before
	}
	return engine.Save{Path: s.Path, Data: s.plain, Value: s.Value, Limits: limit.Of(s.Format)}
}

// ReadForEngine decodes a file with no schema.
func ReadForEngine(f formats.Format, path string, data []byte) (engine.Save, error) {
	value, plain, err := formats.Read(f, data, nil)
	return engine.Save{Path: path, Data: plain, Value: value, Limits: limit.Of(f)}, err
}

// Side returns the saves that are single files as one version, for an engine's hooks.
func Side(label string, saves []Save) engine.Side {
	side := engine.Side{Label: label}
	for _, save := range saves {
		if save.Folder == nil && save.Value.Exists() {
			side.Saves = append(side.Saves, save.ForEngine())
		}
	}
	return side
}

// WhyOpaque says what saves with no values probably are, and what to do.
func (s *Set) WhyOpaque() string {
	if len(s.Saves) > 0 && s.Saves[0].What() != "" {
		return s.Saves[0].What()
	}
	return "give `format` in compatcheck.yaml a dump command that prints a save as JSON or text"
}

// What says what is inside the wrappers of a save that has no values, and what to do about it, or returns "".
func (s Save) What() string { return known.What(s.ForEngine().Data) }

// Format returns that of most of the saves, or the opaque one if there are none.
func (s *Set) Format() formats.Format {
	if len(s.Saves) == 0 {
		return formats.Detect(nil)
	}
	return usualFormat(s.Saves)
}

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
		if part.isSound() {
			count.Add("", part.Format, part.ForEngine())
		} else {
			count.Add("", part.Format, engine.Save{Data: file.Data})
		}
	}
	return count
}

// isSound decodes a file that has values, and unwraps any other.
func (s *Save) isSound() bool {
	var err error
	if !formats.SelfDescribing(s.Format) {
		s.plain, err = formats.Plain(s.Format, s.Data)
	}
	return err == nil && s.decode() == nil
}
