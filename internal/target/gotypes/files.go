package gotypes

import (
	"path"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// FieldOfFile returns the field of the root that a file holds, or nil.
func FieldOfFile(root *schema.Type, name string) *schema.Field {
	var found *schema.Field
	for _, f := range root.Fields {
		if f.File == name && name != "" {
			return f
		}
		if matches, _ := path.Match(f.File, name); matches && f.File != "" && (found == nil || len(f.File) > len(found.File)) {
			found = f
		}
	}
	return found
}

// TypeOfFile returns the type of what one of a field's files holds.
func TypeOfFile(f *schema.Field) *schema.Type {
	t := f.Type
	if t.Kind == schema.KindOptional || strings.Contains(f.File, "*") {
		t = t.Elem
	}
	return t
}

// HoldsBytes reports whether a field's files are kept as plain bytes.
func HoldsBytes(f *schema.Field) bool { return TypeOfFile(f).Kind == schema.KindBytes }
