package formats

import (
	"bytes"
	"slices"
	"strings"
)

// A Save is one file without a name, or a folder of named files.
type Save []File

// A File is one file of a save. In a folder, its name is a slash path, and
// a name that ends in a slash stands for a folder with nothing in it.
type File struct {
	Name string
	Data []byte
}

// IsFolder reports whether the entry stands for an empty folder.
func (f File) IsFolder() bool { return strings.HasSuffix(f.Name, "/") }

// SingleFile returns a save that is one file.
func SingleFile(data []byte) Save { return Save{{Data: data}} }

// Folder returns a save that is a folder, with the files in order of name.
// Without files it has the one entry "./", which keeps it apart from no save at all.
func Folder(files ...File) Save {
	if len(files) == 0 {
		return Save{{Name: "./"}}
	}
	return slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) })
}

// IsFolder reports whether the save is a folder, of however few files.
func (s Save) IsFolder() bool { return len(s) > 1 || (len(s) == 1 && s[0].Name != "") }

// Files returns the save's entries without its empty folders.
func (s Save) Files() []File { return slices.DeleteFunc(slices.Clone(s), File.IsFolder) }

// Data returns the bytes of the save's first file.
func (s Save) Data() []byte {
	for _, file := range s {
		if !file.IsFolder() {
			return file.Data
		}
	}
	return nil
}

// Equal reports whether two saves have the same files, in the same order, with the same bytes.
func (s Save) Equal(other Save) bool {
	return slices.EqualFunc(s, other, func(a, b File) bool { return a.Name == b.Name && bytes.Equal(a.Data, b.Data) })
}

// Size returns the number of bytes in all files.
func (s Save) Size() int {
	size := 0
	for _, file := range s {
		size += len(file.Data)
	}
	return size
}
