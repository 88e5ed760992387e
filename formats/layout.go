package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/schema"
)

// IsFolder reports whether saves with this root, which may be nil, are folders.
func IsFolder(root *schema.Type) bool {
	return root != nil && slices.ContainsFunc(root.Fields, func(f *schema.Field) bool { return f.File != "" })
}

// FileAt returns the file of a folder that a JSON pointer lies in, or "". For
// a whole map of files it returns their pattern.
func FileAt(root *schema.Type, pointer string) string {
	segments := strings.SplitN(pointer, "/", 4)
	if !IsFolder(root) || len(segments) < 2 {
		return ""
	}
	field := root.Field(schema.Unescape(segments[1]))
	switch {
	case field == nil:
		return ""
	case len(segments) == 2:
		return filefield.Name(field, filefield.Wildcard)
	}
	return filefield.Name(field, schema.Unescape(segments[2]))
}

// fileFormat returns the format of a field's files, given that of the whole save.
func fileFormat(usual Format, field *schema.Field) (Format, error) {
	if field.Format == "" || field.Format == usual.Name() {
		return usual, nil
	}
	f, err := ParseWithin(field.Format, limit.Of(usual))
	if err != nil {
		return nil, fmt.Errorf("the format of %s: %w", field.Name, err)
	}
	return f, nil
}
