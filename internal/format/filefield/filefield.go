// Package filefield matches the files of a save's folder with the fields of its root.
package filefield

import (
	"path"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// Wildcard stands for a map's key in a field's file name.
const Wildcard = "*"

// IsMap reports whether a field has one file a key.
func IsMap(field *schema.Field) bool { return strings.Contains(field.File, Wildcard) }

// Name returns the name of a field's file, which for a map goes by the key.
func Name(field *schema.Field, key string) string {
	return strings.Replace(path.Clean(field.File), Wildcard, key, 1)
}

// Owner returns the field that names a file, or nil, and its key if the field is a map.
// A full name comes before a pattern, and a longer pattern before a shorter.
func Owner(fields []*schema.Field, name string) (field *schema.Field, key string) {
	for _, f := range fields {
		prefix, suffix, isPattern := strings.Cut(path.Clean(f.File), Wildcard)
		if !isPattern && prefix == name {
			return f, ""
		}
		rest, starts := strings.CutPrefix(name, prefix)
		middle, ends := strings.CutSuffix(rest, suffix)
		if isPattern && starts && ends && middle != "" && !strings.Contains(middle, "/") && (field == nil || len(middle) < len(key)) {
			field, key = f, middle
		}
	}
	return field, key
}

// Content returns the type of what one of a field's files holds.
func Content(field *schema.Field) *schema.Type {
	t := field.Type
	if t.Kind == schema.KindOptional {
		t = t.Elem
	}
	if IsMap(field) {
		return t.Elem
	}
	return t
}
