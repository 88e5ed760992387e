package static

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
)

// checkEdits reports each released version whose files have changed, once.
func (r *reader) checkEdits(ctx context.Context) error {
	edits, err := r.project.Store.Edits()
	if err != nil {
		return err
	}
	if against := r.options.Against; against != "" {
		released, err := r.releasedAt(ctx, against)
		if err != nil {
			return err
		}
		since, err := r.project.Store.EditsSince(ctx, r.project.Repository, against, released)
		if err != nil {
			return err
		}
		edits = append(edits, since...)
	}
	for _, edit := range edits {
		file := r.project.InHistory(edit.File)
		earlier := r.find(finding.SchemaFrozenEdited, edit.Version)
		if earlier == nil {
			r.findings = append(r.findings, finding.Finding{
				Rule: finding.SchemaFrozenEdited, Severity: finding.Error, Version: edit.Version, Source: file,
				Message: fmt.Sprintf("Version %s is released, but %s %s. Players' saves of it have not changed.", edit.Version, file, edit.What),
				Fix:     r.howToUndo(edit),
			})
		} else if file != earlier.Source && !slices.Contains(earlier.AlsoPaths, file) {
			earlier.AlsoPaths = append(earlier.AlsoPaths, file)
		}
	}
	return nil
}

func (r *reader) find(rule finding.Rule, version string) *finding.Finding {
	if i := slices.IndexFunc(r.findings, func(f finding.Finding) bool { return f.Rule == rule && f.Version == version }); i >= 0 {
		return &r.findings[i]
	}
	return nil
}

func (r *reader) howToUndo(edit corpus.Edit) string {
	const restore = "restore the file, and make the change in a new version"
	if !strings.HasSuffix(edit.File, "schema.yaml") {
		return restore
	}
	version := edit.Version
	if kind := r.project.Config.Kind; kind != "" {
		version += " --kind " + kind
	}
	return fmt.Sprintf("%s; if the schema was wrong about what that version wrote, run `compatcheck freeze --amend %s --reason TEXT`", restore, version)
}

// releasedAt returns the versions that were listed at a git ref and are no longer current, and so have shipped whether frozen or not.
func (r *reader) releasedAt(ctx context.Context, ref string) ([]string, error) {
	cfg, versions := r.project.Config, r.project.Versions
	if cfg.Path == "" {
		return nil, nil
	}
	data, err := corpus.FileAt(ctx, ref, cfg.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	labels, err := config.VersionsIn(ref+":"+cfg.Relative(cfg.Path), data, cfg.Kind)
	labels = slices.DeleteFunc(labels, func(label string) bool { return label == versions.Current().Label })
	for _, label := range labels {
		if versions.Find(label) == nil {
			r.reportUnlisted(label, "was a version at "+ref)
		}
	}
	return labels, err
}

// checkListed keeps a version from escaping the gate by being left out of the list.
func (r *reader) checkListed() error {
	labels, err := r.project.Store.Labels()
	for _, label := range labels {
		if r.project.Versions.Find(label) != nil {
			continue
		}
		switch stored, err := r.project.Store.Version(label); {
		case err == nil && stored.Frozen:
			r.reportUnlisted(label, "is frozen")
		case err == nil && len(stored.Saves) > 0:
			r.reportUnlisted(label, "has stored saves")
		default:
			r.notes.Skip("all", label, "%s is not among the configuration's versions", r.project.InHistory(label))
		}
	}
	return err
}

func (r *reader) reportUnlisted(label, because string) {
	if r.find(finding.SchemaVersionUnlisted, label) == nil {
		r.findings = append(r.findings, finding.Finding{
			Rule: finding.SchemaVersionUnlisted, Severity: finding.Error, Version: label,
			Message: fmt.Sprintf("%s %s, but is not in `versions`, so nothing tests its saves.", label, because),
			Fix:     "list it; to stop supporting it, set `oldest` to a later version",
		})
	}
}
