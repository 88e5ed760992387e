package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// wildcard stands for a map's key in a field's file name.
const wildcard = "*"

// IsFolder reports whether saves with this root, which may be nil, are folders.
func IsFolder(root *schema.Type) bool {
	return root != nil && slices.ContainsFunc(root.Fields, func(f *schema.Field) bool { return f.File != "" })
}

var unescapeSegment = strings.NewReplacer("~1", "/", "~0", "~")

// FileAt returns the file of a folder that a JSON pointer lies in, or "". For
// a whole map of files it returns their pattern.
func FileAt(root *schema.Type, pointer string) string {
	segments := strings.SplitN(pointer, "/", 4)
	if !IsFolder(root) || len(segments) < 2 {
		return ""
	}
	field := root.Field(unescapeSegment.Replace(segments[1]))
	switch {
	case field == nil:
		return ""
	case len(segments) == 2:
		return field.File
	}
	return fileOfKey(field, unescapeSegment.Replace(segments[2]))
}

func isFileMap(field *schema.Field) bool { return strings.Contains(field.File, wildcard) }

func fileOfKey(field *schema.Field, key string) string {
	return strings.Replace(field.File, wildcard, key, 1)
}

// fieldOfFile returns the field that names a file, or nil, and its key if the field is a map.
// A full name comes before a pattern, and a longer pattern before a shorter.
func fieldOfFile(root *schema.Type, name string) (field *schema.Field, key string) {
	for _, f := range root.Fields {
		prefix, suffix, isPattern := strings.Cut(f.File, wildcard)
		if !isPattern && f.File == name {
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

// fileType returns the type of what one of a field's files holds.
func fileType(field *schema.Field) *schema.Type {
	t := field.Type
	if t.Kind == schema.KindOptional {
		t = t.Elem
	}
	if isFileMap(field) {
		return t.Elem
	}
	return t
}

// fileFormat returns the format of a field's files, given that of the whole save.
func fileFormat(usual Format, field *schema.Field) (Format, error) {
	if field.Format == "" || field.Format == usual.Name() {
		return usual, nil
	}
	f, err := Parse(field.Format)
	if err != nil {
		return nil, fmt.Errorf("the format of %s: %w", field.Name, err)
	}
	return f, nil
}
