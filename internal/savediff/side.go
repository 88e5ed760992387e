package savediff

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/config"
	"github.com/compatcheck/compatcheck/internal/samples"
	"github.com/compatcheck/compatcheck/internal/shortpath"
	"github.com/compatcheck/compatcheck/schema"
)

const schemaFile = "schema.yaml"

// A side is one of the two things compared. It has a schema, saves or both.
type side struct {
	path      string
	folder    string // of a version in a history, absolute
	inHistory bool
	label     string
	schema    *schema.Schema
	saves     []schema.Value
	skipped   []samples.Skip
}

func (s *side) isInferred() bool { return len(s.saves) > 0 && (s.schema == nil || s.schema.Inferred) }

func (s *side) name() string {
	if s.inHistory {
		return filepath.Base(s.folder)
	}
	return filepath.Base(s.path)
}

func readSide(path string) (*side, error) {
	s := &side{path: path}
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case exists(filepath.Join(path, schemaFile)) || exists(filepath.Join(path, "frozen.json")):
		return s, s.readVersion()
	case extension == ".yaml" || extension == ".yml":
		if filepath.Base(path) == schemaFile {
			s.setFolder(filepath.Dir(path))
		}
		return s, s.readSchema(path)
	}
	return s, s.readSaves(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s *side) setFolder(path string) {
	folder, err := filepath.Abs(path)
	s.folder, s.inHistory = folder, err == nil
}

func (s *side) readVersion() error {
	s.setFolder(s.path)
	saves, file := filepath.Join(s.path, "saves"), filepath.Join(s.path, schemaFile)
	if !exists(file) {
		return s.readSaves(saves)
	}
	if err := s.readSchema(file); err != nil {
		return err
	}
	// Beside a schema, saves only help to spot renames.
	if set, err := samples.Read(saves, samples.Options{}); err == nil {
		s.saves = samples.Values(set.Saves)
	}
	return nil
}

func (s *side) readSchema(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return shortpath.Error(file, err)
	}
	s.schema, err = schema.Parse(file, data)
	return err
}

func (s *side) readSaves(path string) error {
	set, err := samples.Read(path, samples.Options{})
	if err != nil {
		return err
	}
	s.skipped = set.Skipped
	if s.saves = samples.Values(set.Saves); len(s.saves) == 0 {
		return fmt.Errorf("%s: the format is opaque, so there is nothing to compare; diff reads JSON saves, plain or in gzip, zlib or base64, and schemas", path)
	}
	return nil
}

// versionsBetween returns the versions that a configuration lists between two
// of its own, as each schema describes only the step that leads to it.
func versionsBetween(old, now *side) (schema.History, error) {
	if old.schema == nil || now.schema == nil || !old.inHistory || !now.inHistory || filepath.Dir(old.folder) != filepath.Dir(now.folder) {
		return nil, nil
	}
	labels := listedVersions(filepath.Dir(old.folder))
	first, last := slices.Index(labels, old.name()), slices.Index(labels, now.name())
	if first < 0 || last <= first {
		return nil, nil
	}
	var between schema.History
	for _, label := range labels[first+1 : last] {
		version, err := corpus.Open(filepath.Dir(old.folder)).Version(label)
		if err != nil {
			return nil, err
		}
		between = append(between, schema.Version{Label: label, Schema: version.Schema})
	}
	return between, nil
}

// listedVersions returns nothing unless a sound configuration owns the history folder.
func listedVersions(history string) []string {
	file, err := config.Find(history)
	if err != nil {
		return nil
	}
	c, err := config.Load(file)
	if err != nil || c.History != history {
		return nil
	}
	if len(c.Versions) > 0 {
		return c.Versions
	}
	labels, _ := corpus.Open(history).Labels() // without them the two are compared directly
	return labels
}
