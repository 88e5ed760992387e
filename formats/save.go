package formats

// A Save is a set of named files, usually one.
type Save []File

// A File is one file of a save. The only file of a save needs no name.
type File struct {
	Name string
	Data []byte
}

// SingleFile returns a save that is one file.
func SingleFile(data []byte) Save { return Save{{Data: data}} }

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
