package corpus

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/schema"
)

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
	var files batch
	corrected, err := s.planAmendment(version, text, &files)
	if err != nil {
		return err
	}
	if corrected == record.Schema {
		return fmt.Errorf("%s would say the same as it did when frozen, so there is nothing to amend", s.name(path.Join(version, schemaFile)))
	}
	record.Amendments = append(record.Amendments, amendment{time.Now().UTC().Format(time.DateOnly), reason, record.Schema, corrected})
	record.Schema = corrected
	return s.write(version, append(files, newFile{recordFile, encodeRecord(record)})...)
}

// planAmendment returns the fingerprint of the corrected schema, if that is a valid one.
func (s *Store) planAmendment(version string, text []byte, files *batch) (corrected string, err error) {
	file := path.Join(version, schemaFile)
	if text == nil {
		if text, err = s.read(file); err != nil {
			return "", err
		}
	}
	if _, err := schema.Parse(s.name(file), text); err != nil {
		return "", err
	}
	return s.planSchema(Snapshot{Label: version, Schema: text}, files)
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
