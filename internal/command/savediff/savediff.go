// Package savediff compares two saves, folders of saves, schemas or versions of a history.
package savediff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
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
	// Format is tried first, if it is set.
	Format formats.Format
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

func compare(old, now *side, stamp string) ([]schema.Change, error) {
	between, err := versionsBetween(old, now)
	if err != nil {
		return nil, err
	}
	var renames []infer.Rename
	switch {
	case old.isInferred() && now.isInferred() && len(between) == 0:
		inferred := infer.Series(now.format(), []infer.Version{old.samples(), now.samples()}, stamp)
		renames = inferred.Renames
		if old.schema == nil || now.schema == nil {
			old.schema, now.schema = inferred.History[0].Schema, inferred.History[1].Schema
		}
	case old.schema == nil:
		old.schema = infer.Like(old.format(), now.schema, old.saves)
		if !slices.ContainsFunc(old.saves, func(save schema.Value) bool { return !isOfVersion(save, now.schema, old.schema) }) {
			now.schema.ForgetSteps(now.schema) // they lead to this version, and the saves are already there
		}
	case now.schema == nil:
		now.schema = infer.Like(now.format(), old.schema, now.saves)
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

func fieldCount(s *schema.Schema) (count int) {
	for _, t := range s.Types() {
		count += len(t.Fields)
	}
	return count
}

// nameSides calls each side by its stamp, else by its path, whichever tells them apart.
func nameSides(old, now *side, stamp string) {
	stamps := infer.StampsAt(slices.Concat(old.saves, now.saves), stamp)
	byStamp := func(s *side) string {
		if s.inHistory() || stamp == "" || len(s.saves) == 0 || !s.saves[0].At(stamp).Exists() {
			return s.name()
		}
		return cmp.Or(infer.StampLabel(s.saves[0].At(stamp), stamps), s.name())
	}
	for _, pair := range [][2]string{{byStamp(old), byStamp(now)}, {old.name(), now.name()}, {"old", "new"}} {
		old.label, now.label = pair[0], pair[1]
		if old.label != now.label {
			return
		}
	}
}

// compareSides uses an engine's own load rules where both sides have its files, and else the static rules.
func compareSides(old, now *side, options Options) (engine.Comparison, error) {
	if err := checkComparable(old, now); err != nil {
		return engine.Comparison{}, err
	}
	stamp := infer.Stamp(now.format(), [][]schema.Value{old.saves, now.saves}, slices.Concat(old.files, now.files))
	nameSides(old, now, stamp)
	if !old.isEngines() || !now.isEngines() {
		changes, err := compare(old, now, stamp)
		return engine.Comparison{Changes: condensed(changes)}, err
	}
	today := samples.Side(now.label, now.set.Saves)
	today.Engine = options.Engine
	return now.format().Engine.Diff(samples.Side(old.label, old.set.Saves), today)
}

// isEngines reports whether a side is an engine's own files, with no schema that someone wrote.
func (s *side) isEngines() bool {
	return s.format().Engine.Diff != nil && s.isInferred() && s.files == nil
}

func checkComparable(old, now *side) error {
	before, after := old.set.Format(), now.set.Format()
	if old.schema != nil || now.schema != nil || (!old.isEngines() && !now.isEngines()) || registry.Of(before) == registry.Of(after) {
		return nil
	}
	return fmt.Errorf("%s is %s and %s is %s, so there is nothing to compare", old.path, before.Name(), now.path, after.Name())
}

// summaries are the rules that are told once for a struct when many of its fields meet them.
var summaries = map[finding.Rule]string{
	finding.SchemaNoDefault:   "%d fields are new, and nothing says what they are in a version %s save: %s.",
	finding.SchemaFieldAdded:  "%d fields are new since version %s: %s.",
	finding.SchemaFieldUnseen: "%d fields that version %s sometimes had are not in the newer samples: %s.",
}

// condensed joins the lesser changes of one kind to one struct's fields.
func condensed(changes []schema.Change) []schema.Change {
	const fewest = 4
	type group struct {
		rule            finding.Rule
		version, parent string
	}
	groupOf := func(c schema.Change) group {
		return group{c.Rule, c.Version, c.Path[:max(0, strings.LastIndex(c.Path, "/"))]}
	}
	names := map[group][]string{}
	for _, c := range changes {
		if g := groupOf(c); summaries[c.Rule] != "" && c.Level != schema.Breaking {
			names[g] = append(names[g], strings.TrimPrefix(c.Path, g.parent+"/"))
		}
	}
	var kept []schema.Change
	told := map[group]bool{}
	for _, c := range changes {
		g := groupOf(c)
		if len(names[g]) >= fewest && c.Level != schema.Breaking {
			if told[g] {
				continue
			}
			told[g] = true
			c.Path = g.parent
			c.Message = fmt.Sprintf(summaries[c.Rule], len(names[g]), c.Version, strings.Join(names[g], ", "))
		}
		kept = append(kept, c)
	}
	return kept
}

// assume states the likely renames in the new schema, so that the static rules
// also look inside what was renamed. It returns those that the schema left open.
func assume(renames []infer.Rename, s *schema.Schema) []infer.Rename {
	return slices.DeleteFunc(slices.Clone(renames), func(r infer.Rename) bool {
		return !slices.ContainsFunc(typesAt(s.Root, r.Path), func(owner *schema.Type) bool { return state(owner, r) })
	})
}

func state(owner *schema.Type, r infer.Rename) bool {
	if slices.Contains(owner.Dropped, r.From) {
		return false
	}
	if r.What == "field" {
		f := owner.Field(r.To)
		isTaken := func(other *schema.Field) bool { return other.Name == r.From || other.Was == r.From }
		if f == nil || f.Was != "" || f.From != "" || slices.ContainsFunc(owner.Fields, isTaken) {
			return false
		}
		f.Was = r.From
		return true
	}
	if owner.Choice(r.To) == nil || owner.Choice(r.From) != nil || owner.Replaced[r.From] != "" {
		return false
	}
	if owner.Replaced == nil {
		owner.Replaced = map[string]string{}
	}
	owner.Replaced[r.From] = r.To
	return true
}

// typesAt returns the types that a finding's path can mean: a union and its arms share one.
func typesAt(root *schema.Type, path string) []*schema.Type {
	var found []*schema.Type
	var visit func(t *schema.Type, at string)
	visit = func(t *schema.Type, at string) {
		if !strings.HasPrefix(path+"/", at+"/") {
			return
		}
		if at == path {
			found = append(found, t)
		}
		for _, f := range t.Fields {
			visit(f.Type, schema.Join(at, f.Name))
		}
		for _, arm := range t.Choices {
			if arm.Type != nil {
				visit(arm.Type, at)
			}
		}
		switch {
		case t.Kind == schema.KindOptional:
			visit(t.Elem, at)
		case t.Elem != nil && t.Kind != schema.KindRef:
			visit(t.Elem, at+"/*")
			union := t.Elem
			if union.Kind == schema.KindOptional {
				union = union.Elem
			}
			for _, arm := range union.Choices {
				if arm.Type != nil {
					visit(arm.Type, schema.Join(at, union.Tag+"="+arm.Name))
				}
			}
		}
	}
	visit(root, "")
	return found
}

// asProposals rewords what the static rules say of assumed renames. Until the
// user confirms one, an old save loses that field.
func asProposals(changes []schema.Change, assumed []infer.Rename, oldLabel string) []schema.Change {
	for _, r := range assumed {
		proposal := schema.Change{
			Rule: finding.SchemaMemberReplaced, Level: schema.Risky, Version: oldLabel, Path: r.Path,
			Message: fmt.Sprintf("%q is gone, and seems to be renamed to %q in version %s.", r.From, r.To, r.Version),
			Fix:     fmt.Sprintf("convert it in the loader, and add `%s` to the new schema", r.Line),
		}
		isStated := func(c schema.Change) bool {
			return c.Rule == finding.SchemaMemberReplaced && slices.Contains(c.OldNames, r.From)
		}
		if r.What == "field" {
			proposal.Rule, proposal.Level, proposal.Path = finding.SchemaFieldRemoved, schema.Breaking, schema.Join(r.Path, r.From)
			proposal.Fix = fmt.Sprintf("read the old name in the loader, and add `%s` to %q in the new schema", r.Line, r.To)
			isStated = func(c schema.Change) bool {
				return c.Rule == finding.SchemaRenamed && strings.HasSuffix(c.Path, schema.Join("", r.To)) && slices.Contains(c.OldNames, r.From)
			}
		}
		changes = slices.DeleteFunc(changes, isStated)
		if i := slices.IndexFunc(changes, func(c schema.Change) bool { return c.Rule == proposal.Rule && c.Path == proposal.Path }); i >= 0 {
			changes[i].Message += " " + proposal.Message
		} else {
			changes = append(changes, proposal)
		}
	}
	return changes
}
