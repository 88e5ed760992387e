package unity

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/schema"
)

// eachFile passes the content of each of a save's files through change, as ids mean something only within one.
func eachFile(save schema.Value, root *schema.Type, change func(pointer string, t *schema.Type, content schema.Value) schema.Value) schema.Value {
	if !slices.ContainsFunc(root.Fields, func(f *schema.Field) bool { return f.File != "" }) {
		return change("", root, save)
	}
	return mapParts(save, func(name string, part schema.Value) schema.Value {
		field, pointer := root.Field(name), schema.Join("", name)
		switch {
		case field == nil:
			return part
		case !filefield.IsMap(field):
			return change(pointer, field.Type, part)
		}
		return mapParts(part, func(key string, content schema.Value) schema.Value {
			return change(schema.Join(pointer, key), filefield.Content(field), content)
		})
	})
}
