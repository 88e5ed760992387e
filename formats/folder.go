package formats

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/internal/format/registry"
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

// EncodeSave writes a value as one file, or as a folder if the root, which may
// be nil, names files. A member that is absent or null has no file.
func EncodeSave(f Format, v schema.Value, root *schema.Type) (Save, error) {
	if !IsFolder(root) {
		data, err := f.Encode(v, root)
		if err != nil {
			return nil, err
		}
		return SingleFile(data), nil
	}
	if v.Kind() != schema.ObjectValue {
		return nil, errors.New("only an object can be written as a folder")
	}
	folder := folderWriter{usual: f, root: root, taken: map[string]bool{}}
	for _, member := range v.Members() {
		if err := folder.addMember(member); err != nil {
			return nil, err
		}
	}
	folder.addEmptyFolders()
	return Folder(folder.files...), nil
}

type folderWriter struct {
	usual Format
	root  *schema.Type
	files []File
	taken map[string]bool
}

func (w *folderWriter) addMember(m schema.Member) error {
	field := w.root.Field(m.Key)
	switch {
	case !m.Value.Exists() || m.Value.Kind() == schema.NullValue:
		return nil
	case field == nil:
		return w.add(strings.TrimPrefix(m.Key, "./"), nil, m.Value)
	case field.File == "":
		return fmt.Errorf("the save is a folder, so its field %s needs a file", field.Name)
	case !filefield.IsMap(field):
		return w.add(path.Clean(field.File), field, m.Value)
	case m.Value.Kind() != schema.ObjectValue:
		return fmt.Errorf("%s: only a map can be written as one file a key", field.File)
	}
	for _, entry := range m.Value.Members() {
		if err := w.add(filefield.Name(field, entry.Key), field, entry.Value); err != nil {
			return err
		}
	}
	return nil
}

// addEmptyFolders gives a map with no entries its folder, which a game may expect to list.
func (w *folderWriter) addEmptyFolders() {
	for _, field := range w.root.Fields {
		prefix, _, isPattern := strings.Cut(path.Clean(field.File), filefield.Wildcard)
		folder, _ := path.Split(prefix)
		if isPattern && folder != "" && !slices.ContainsFunc(w.files, func(f File) bool { return strings.HasPrefix(f.Name, folder) }) {
			w.files = append(w.files, File{Name: folder})
		}
	}
}

// add writes one file of a field, or with a nil field an undeclared one.
func (w *folderWriter) add(name string, field *schema.Field, v schema.Value) error {
	if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, "\\\x00") {
		return fmt.Errorf("%q cannot be the name of a file in the save's folder", name)
	}
	if owner, _ := filefield.Owner(w.root.Fields, name); owner != field || w.taken[name] {
		return fmt.Errorf("%s: the file would not be read back as the same part of the save", name)
	}
	data, err := encodeFile(w.usual, field, v)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	w.files, w.taken[name] = append(w.files, File{name, data}), true
	return nil
}

func encodeFile(usual Format, field *schema.Field, v schema.Value) ([]byte, error) {
	if field == nil {
		if data, isBytes := v.Bytes(); isBytes {
			return data, nil
		}
		return registry.Default.New(limit.Limits{}).Encode(v, nil)
	}
	f, err := fileFormat(usual, field)
	if err != nil {
		return nil, err
	}
	if !isRaw(f, field) {
		return f.Encode(v, filefield.Content(field))
	}
	data, isBytes := v.Bytes()
	if !isBytes {
		return nil, errors.New("the value is not bytes")
	}
	return Rewrap(f, data)
}

// isRaw reports whether a field holds its file's bytes as they are, as for a thumbnail.
func isRaw(f Format, field *schema.Field) bool {
	t := filefield.Content(field)
	return IsOpaque(f) && t != nil && t.Kind == schema.KindBytes
}

// DecodeSave is the reverse of [EncodeSave]. A missing file is an absent member,
// or null if its type is optional, and a map without files is empty. A file that
// the root does not name is an undeclared member that holds its bytes.
func DecodeSave(f Format, s Save, root *schema.Type) (schema.Value, error) {
	for _, file := range s {
		if err := limit.Of(f).CheckFile(int64(len(file.Data))); err != nil {
			return schema.Value{}, err
		}
	}
	switch {
	case IsFolder(root) && !s.IsFolder():
		return schema.Value{}, errors.New("the save is one file, but its schema describes a folder")
	case IsFolder(root):
		return decodeFolder(f, s.Files(), root)
	case s.IsFolder() && len(s.Files()) != 1:
		return schema.Value{}, errors.New("the save is a folder, but its schema names no files")
	}
	return f.Decode(s.Data(), root)
}

func decodeFolder(usual Format, files []File, root *schema.Type) (schema.Value, error) {
	found := map[*schema.Field][]schema.Member{}
	for _, file := range files {
		field, key := filefield.Owner(root.Fields, file.Name)
		v, err := decodeFile(usual, field, file.Data)
		if err != nil {
			return schema.Value{}, fmt.Errorf("%s: %w", file.Name, err)
		}
		if field == nil {
			key = file.Name
			if root.Field(key) != nil {
				key = "./" + key // so that it does not pass for the field
			}
		}
		found[field] = append(found[field], schema.Member{Key: key, Value: v})
	}
	var members []schema.Member
	for _, field := range root.Fields {
		if v := fieldValue(field, found[field]); v.Exists() {
			members = append(members, schema.Member{Key: field.Name, Value: v})
		}
	}
	return schema.Object(append(members, found[nil]...)...), nil
}

func decodeFile(usual Format, field *schema.Field, data []byte) (schema.Value, error) {
	if field == nil {
		return schema.Bytes(data), nil
	}
	f, err := fileFormat(usual, field)
	if err != nil {
		return schema.Value{}, err
	}
	if !isRaw(f, field) {
		return f.Decode(data, filefield.Content(field))
	}
	data, err = Plain(f, data)
	return schema.Bytes(data), err
}

func fieldValue(field *schema.Field, files []schema.Member) schema.Value {
	switch {
	case filefield.IsMap(field):
		return schema.Object(files...)
	case len(files) > 0:
		return files[0].Value
	case field.Type.Kind == schema.KindOptional:
		return schema.Null()
	}
	return schema.Value{}
}
