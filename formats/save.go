package formats

import (
	"slices"
	"strings"
)

// A Save is one file without a name, or a folder of named files.
type Save []File

// A File is one file of a save. In a folder, its name is a slash path.
type File struct {
	Name string
	Data []byte
}

// SingleFile returns a save that is one file.
func SingleFile(data []byte) Save { return Save{{Data: data}} }

// emptyFolder names the one entry of a folder with no files, which keeps it apart from no save at all.
const emptyFolder = "."

// Folder returns a save that is a folder, with the files in order of name.
func Folder(files ...File) Save {
	if len(files) == 0 {
		return Save{{Name: emptyFolder}}
	}
	return slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) })
}

// IsFolder reports whether the save is a folder, of however few files.
func (s Save) IsFolder() bool { return len(s) > 1 || len(s) == 1 && s[0].Name != "" }

// Files returns the save's files. An empty folder has none, though its length is 1.
func (s Save) Files() []File {
	if len(s) == 1 && s[0].Name == emptyFolder {
		return nil
	}
	return s
}

// Data returns the bytes of the save's first file.
func (s Save) Data() []byte {
	if len(s) == 0 {
		return nil
	}
	return s[0].Data
}

// Size returns the number of bytes in all files.
func (s Save) Size() int {
	size := 0
	for _, file := range s {
		size += len(file.Data)
	}
	return size
}
