package corpus

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

const (
	recordFile = "frozen.json"
	// While markerFile is there, frozen saves without a record are left from an interrupted freeze.
	markerFile = "freezing.json"
)

// A frozenRecord is the content of frozen.json.
type frozenRecord struct {
	header
	Version string       `json:"version"`
	Order   int          `json:"order"` // 1 for the first version that was frozen
	Commit  string       `json:"commit,omitempty"`
	Format  string       `json:"format,omitempty"`
	Schema  string       `json:"schema,omitempty"` // its fingerprint
	Saves   []saveRecord `json:"saves"`

	Amendments []amendment `json:"amendments,omitempty"`
}

type saveRecord struct {
	Files    []fileRecord `json:"files"`
	Expected fileRecord   `json:"expected,omitzero"`
	Played   bool         `json:"played,omitempty"`
}

func (r *frozenRecord) files() []fileRecord {
	var files []fileRecord
	for _, save := range r.Saves {
		files = append(append(files, save.Files...), recorded(save.Expected)...)
	}
	return files
}

func (r *frozenRecord) check(version string) error {
	if r.Version != version {
		return fmt.Errorf("this records version %q, not %q; to start a version from a copy of another, copy only %s", r.Version, version, schemaFile)
	}
	for _, save := range r.Saves {
		if len(save.Files) == 0 {
			return errors.New("a frozen save has no files")
		}
	}
	return checkPaths(r.files())
}

// path returns the save's file or folder, which lies directly in saves/.
func (r saveRecord) path() string {
	folder, rest, _ := strings.Cut(r.Files[0].Path, "/")
	name, _, _ := strings.Cut(rest, "/")
	return path.Join(folder, name)
}

func parseRecord(data []byte, version string) (*frozenRecord, error) {
	record := new(frozenRecord)
	if err := decodeRecord(storeFormat, data, record); err != nil {
		return nil, err
	}
	return record, record.check(version)
}

// record returns nil for a version that is not frozen.
func (s *Store) record(version string) (*frozenRecord, error) {
	file, record := path.Join(version, recordFile), new(frozenRecord)
	if err := s.readRecord(file, record); err != nil {
		return nil, unlessMissing(err)
	}
	return record, s.fileError(file, record.check(version))
}

// recordOfSave reads a version's record once for all its saves.
func (s *Store) recordOfSave(version, file string) (save saveRecord, found bool, err error) {
	if known, isKnown := s.frozen.Load(version); isKnown {
		if save, found := known.(map[string]saveRecord)[file]; found {
			return save, true, nil
		}
	}
	record, err := s.record(version)
	if record == nil || err != nil {
		return save, false, err
	}
	byPath := map[string]saveRecord{}
	for _, save := range record.Saves {
		byPath[path.Join(version, save.path())] = save
	}
	s.frozen.Store(version, byPath)
	save, found = byPath[file]
	return save, found, nil
}

// frozenStem names a frozen save. The part of its hash keeps the name apart from any player's.
func frozenStem(index int, data []byte) string {
	return fmt.Sprintf("frozen-%03d-%.6s", index+1, digest(data))
}

var frozenName = regexp.MustCompile(`^frozen-[0-9]{3,}-[0-9a-f]{6}(\.|$)`)

// writtenByFreeze returns the saves and expected values that have the names that Freeze gives.
func (s *Store) writtenByFreeze(version string) ([]string, error) {
	var files []string
	for _, folder := range []string{path.Join(version, savesFolder), path.Join(version, expectedFolder)} {
		entries, err := s.list(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if frozenName.MatchString(entry.Name()) {
				files = append(files, path.Join(folder, entry.Name()))
			}
		}
	}
	return files, nil
}

func (s *Store) interrupted(version string) bool {
	return s.exists(path.Join(version, markerFile)) && !s.exists(path.Join(version, recordFile))
}

// lostRecord reports whether a version that has no record once had one.
func (s *Store) lostRecord(version string) (bool, error) {
	files, err := s.writtenByFreeze(version)
	return len(files) > 0 && !s.interrupted(version), err
}

// fingerprint hashes what a schema file says, and not its comments, layout,
// quoting or encoding. Every frozen.json holds one, so it must never change.
func fingerprint(name string, data []byte) (string, error) {
	root, err := yamlfile.Parse(name, data)
	if err != nil {
		return "", err
	}
	return digest(appendCanonical(nil, root)), nil
}

// appendCanonical keeps the order of keys, which is the layout of a positional format.
func appendCanonical(dst []byte, node *yamlfile.Node) []byte {
	switch node.Kind {
	case yamlfile.Scalar:
		return fmt.Appendf(dst, "%d:%s", len(node.Text), node.Text)
	case yamlfile.Sequence:
		dst = append(dst, '[')
		for _, item := range node.Items {
			dst = appendCanonical(dst, item)
		}
		return append(dst, ']')
	case yamlfile.Mapping:
		dst = append(dst, '{')
		for _, entry := range node.Entries {
			dst = appendCanonical(appendCanonical(dst, entry.Key), entry.Value)
		}
		return append(dst, '}')
	default:
		return append(dst, '~')
	}
}
