package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

const caseFile = "finding.json"

// A Case is a finding with all that it takes to run it again.
type Case struct {
	Rule                       finding.Rule
	ID, Version, Path, Message string
	// Check names the oracle to run.
	Check string
	// Extension ends the names of the saves' files.
	Extension string
	// Before, if there is one, is loaded ahead of Save.
	Save, Before formats.Save
	// Value and BeforeValue are what those saves hold, where that is known.
	Value, BeforeValue schema.Value
	// Start is the save that a running game loads first, where Save is only what the finding shows.
	Start formats.Save
	// Moves is JSON for what that game is put through, and Detail whatever else the check needs.
	Moves  json.RawMessage
	Detail schema.Value
}

// A caseRecord is the content of finding.json. Its folder's name is the id.
type caseRecord struct {
	header
	Rule        finding.Rule    `json:"rule"`
	Version     string          `json:"version"`
	Path        string          `json:"path"`
	Message     string          `json:"message"`
	Check       string          `json:"check"`
	Extension   string          `json:"extension,omitempty"`
	Input       []fileRecord    `json:"input,omitempty"`
	Before      []fileRecord    `json:"before,omitempty"`
	Value       fileRecord      `json:"value,omitzero"`
	BeforeValue fileRecord      `json:"beforeValue,omitzero"`
	Start       []fileRecord    `json:"start,omitempty"`
	Moves       json.RawMessage `json:"moves,omitempty"`
	Detail      fileRecord      `json:"detail,omitzero"`
}

func (r *caseRecord) files() []fileRecord {
	return slices.Concat(r.Input, r.Before, r.Start, recorded(r.Value, r.BeforeValue, r.Detail))
}

func (r *caseRecord) check() error {
	if len(r.Input) == 0 && r.Value.Path == "" {
		return errors.New("the finding has neither a save nor a value")
	}
	if r.Version != "" {
		if err := label.Check(r.Version); err != nil {
			return err
		}
	}
	return checkPaths(r.files())
}

func (r *caseRecord) inputPath() string {
	if len(r.Input) == 0 {
		return r.Value.Path
	}
	fileOrFolder, _, _ := strings.Cut(r.Input[0].Path, "/")
	return fileOrFolder
}

func planCase(c Case) (*caseRecord, batch) {
	var files batch
	record := &caseRecord{
		header: header{storeFormat},
		Rule:   c.Rule, Version: c.Version, Path: c.Path, Message: c.Message, Check: c.Check,
		Input:       files.addSave("input", c.Extension, c.Save),
		Before:      files.addSave("before", c.Extension, c.Before),
		Value:       files.addValue("value.json", c.Value),
		BeforeValue: files.addValue("before-value.json", c.BeforeValue),
		Start:       files.addSave("start", c.Extension, c.Start),
		Moves:       c.Moves,
		Detail:      files.addValue("detail.json", c.Detail),
	}
	if c.Extension != "" {
		record.Extension = safeExtension(c.Extension)
	}
	return record, files
}

// Keep stores a case in place of any with its id, and returns the absolute
// path of its save's file or folder. An identical case that is stored already is not touched.
func (s *Store) Keep(c Case) (inputPath string, err error) {
	record, files := planCase(c)
	if err := errors.Join(label.CheckName(c.ID), record.check()); err != nil {
		return "", fmt.Errorf("cannot store the finding with id %q: %w", c.ID, err)
	}
	folder := path.Join(label.Findings, c.ID)
	inputPath = s.onDisk(path.Join(folder, record.inputPath()))
	// A damaged record is replaced, but not one that a newer release can read.
	old, err := s.caseRecord(folder)
	if errors.Is(err, errNewerFormat) {
		return "", err
	}
	if old != nil {
		if bytes.Equal(encodeRecord(old), encodeRecord(record)) && s.allIntact(folder, old.files()...) {
			return inputPath, nil
		}
		s.removeUnused(folder, old.files(), files)
	}
	if err := s.write(folder, append(files, newFile{caseFile, encodeRecord(record)})...); err != nil {
		return "", err
	}
	return inputPath, nil
}

func (s *Store) allIntact(folder string, files ...fileRecord) bool {
	return !slices.ContainsFunc(files, func(f fileRecord) bool {
		what, err := s.fileEdit(folder, f)
		return what != "" || err != nil
	})
}

// removeUnused removes the files of a replaced case, unless someone has edited them.
func (s *Store) removeUnused(folder string, old []fileRecord, current batch) {
	for _, f := range old {
		inUse := slices.ContainsFunc(current, func(c newFile) bool { return c.path == f.Path })
		if !inUse && s.allIntact(folder, f) {
			// The folders that this empties go too. What stays does no harm.
			for file := f.Path; file != "." && os.Remove(s.onDisk(path.Join(folder, file))) == nil; {
				file = path.Dir(file)
			}
		}
	}
}

func (s *Store) caseRecord(folder string) (*caseRecord, error) {
	file, record := path.Join(folder, caseFile), new(caseRecord)
	if err := s.readRecord(file, record); err != nil {
		return nil, err
	}
	if err := record.check(); err != nil {
		return nil, s.fileError(file, err)
	}
	return record, nil
}

// Cases returns the stored cases by id. If some cannot be read it returns the
// rest, and an error that names each of those.
func (s *Store) Cases() ([]Case, error) {
	entries, problems := s.list(label.Findings)
	var cases []Case
	for _, entry := range entries {
		id := entry.Name()
		if label.CheckName(id) != nil || !s.exists(path.Join(label.Findings, id, caseFile)) {
			continue
		}
		if c, err := s.readCase(id); err != nil {
			problems = errors.Join(problems, err)
		} else {
			cases = append(cases, c)
		}
	}
	return cases, problems
}

func (s *Store) readCase(id string) (Case, error) {
	folder := path.Join(label.Findings, id)
	r, err := s.caseRecord(folder)
	if err != nil {
		return Case{}, err
	}
	c := Case{ID: id, Rule: r.Rule, Version: r.Version, Path: r.Path, Message: r.Message, Check: r.Check, Extension: r.Extension, Moves: r.Moves}
	c.Save, c.Value, err = s.readInput(folder, r.Input, r.Value)
	if err == nil {
		c.Before, c.BeforeValue, err = s.readInput(folder, r.Before, r.BeforeValue)
	}
	if err == nil {
		c.Start, _, err = s.readSave(folder, r.Start)
	}
	if err == nil {
		c.Detail, err = s.readValue(folder, r.Detail)
	}
	return c, err
}

// readInput gives no value for a save that has been edited, as it no longer holds that value.
func (s *Store) readInput(folder string, files []fileRecord, value fileRecord) (formats.Save, schema.Value, error) {
	save, intact, err := s.readSave(folder, files)
	if err != nil || !intact {
		return save, schema.Value{}, err
	}
	v, err := s.readValue(folder, value)
	return save, v, err
}
