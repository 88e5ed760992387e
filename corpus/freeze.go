package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/schema"
)

// errFrozen means that a version has been frozen before.
var errFrozen = errors.New("already frozen")

// A Snapshot is a version as the current code writes it.
type Snapshot struct {
	Label     string
	Format    string
	Extension string // of the saves' files
	// Schema is the content of schema.yaml. Nil keeps the file that is there;
	// otherwise a different one that is there is kept as a backup beside it.
	Schema []byte
	Saves  []FrozenSave
}

// A FrozenSave is a save and the value that it holds.
type FrozenSave struct {
	Save     formats.Save
	Expected schema.Value // the zero Value if the format is opaque
	Played   bool         // see [StoredSave]
}

// Freeze records a version for good, with the git commit if there is one.
// If it is interrupted it can be run again.
func (s *Store) Freeze(snapshot Snapshot) error {
	version := snapshot.Label
	if err := s.checkNotFrozen(version); err != nil {
		return err
	}
	record, files, err := s.planFreeze(snapshot)
	if err != nil {
		return err
	}
	if err := s.write(version, newFile{markerFile, encodeRecord(header{storeFormat})}); err != nil {
		return err
	}
	leftovers, err := s.writtenByFreeze(version)
	for _, file := range leftovers {
		err = errors.Join(err, s.remove(file))
	}
	if err != nil {
		return err
	}
	record.Commit = headCommit(s.dir)
	if err := s.write(version, append(files, newFile{recordFile, encodeRecord(record)})...); err != nil {
		return err
	}
	return s.remove(path.Join(version, markerFile))
}

func (s *Store) checkNotFrozen(version string) error {
	if err := label.Check(version); err != nil {
		return err
	}
	switch record, err := s.record(version); {
	case err != nil:
		return err
	case record != nil:
		return fmt.Errorf("version %s is %w in %s", version, errFrozen, s.name(version))
	}
	lost, err := s.lostRecord(version)
	if lost {
		return fmt.Errorf("%s was deleted, but the version's frozen saves are still there; restore it, or if version %s was never released, delete the frozen-* files under %s too",
			s.name(path.Join(version, recordFile)), version, s.name(version))
	}
	return err
}

// planFreeze finds every mistake in a snapshot before anything is written.
func (s *Store) planFreeze(snapshot Snapshot) (*frozenRecord, batch, error) {
	record := &frozenRecord{header: header{storeFormat}, Version: snapshot.Label, Format: snapshot.Format, Saves: []saveRecord{}}
	var files batch
	var err error
	if record.Order, err = s.nextOrder(snapshot.Label); err != nil {
		return nil, nil, err
	}
	if record.Schema, err = s.planSchema(snapshot, &files); err != nil {
		return nil, nil, err
	}
	for i, frozen := range snapshot.Saves {
		stem := frozenStem(i, frozen.Save.Data())
		record.Saves = append(record.Saves, saveRecord{
			Files:    files.addSave(path.Join(savesFolder, stem), snapshot.Extension, frozen.Save),
			Expected: files.addValue(path.Join(expectedFolder, stem+".json"), frozen.Expected),
			Played:   frozen.Played,
		})
	}
	if err := record.check(snapshot.Label); err != nil {
		return nil, nil, fmt.Errorf("cannot freeze version %s: %w", snapshot.Label, err)
	}
	return record, files, nil
}

func (s *Store) nextOrder(version string) (int, error) {
	labels, err := s.Labels()
	if err != nil {
		return 0, err
	}
	last := 0
	for _, other := range labels {
		if other != version && strings.EqualFold(other, version) {
			return 0, fmt.Errorf("versions %q and %q differ only by case, so would share a folder on Windows and macOS", other, version)
		}
		record, err := s.record(other)
		if err != nil {
			return 0, err
		}
		if record != nil {
			last = max(last, record.Order)
		}
	}
	return last + 1, nil
}

// planSchema returns the fingerprint of the schema that the version will have, or "" for none.
func (s *Store) planSchema(snapshot Snapshot, files *batch) (string, error) {
	file := path.Join(snapshot.Label, schemaFile)
	present, err := s.read(file)
	if unlessMissing(err) != nil {
		return "", err
	}
	found := err == nil
	switch {
	case snapshot.Schema == nil && !found:
		return "", nil
	case snapshot.Schema == nil || bytes.Equal(present, snapshot.Schema):
		return fingerprint(s.name(file), present)
	case found:
		files.add(s.backupName(snapshot.Label), present)
	}
	files.add(schemaFile, snapshot.Schema)
	return fingerprint(s.name(file), snapshot.Schema)
}

func (s *Store) backupName(version string) string {
	name := schemaFile + ".bak"
	for n := 2; s.exists(path.Join(version, name)); n++ {
		name = fmt.Sprintf("%s.%d.bak", schemaFile, n)
	}
	return name
}

func (s *Store) remove(file string) error { return s.fileError(file, os.RemoveAll(s.onDisk(file))) }

// An amendment is one correction of a frozen schema.
type amendment struct {
	Date   string `json:"date"`
	Reason string `json:"reason"`
	Was    string `json:"was"` // the fingerprint before it
	Became string `json:"became"`
}

// Amend corrects the schema of a frozen version and records why. A nil text
// takes schema.yaml as it is now. The frozen saves stay as they are.
func (s *Store) Amend(version, reason string, text []byte) error {
	reason = strings.TrimSpace(reason)
	if reason == "" {
		return errors.New("an amendment needs a reason")
	}
	if err := label.Check(version); err != nil {
		return err
	}
	record, err := s.record(version)
	if err != nil {
		return err
	}
	if record == nil {
		return fmt.Errorf("version %s is not frozen, so its schema needs no amendment", version)
	}
	file := path.Join(version, schemaFile)
	if text == nil {
		if text, err = s.read(file); err != nil {
			return err
		}
	}
	if _, err := schema.Parse(s.name(file), text); err != nil {
		return err
	}
	var files batch
	corrected, err := s.planSchema(Snapshot{Label: version, Schema: text}, &files)
	if err != nil {
		return err
	}
	if corrected == record.Schema {
		return fmt.Errorf("%s would say the same as it did when frozen, so there is nothing to amend", s.name(file))
	}
	record.Amendments = append(record.Amendments, amendment{time.Now().UTC().Format(time.DateOnly), reason, record.Schema, corrected})
	record.Schema = corrected
	return s.write(version, append(files, newFile{recordFile, encodeRecord(record)})...)
}

// amendedAs returns r with the amendments that a later record adds to it, as far as each follows from the one before.
func (r *frozenRecord) amendedAs(later *frozenRecord) *frozenRecord {
	amended := *r
	if later == nil || len(later.Amendments) < len(r.Amendments) {
		return r
	}
	for _, a := range later.Amendments[len(r.Amendments):] {
		if a.Was != amended.Schema || strings.TrimSpace(a.Reason) == "" {
			break
		}
		amended.Schema, amended.Amendments = a.Became, append(slices.Clip(amended.Amendments), a)
	}
	return &amended
}

func (r *frozenRecord) isIn(data []byte) bool {
	stored, err := parseRecord(data, r.Version)
	return err == nil && reflect.DeepEqual(stored, r)
}
