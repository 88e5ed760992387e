package corpus

import "path"

// An Edit is a change to a version that must not change.
type Edit struct {
	Version string
	File    string // a slash path under the history folder
	What    string // "was changed", "was deleted", or in the folder of a frozen save "was added"
}

const (
	changed = "was changed"
	deleted = "was deleted"
	added   = "was added"
)

// Edits compares the files of every frozen version, and the frozen content, with their recorded hashes.
func (s *Store) Edits() ([]Edit, error) {
	labels, err := s.Labels()
	if err != nil {
		return nil, err
	}
	var all []Edit
	for _, version := range labels {
		edits, err := s.versionEdits(version)
		if err != nil {
			return nil, err
		}
		all = append(all, edits...)
	}
	edits, err := s.contentEdits()
	return append(all, edits...), err
}

func (s *Store) versionEdits(version string) ([]Edit, error) {
	record, err := s.record(version)
	if err != nil {
		return nil, err
	}
	if record != nil {
		return s.editsAgainst(record)
	}
	if lost, err := s.lostRecord(version); !lost {
		return nil, err
	}
	return []Edit{{version, path.Join(version, recordFile), deleted}}, nil
}

func (s *Store) editsAgainst(record *frozenRecord) ([]Edit, error) {
	version := record.Version
	what, err := s.schemaEdit(version, record.Schema)
	if err != nil {
		return nil, err
	}
	edits := appendEdit(nil, version, schemaFile, what)
	for _, f := range record.files() {
		if what, err = s.fileEdit(version, f); err != nil {
			return nil, err
		}
		edits = appendEdit(edits, version, f.Path, what)
	}
	extra, err := s.addedFiles(record)
	for _, file := range extra {
		edits = appendEdit(edits, version, file, added)
	}
	return edits, err
}

func appendEdit(edits []Edit, version, file, what string) []Edit {
	if what == "" {
		return edits
	}
	return append(edits, Edit{version, path.Join(version, file), what})
}

// schemaEdit allows a schema to be added to a version that had none.
func (s *Store) schemaEdit(version, want string) (what string, err error) {
	if want == "" {
		return "", nil
	}
	return s.edit(path.Join(version, schemaFile), func(data []byte) bool {
		got, err := fingerprint(schemaFile, data)
		return err == nil && got == want
	})
}

func (s *Store) fileEdit(folder string, f fileRecord) (what string, err error) {
	return s.edit(path.Join(folder, f.Path), func(data []byte) bool {
		_, intact := f.restore(data)
		return intact
	})
}

// edit says what happened to a file, or returns "" if it is intact.
func (s *Store) edit(file string, intact func(data []byte) bool) (what string, err error) {
	switch data, err := s.read(file); {
	case isMissing(err):
		return deleted, nil
	case err != nil:
		return "", err
	case !intact(data):
		return changed, nil
	}
	return "", nil
}
