// Package savediff compares two saves, folders of saves, schemas or versions of a history.
package savediff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// Options are the flags of the diff command.
type Options struct {
	// Folders says that a save is a folder, as a schema on either side can too. A path is then one save, or holds several.
	Folders bool
	// Engine is the release of the engine that loads, where its rules differ between releases.
	Engine string
	Limits limit.Limits
}

// Diff lists what changed from the old path to the new. It is OK unless the change breaks old saves.
func (o Options) Diff(oldPath, newPath string) (*reports.Diff, error) {
	old, err := readSide(oldPath)
	if err != nil {
		return nil, err
	}
	now, err := readSide(newPath)
	if err != nil {
		return nil, err
	}
	if err := readSaves(o, old, now); err != nil {
		return nil, err
	}
	compared, err := compareSides(old, now, o)
	if err != nil {
		return nil, err
	}
	diff := &reports.Diff{OK: true, Verdict: compared.Verdict, Findings: []finding.Finding{}, Compared: extentOf(old, now, compared.Changes)}
	if change, found := rawChange(diff.Compared, old.label); found {
		compared.Changes = slices.DeleteFunc(compared.Changes, func(c schema.Change) bool { return c.Rule == change.Rule && c.Path == change.Path })
		compared.Changes = append(compared.Changes, change)
	}
	for _, change := range compared.Changes {
		diff.OK = diff.OK && change.Level != schema.Breaking
		diff.Findings = append(diff.Findings, oracles.FromChange(change))
	}
	for _, skip := range slices.Concat(old.skipped, now.skipped) {
		note := finding.Finding{Rule: finding.SchemaFileSkipped, Severity: finding.Note, Path: skip.File, Message: "Left out: " + skip.Cause}
		diff.Findings = append(diff.Findings, note.Identified())
	}
	return diff, nil
}

func (s *side) stampWith(now *side) string {
	return infer.Stamp(registry.Of(now.set.Format()), [][]schema.Value{s.saves, now.saves}, slices.Concat(s.files, now.files))
}

func compare(old, now *side, stamp string) ([]schema.Change, error) {
	between, err := versionsBetween(old, now)
	if err != nil {
		return nil, err
	}
	var renames []infer.Rename
	switch {
	case old.isInferred() && now.isInferred() && len(between) == 0:
		inferred := infer.Series(registry.Of(now.set.Format()), []infer.Version{old.samples(), now.samples()}, stamp)
		renames = inferred.Renames
		if old.schema == nil || now.schema == nil {
			old.schema, now.schema = inferred.History[0].Schema, inferred.History[1].Schema
		}
	case old.schema == nil:
		old.schema = infer.Like(registry.Of(old.set.Format()), now.schema, old.saves)
		if !slices.ContainsFunc(old.saves, func(save schema.Value) bool { return !isOfVersion(save, now.schema, old.schema) }) {
			now.schema.ForgetSteps(now.schema) // they lead to this version, and the saves are already there
		}
	case now.schema == nil:
		now.schema = infer.Like(registry.Of(now.set.Format()), old.schema, now.saves)
	case len(between) == 0:
		now.schema.ForgetSteps(old.schema)
	}
	assumed := assume(renames, now.schema)
	history := slices.Concat(schema.History{{Label: old.label, Schema: old.schema}}, between, schema.History{{Label: now.label, Schema: now.schema}})
	changes, err := history.Changes()
	if err != nil {
		return nil, fmt.Errorf("%w\nA schema's was, from, dropped and replaced speak of the version just before it; is %s that version?", err, old.path)
	}
	if old.isInferred() && now.isInferred() {
		// That one sample has a null where the other has a value is no change of format.
		changes = slices.DeleteFunc(changes, func(c schema.Change) bool { return c.Rule == finding.SchemaTypeWidened })
	}
	return asProposals(changes, assumed, old.label), nil
}

// isOfVersion reports whether a save fits a schema and has no field that it lacks.
func isOfVersion(save schema.Value, s, described *schema.Schema) bool {
	return s.Validate(save) == nil && fieldCount(described) <= fieldCount(s)
}

func fieldCount(s *schema.Schema) int {
	count := 0
	for _, t := range s.Types() {
		count += len(t.Fields)
	}
	return count
}

// nameSides calls each side by its stamp, else by its path, whichever tells them apart.
func nameSides(old, now *side, stamp string) {
	byStamp := func(s *side) string {
		if s.inHistory || stamp == "" || len(s.saves) == 0 || !s.saves[0].At(stamp).Exists() {
			return s.name()
		}
		return cmp.Or(s.saves[0].At(stamp).Key(), s.name())
	}
	for _, pair := range [][2]string{{byStamp(old), byStamp(now)}, {old.name(), now.name()}, {"old", "new"}} {
		old.label, now.label = pair[0], pair[1]
		if old.label != now.label {
			return
		}
	}
}
