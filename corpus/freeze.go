package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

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
	if err := s.removeLeftovers(version); err != nil {
		return err
	}
	record.Commit = headCommit(context.Background(), s.dir)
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
	if err != nil && !isMissing(err) {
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

func (s *Store) removeLeftovers(version string) error {
	files, err := s.writtenByFreeze(version)
	for _, file := range files {
		err = errors.Join(err, s.remove(file))
	}
	return err
}

func (s *Store) remove(file string) error { return s.fileError(file, os.RemoveAll(s.onDisk(file))) }
