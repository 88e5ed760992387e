package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// checkStatic applies the rules that read the history alone.
func (r *run) checkStatic(ctx context.Context) error {
	if !r.wants("schema") {
		return nil
	}
	var unbumped []schema.Change
	for _, change := range r.game.Upgrader.Changes() {
		switch {
		// No bump mends slots that have moved or gone.
		case r.liveStep && change.Version == r.current().Label && change.Rule != finding.SchemaSlotsMoved && change.Rule != finding.SchemaSlotsRemoved:
			unbumped = append(unbumped, change)
		case change.Level != schema.Harmless:
			r.static = append(r.static, oracles.FromChange(change))
		}
	}
	r.reportUnbumped(unbumped)
	r.checkContent()
	r.checkIdentities()
	return errors.Join(r.checkByEngine(), r.checkEdits(ctx), r.checkListed())
}

func (r *run) reportUnbumped(changes []schema.Change) {
	if len(changes) == 0 {
		return
	}
	slices.SortStableFunc(changes, func(a, b schema.Change) int { return int(b.Level - a.Level) })
	f := finding.Finding{
		Rule: finding.SchemaUnbumped, Severity: finding.Error, Version: r.current().Label, Path: changes[0].Path, Source: changes[0].Pos.String(),
		Message: fmt.Sprintf("The saved types have changed since version %s was frozen, so two different saves would both claim to be version %[1]s.", r.current().Label),
		Fix:     "raise the game's Version, or undo the change; if only the frozen schema was wrong, run `compatcheck freeze --amend --reason TEXT`",
	}
	for _, change := range changes[1:] {
		if change.Path != f.Path && !slices.Contains(f.AlsoPaths, change.Path) {
			f.AlsoPaths = append(f.AlsoPaths, change.Path)
		}
	}
	r.static = append(r.static, f)
}

func (r *run) checkEdits(ctx context.Context) error {
	edits, err := r.store.Edits()
	if err != nil {
		return err
	}
	if r.Against != "" {
		released, err := r.releasedAt(ctx, r.Against)
		if err != nil {
			return err
		}
		since, err := r.store.EditsSince(ctx, r.Against, released)
		if err != nil {
			return err
		}
		edits = append(edits, since...)
	}
	byVersion, named := map[string]int{}, map[[2]string]bool{}
	for _, edit := range edits {
		file := r.inHistory(edit.File)
		if named[[2]string{edit.Version, file}] {
			continue
		}
		named[[2]string{edit.Version, file}] = true
		if i, seen := byVersion[edit.Version]; seen {
			r.static[i].AlsoPaths = append(r.static[i].AlsoPaths, file)
			continue
		}
		byVersion[edit.Version] = len(r.static)
		r.static = append(r.static, finding.Finding{
			Rule: finding.SchemaFrozenEdited, Severity: finding.Error, Version: edit.Version, Source: file,
			Message: fmt.Sprintf("Version %s is released, but %s %s. Players' saves of it have not changed.", edit.Version, file, edit.What),
			Fix:     r.howToUndo(edit),
		})
	}
	return nil
}

// releasedAt returns the versions that were listed at a git ref and are no longer current, and so have shipped whether frozen or not.
func (r *run) releasedAt(ctx context.Context, ref string) ([]string, error) {
	if r.config.Path == "" {
		return nil, nil
	}
	data, err := corpus.FileAt(ctx, ref, r.config.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	labels, err := config.VersionsIn(ref+":"+r.relative(r.config.Path), data, r.config.Kind)
	labels = slices.DeleteFunc(labels, func(label string) bool { return label == r.current().Label })
	for _, label := range labels {
		if r.version(label) == nil {
			r.reportUnlisted(label, "was a version at "+ref)
		}
	}
	return labels, err
}

// checkListed keeps a version from escaping the gate by being left out of the list.
func (r *run) checkListed() error {
	labels, err := r.store.Labels()
	for _, label := range labels {
		if r.version(label) != nil {
			continue
		}
		switch stored, err := r.store.Version(label); {
		case err == nil && stored.Frozen:
			r.reportUnlisted(label, "is frozen")
		case err == nil && len(stored.Saves) > 0:
			r.reportUnlisted(label, "has stored saves")
		default:
			r.skip("all", label, "%s is not among the configuration's versions", r.inHistory(label))
		}
	}
	return err
}

func (r *run) reportUnlisted(label, because string) {
	rule := finding.SchemaVersionUnlisted
	if !slices.ContainsFunc(r.static, func(f finding.Finding) bool { return f.Rule == rule && f.Version == label }) {
		r.static = append(r.static, finding.Finding{
			Rule: rule, Severity: finding.Error, Version: label,
			Message: fmt.Sprintf("%s %s, but is not in `versions`, so nothing tests its saves.", label, because),
			Fix:     "list it; to stop supporting it, set `oldest` to a later version",
		})
	}
}

// reaches reports whether a breaking change concerns a version before the step that makes it.
func (r *run) reaches(f finding.Finding, earlier *version) bool {
	last := r.version(f.Version)
	if last == nil || earlier.Schema == nil {
		return false
	}
	history := r.historyUpTo(last, earlier)
	if history == nil {
		return false
	}
	var upgrader *schema.Upgrader
	if len(history) == 1 {
		upgrader, _ = history.Upgrader()
	} else {
		last.stepsOnce.Do(func() { last.stepsUpTo, _ = history.Upgrader() })
		upgrader = last.stepsUpTo
	}
	sample := earlier.Schema.Root.Zero()
	if s := r.sources[earlier]; s != nil {
		sample, _ = s.cases.At(0)
	}
	return upgrader.Origin(earlier.Label, sample, strings.ReplaceAll(f.Path, "/*", "/0")).Event != schema.Added
}
