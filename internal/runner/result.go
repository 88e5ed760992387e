package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

func (r *run) result(ctx context.Context) *reports.Result {
	result := &reports.Result{Seed: r.Seed}
	for _, v := range r.versions {
		result.Versions = append(result.Versions, r.row(v))
	}
	found := r.findings(ctx, r.merge(r.excuses.sift(result)))
	result.Findings = append(result.Findings, found...)
	if !hasError(result.Findings) {
		for _, reason := range r.cutOff {
			r.leftUndone("%s", reason)
		}
	}
	switch {
	case len(r.incomplete) == 0:
		// Only a whole run shows that a fault is gone.
		result.Findings = append(result.Findings, r.unusedWaivers(r.excuses.waivers)...)
		if err := r.excuses.close(result); err != nil {
			r.leftUndone("the baseline was not written: %v", err)
		}
	case r.UpdateBaseline:
		r.leftUndone("the baseline was left as it is")
	}
	result.Incomplete = r.incomplete
	result.OK = !hasError(result.Findings) && len(result.Incomplete) == 0
	result.Skipped, result.Hostile, result.Builds = r.skipped, r.hostile, r.builds
	return result
}

// isSettledByOracles reports whether f only warns that the loader has work to do, and the loader has been tested on it.
func (r *run) isSettledByOracles(f finding.Finding) bool {
	leftToLoader := []finding.Rule{finding.SchemaRenamed, finding.SchemaConverted, finding.SchemaMemberReplaced, finding.SchemaOrdinalShift, finding.SchemaAbsenceChanged, finding.SchemaNameReused}
	if !slices.Contains(leftToLoader, f.Rule) {
		return false
	}
	tally := r.tallies[r.version(f.Version)]
	return tally.compared > 0 || tally.stopped
}

// findings shrinks and stores each lead. Past the first few the shrinking is brief, as so many mean a larger fault.
func (r *run) findings(ctx context.Context, leads []*lead) []finding.Finding {
	const shrunkInFull, shrunkAtAll, briefBudget = 12, 48, 16
	findings := make([]finding.Finding, len(leads))
	_, err := inParallel(ctx, r.Jobs, len(leads), func(i int) error {
		l, budget := leads[i], r.shrinkBudget()
		if i >= shrunkInFull {
			budget = briefBudget
		}
		if r.excuses.hasGrown(l) {
			l.show(l.best())
		} else if !l.shrunk && (l.Severity == finding.Error || l.best().Moves != nil) && i < shrunkAtAll && !r.isCutShort {
			small, err := r.shrink(ctx, l.best(), budget)
			if err != nil {
				return err
			}
			l.show(small)
		}
		return nil
	})
	if err != nil && !r.isCutShort {
		r.cutShort(ctx, err)
	}
	var unstored error
	for i, l := range leads {
		findings[i], err = r.keep(l)
		unstored = cmp.Or(unstored, err)
	}
	if unstored != nil {
		r.leftUndone("a finding could not be stored for replay: %v", unstored)
	}
	return findings
}

// keep stores a lead. It returns its finding even if that fails.
func (r *run) keep(l *lead) (finding.Finding, error) {
	f, s := r.finish(l.placed()), l.best()
	if s.file != "" && f.Severity == finding.Error {
		f.Message = fmt.Sprintf("%s. The save is %s.", strings.TrimSuffix(f.Message, "."), s.file)
	}
	if s.unread != nil && s.Fatal {
		f.Fix = fmt.Sprintf("compatcheck cannot use this file either (%v): if it is no save of this version, move it out of the folder; else make the loader accept it", s.unread)
	}
	if s.loadsUnmarked && s.Fatal {
		f.Fix = "it loads without its byte-order mark: " + fixForMarks
	}
	if s.witness != nil && s.check == checkForward {
		f.Message = fmt.Sprintf("%s. The build %s wrote the save, and itself loads it as expected.", strings.TrimSuffix(f.Message, "."), s.witness.name)
	}
	if r.ReplayCommand == nil || f.Severity != finding.Error {
		return f, nil
	}
	stored, err := r.caseOf(s)
	if err != nil {
		return f, err
	}
	stored.ID, stored.Path, stored.Message = f.ID, l.Path, r.redactor().Message(f)
	input, err := r.store.Keep(stored)
	if err != nil {
		return f, err
	}
	f.Input, f.InputSize, f.Replay = r.relative(input), stored.Save.Size(), r.ReplayCommand(f.ID)
	return f, nil
}

// finish gives a finding its id, and words it for this project.
func (p *Project) finish(f finding.Finding) finding.Finding {
	f.Kind = p.config.Kind
	if cut := strings.LastIndex(f.Source, ":"); cut > 0 {
		// Go source is named from its module's root, and is left so if it is not found from here.
		if _, err := os.Stat(f.Source[:cut]); err == nil {
			f.Source = p.relative(f.Source[:cut]) + f.Source[cut:]
		}
	}
	return f.Identified()
}
