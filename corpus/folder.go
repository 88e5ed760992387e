package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/strays"
)

// keepFile is put in an empty folder, as git stores only files.
const keepFile = ".keep"

// ReadFolder reads a save that is a folder, less what the system or git left in it.
func ReadFolder(dir string) (formats.Save, error) { return Open(dir).readFolder(".") }

func (s *Store) readFolder(folder string) (formats.Save, error) {
	switch info, err := fs.Stat(s.files, folder); {
	case err != nil:
		return nil, s.fileError(folder, err)
	case !info.IsDir():
		return nil, s.fileError(folder, errors.New("not a folder"))
	}
	files, err := s.readTree(folder, ".", nil)
	if err != nil {
		return nil, err
	}
	return formats.Folder(files...), nil
}

// readTree reads what has that name in a save's folder. It follows links, except to a folder above.
func (s *Store) readTree(folder, name string, above []fs.FileInfo) ([]formats.File, error) {
	file := path.Join(folder, name)
	info, err := fs.Stat(s.files, file)
	switch {
	case err != nil:
		return nil, s.fileError(file, err)
	case info.Mode().IsRegular():
		data, err := s.read(file)
		return []formats.File{{Name: name, Data: data}}, err
	case !info.IsDir() || isAmong(info, above):
		return nil, nil
	}
	var files []formats.File
	entries, err := s.list(file)
	for _, entry := range entries {
		if strays.IsClutter(entry.Name()) {
			continue
		}
		below, err := s.readTree(folder, path.Join(name, entry.Name()), append(above, info))
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	if len(files) == 0 {
		files = []formats.File{{Name: name + "/"}}
	}
	return files, err
}

func isAmong(info fs.FileInfo, folders []fs.FileInfo) bool {
	return slices.ContainsFunc(folders, func(f fs.FileInfo) bool { return os.SameFile(f, info) })
}

// addFolder adds a save that is a folder. The records keep the true names of its files.
func (b *batch) addFolder(folder string, save formats.Save) []fileRecord {
	var records []fileRecord
	taken := map[string]bool{}
	for _, f := range save {
		file := portablePath(f.Name)
		if f.IsFolder() {
			file, f.Data = path.Join(file, keepFile), nil
		}
		if taken[strings.ToLower(file)] { // Windows and macOS ignore case
			file = standIn(f.Name)
		}
		taken[strings.ToLower(file)] = true
		record := b.add(folder+"/"+file, f.Data)
		record.Name = f.Name
		records = append(records, record)
	}
	return records
}

// portablePath replaces each element of a name that some system cannot store.
func portablePath(name string) string {
	elements := strings.Split(path.Clean(name), "/")
	for i, element := range elements {
		if element != "." && label.CheckName(element) != nil {
			elements[i] = standIn(element)
		}
	}
	return path.Join(elements...)
}

func standIn(name string) string { return fmt.Sprintf("renamed-%.12s", digest([]byte(name))) }

// staysInFolder reports whether a save's file or empty folder can have that name.
func staysInFolder(name string) bool {
	return name != "." && fs.ValidPath(strings.TrimSuffix(name, "/")) && !strings.ContainsAny(name, "\\\x00")
}

// savesAreFolders reports whether each folder under a version's saves/ is one save.
// Without a schema, a version goes by its frozen saves, or else by the other versions.
func (s *Store) savesAreFolders(v *Version) bool {
	switch {
	case v.Schema != nil:
		return formats.IsFolder(v.Schema.Root)
	case len(v.Saves) > 0:
		return s.isFolder(v.Saves[0].Path)
	}
	saves := path.Join(v.Label, savesFolder)
	entries, _ := s.list(saves) // what cannot be read is reported where it is needed
	if len(entries) == 0 || slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return !strays.IsStray(e.Name()) && !s.isFolder(path.Join(saves, e.Name()))
	}) {
		return false
	}
	labels, _ := s.Labels()
	return slices.ContainsFunc(labels, func(other string) bool {
		described, _ := s.schema(other)
		return described != nil && formats.IsFolder(described.Root)
	})
}

// addPlayerFolders adds each folder in saves as one save.
func (s *Store) addPlayerFolders(v *Version, saves string, frozen map[string]bool) error {
	entries, err := s.list(saves)
	for _, entry := range entries {
		switch file := path.Join(saves, entry.Name()); {
		case frozen[file]:
		case strays.IsStray(file), frozenName.MatchString(entry.Name()):
			v.Ignored = append(v.Ignored, file)
		case s.isFolder(file):
			v.Saves = append(v.Saves, StoredSave{Path: file})
		default:
			return fmt.Errorf("%s: the saves of version %s are folders, so put the files of each in a folder of its own", s.name(file), v.Label)
		}
	}
	return err
}

// addedFiles returns the files in the folders of frozen saves that the record does not name.
func (s *Store) addedFiles(record *frozenRecord) ([]string, error) {
	var extra []string
	for _, save := range record.Saves {
		if !s.isFolder(path.Join(record.Version, save.path())) {
			continue
		}
		found, err := s.readFolder(path.Join(record.Version, save.path()))
		if err != nil {
			return nil, err
		}
		named := map[string]bool{}
		for _, f := range save.Files {
			named[strings.ToLower(f.Path)] = true
		}
		for _, f := range found.Files() {
			if file := path.Join(save.path(), f.Name); !named[strings.ToLower(file)] {
				extra = append(extra, file)
			}
		}
	}
	return extra, nil
}
