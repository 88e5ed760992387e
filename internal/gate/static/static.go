// Package static applies the rules that read the history alone.
package static

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A reader gathers the findings of one run.
type reader struct {
	project  *project.Project
	options  run.Options
	notes    *run.Notes
	findings []finding.Finding
	// isLearned names the versions whose steps are not judged here.
	isLearned func(version string) bool
}

// Check returns what the history shows with no game running. With an error, it returns what it found even so.
// The trace answers for the steps of a version that is learned from the loader.
func Check(ctx context.Context, p *project.Project, options run.Options, notes *run.Notes, isLearned func(version string) bool) ([]finding.Finding, error) {
	r := &reader{project: p, options: options, notes: notes, isLearned: isLearned}
	r.checkSteps()
	r.checkContent()
	r.checkIdentities()
	err := errors.Join(r.checkByEngine(), r.checkEdits(ctx), r.checkListed())
	return r.findings, err
}

// FindingsOf returns the changes that are not harmless as findings.
func FindingsOf(changes []schema.Change) (findings []finding.Finding) {
	for _, change := range changes {
		if change.Level != schema.Harmless {
			findings = append(findings, oracles.FromChange(change))
		}
	}
	return findings
}

func (r *reader) checkSteps() {
	current := r.project.Versions.Current().Label
	var unbumped, others []schema.Change
	for _, change := range r.project.Game.Upgrader.Changes() {
		// No bump mends slots that have moved or gone.
		isOfSlots := change.Rule == finding.SchemaSlotsMoved || change.Rule == finding.SchemaSlotsRemoved
		needsBump := !isOfSlots && change.Rule != finding.SchemaConstantRenamed
		if r.project.HasLiveStep && change.Version == current && needsBump {
			unbumped = append(unbumped, change)
		} else if !r.isLearned(change.Version) {
			others = append(others, change)
		}
	}
	r.findings = append(r.findings, FindingsOf(others)...)
	if len(unbumped) == 0 {
		return
	}
	slices.SortStableFunc(unbumped, func(a, b schema.Change) int { return int(b.Level - a.Level) })
	f := finding.Finding{
		Rule: finding.SchemaUnbumped, Severity: finding.Error, Version: current, Path: unbumped[0].Path, Source: unbumped[0].Pos.String(),
		Message: fmt.Sprintf("The saved types have changed since version %s was frozen, so two different saves would both claim to be version %[1]s.", current),
		Fix:     "raise the game's Version, or undo the change; if only the frozen schema was wrong, run `compatcheck freeze --amend --reason TEXT`",
	}
	if first := unbumped[0]; first.Rule == finding.SchemaOrdinalShift || first.Rule == finding.SchemaMemberRemoved {
		f.Message += " " + first.Message // no field shows it
	}
	for _, change := range unbumped[1:] {
		if change.Path != f.Path && !slices.Contains(f.AlsoPaths, change.Path) {
			f.AlsoPaths = append(f.AlsoPaths, change.Path)
		}
	}
	r.findings = append(r.findings, f)
}

func (r *reader) checkContent() {
	for _, c := range r.project.Catalogues {
		r.findings = append(r.findings, c.Findings()...)
		if !c.IsFrozen() {
			r.notes.Skip(string(finding.SchemaContentRemoved), "", "the catalogue %s was never frozen; run `compatcheck freeze` with each release", c.Name)
		}
	}
}

// checkByEngine applies an engine's load rules to the stored files of every supported version.
func (r *reader) checkByEngine() error {
	p, current := r.project, r.project.Versions.Current()
	hooks := current.Traits().Engine
	if hooks.History == nil || current.IsFolder() {
		return nil
	}
	var sides []engine.Side
	for _, v := range p.Versions {
		if v.Retired || v.Traits() != current.Traits() {
			continue
		}
		side, unread := p.EngineSide(v, r.options.Engine)
		sides = append(sides, side)
		for _, err := range unread {
			r.notes.Skip("stored save", v.Label, "%v", err)
		}
	}
	changes, err := hooks.History(sides)
	if err != nil {
		return fmt.Errorf("%s: %w", p.Relative(p.Config.History), err)
	}
	// The engine's verdict takes the place of the one that the schemas alone gave.
	r.findings = slices.DeleteFunc(r.findings, func(f finding.Finding) bool {
		return slices.ContainsFunc(changes, func(c schema.Change) bool { return c.Rule == f.Rule && c.Version == f.Version && c.Path == f.Path })
	})
	r.findings = append(r.findings, FindingsOf(changes)...)
	return nil
}

var strandingRules = []finding.Rule{
	finding.SchemaFieldRemoved, finding.SchemaMemberRemoved, finding.SchemaTypeNarrowed, finding.SchemaTypeChanged, finding.SchemaSlotsRemoved, finding.SchemaSlotsMoved,
}

// Strands reports whether a finding is of a step that loses something of an earlier version's saves.
// Sample is one of those, with everything in it if that can be had.
func Strands(versions project.History, f finding.Finding, earlier *project.Version, sample func() schema.Value) bool {
	last := versions.Find(f.Version)
	if !slices.Contains(strandingRules, f.Rule) || last == nil || earlier.Schema == nil {
		return false
	}
	upgrader := versions.UpgraderTo(last, earlier)
	return upgrader != nil && upgrader.Origin(earlier.Label, sample(), strings.ReplaceAll(f.Path, "/*", "/0")).Event != schema.Added
}
