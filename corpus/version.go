package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/schema"
)

// A Version is what a store holds of one version.
type Version struct {
	Label  string
	Schema *schema.Schema // nil if it has none
	Saves  []StoredSave   // the frozen ones first
	Frozen bool
	// Format and Commit are as they were when the version was frozen.
	Format, Commit string
	// Ignored lists the files that are not taken for saves, as slash paths under the history folder.
	Ignored []string
}

// A StoredSave is a frozen save, or one that a player gave.
type StoredSave struct {
	Path   string // a slash path under the history folder
	Frozen bool
	// Played means that the frozen save is of a state that the game itself came to, and not a generated one.
	Played bool
	// Unwritten, if set, is a save that stands in for a stored one, and has no file.
	Unwritten *formats.Save
}

// Labels returns the versions that have a folder. The frozen ones are in the order that they were frozen.
// Each other comes before the first of those that it precedes in natural order.
func (s *Store) Labels() ([]string, error) {
	entries, err := s.list(".")
	if err != nil {
		return nil, err
	}
	var labels []string
	order := map[string]int{}
	for _, entry := range entries {
		name := entry.Name()
		if !s.isVersion(name) {
			continue
		}
		record, err := s.record(name)
		if err != nil {
			return nil, err
		}
		labels, order[name] = append(labels, name), math.MaxInt
		if record != nil {
			order[name] = record.Order
		}
	}
	slices.SortFunc(labels, func(a, b string) int { return cmp.Or(cmp.Compare(order[a], order[b]), label.Compare(a, b)) })
	for i, name := range labels {
		later := slices.IndexFunc(labels[:i], func(other string) bool { return label.Compare(name, other) < 0 })
		if order[name] == math.MaxInt && later >= 0 {
			copy(labels[later+1:i+1], labels[later:i])
			labels[later] = name
		}
	}
	return labels, nil
}

func (s *Store) isVersion(name string) bool {
	hasPart := func(part string) bool { return s.exists(path.Join(name, part)) }
	return label.Check(name) == nil && !s.isCopy(name) &&
		slices.ContainsFunc([]string{schemaFile, recordFile, savesFolder, expectedFolder}, hasPart)
}

// isCopy reports whether a folder, such as "2 - Copy", is a backup of a frozen version that is still there.
func (s *Store) isCopy(name string) bool {
	record, _ := s.record(name)
	return record != nil && record.Version != name && label.Check(record.Version) == nil &&
		s.exists(path.Join(record.Version, recordFile))
}

// Version reads a version's schema and lists its saves. One without a folder is empty.
func (s *Store) Version(name string) (*Version, error) {
	if err := label.Check(name); err != nil {
		return nil, err
	}
	v := &Version{Label: name}
	s.frozen.Delete(name)
	record, err := s.record(name)
	if err != nil {
		return nil, err
	}
	if v.Schema, err = s.schema(name); err != nil {
		return nil, err
	}
	if record != nil {
		v.Frozen, v.Format, v.Commit = true, record.Format, record.Commit
		isDeleted := func(f fileRecord) bool { return !s.exists(path.Join(name, f.Path)) } // which Edits reports
		for _, save := range record.Saves {
			if !slices.ContainsFunc(save.Files, isDeleted) {
				v.Saves = append(v.Saves, StoredSave{Path: path.Join(name, save.path()), Frozen: true, Played: save.Played})
			}
		}
	}
	if err := s.addOtherFiles(v); err != nil {
		return nil, err
	}
	return v, nil
}

func (s *Store) schema(version string) (*schema.Schema, error) {
	file := path.Join(version, schemaFile)
	data, err := s.read(file)
	switch misnamed := path.Join(version, "schema.yml"); {
	case err == nil:
		return schema.Parse(s.name(file), data)
	case !isMissing(err):
		return nil, err
	case s.exists(misnamed):
		return nil, fmt.Errorf("%s: rename it to %s", s.name(misnamed), schemaFile)
	}
	return nil, nil
}

// addOtherFiles sorts what the record does not name into players' saves and strays.
func (s *Store) addOtherFiles(v *Version) error {
	entries, err := s.list(v.Label)
	if err != nil {
		return err
	}
	frozen := map[string]bool{}
	for _, save := range v.Saves {
		frozen[save.Path] = true
	}
	for _, entry := range entries {
		switch file := path.Join(v.Label, entry.Name()); entry.Name() {
		case schemaFile, recordFile, traceFile, markerFile, expectedFolder, scriptsFolder:
		case savesFolder:
			if s.savesAreFolders(v) {
				err = s.addPlayerFolders(v, file, frozen)
			} else {
				err = s.addPlayerSaves(v, file, frozen, nil)
			}
		default:
			if isOwnBackup, _ := path.Match(schemaFile+"*.bak", entry.Name()); !isOwnBackup {
				v.Ignored = append(v.Ignored, file)
			}
		}
	}
	return err
}

// addPlayerSaves adds a file, or all that is in a folder. It follows links, except to a folder above.
func (s *Store) addPlayerSaves(v *Version, file string, frozen map[string]bool, above []fs.FileInfo) error {
	name := path.Base(file)
	if frozen[file] && frozenName.MatchString(name) {
		return nil
	}
	info, err := fs.Stat(s.files, file)
	switch {
	case strays.IsStray(name), frozenName.MatchString(name) && s.interrupted(v.Label):
	case err != nil:
		return s.fileError(file, err)
	case info.Mode().IsRegular():
		v.Saves = append(v.Saves, StoredSave{Path: file})
		return nil
	case info.IsDir() && !isAmong(info, above):
		entries, err := s.list(file)
		for i := 0; err == nil && i < len(entries); i++ {
			err = s.addPlayerSaves(v, path.Join(file, entries[i].Name()), frozen, append(above, info))
		}
		return err
	}
	v.Ignored = append(v.Ignored, file)
	return nil
}

// Read returns a save with the line ends that it was frozen with. Expected is
// the zero Value unless the save was frozen with one and neither has been
// edited since; [Store.Edits] reports those that have.
func (s *Store) Read(stored StoredSave) (save formats.Save, expected schema.Value, err error) {
	if stored.Unwritten != nil {
		return *stored.Unwritten, expected, nil
	}
	if !stored.Frozen {
		save, err = s.readFileOrFolder(stored.Path)
		return save, expected, err
	}
	version, _, _ := strings.Cut(stored.Path, "/")
	switch frozen, found, err := s.recordOfSave(version, stored.Path); {
	case err != nil:
		return nil, expected, err
	case found:
		return s.readFrozen(version, frozen)
	}
	return nil, expected, fmt.Errorf("%s: not a frozen save", s.name(stored.Path))
}

func (s *Store) readFileOrFolder(file string) (formats.Save, error) {
	if filepath.IsLocal(file) && s.isFolder(file) {
		return s.readFolder(file)
	}
	data, err := s.read(file)
	if err != nil {
		return nil, err
	}
	return formats.SingleFile(data), nil
}

func (s *Store) readFrozen(version string, frozen saveRecord) (save formats.Save, expected schema.Value, err error) {
	save, intact, err := s.readSave(version, frozen.Files)
	if err != nil || !intact || frozen.Expected.Path == "" {
		return save, expected, err
	}
	if what, err := s.fileEdit(version, frozen.Expected); err != nil || what != "" {
		return save, expected, err
	}
	expected, err = s.readValue(version, frozen.Expected)
	return save, expected, err
}
