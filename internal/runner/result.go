package runner

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

func (r *run) result(ctx context.Context) (*reports.Result, error) {
	result := &reports.Result{Seed: r.Seed}
	for _, v := range r.versions {
		result.Versions = append(result.Versions, r.row(v))
	}
	sieve, err := r.newSieve()
	if err != nil {
		return nil, err
	}
	found, err := r.findings(ctx, r.merge(sieve.sift(result)))
	if err != nil {
		return nil, err
	}
	result.Findings = slices.Concat(result.Findings, found, r.unusedWaivers(sieve.waivers))
	result.Incomplete = r.incomplete
	result.OK = !hasError(result.Findings) && len(result.Incomplete) == 0
	result.Skipped, result.Hostile = r.skipped, r.hostile
	result.Builds = r.builds
	return result, sieve.close(result)
}

// isSettledByOracles reports whether f only warns that the loader has work to do, and the loader has been tested on it.
func (r *run) isSettledByOracles(f oracles.Finding) bool {
	leftToLoader := []string{"schema/renamed", "schema/converted", "schema/member-replaced", "schema/ordinal-shift", "schema/absence-changed", "schema/name-reused"}
	if !slices.Contains(leftToLoader, f.Rule) {
		return false
	}
	tally := r.tallies[r.version(f.Version)]
	return tally.compared > 0 || tally.stopped
}

// findings shrinks and stores each lead. Past the first few the shrinking is brief, as so many mean a larger fault.
func (r *run) findings(ctx context.Context, leads []*lead) ([]oracles.Finding, error) {
	const shrunkInFull, shrunkAtAll, briefBudget = 12, 48, 16
	findings := make([]oracles.Finding, len(leads))
	_, err := inParallel(ctx, r.Jobs, len(leads), func(i int) error {
		l, budget := leads[i], r.shrinkBudget()
		if i >= shrunkInFull {
			budget = briefBudget
		}
		if !l.shrunk && (l.Severity == oracles.Error || l.best().Moves != nil) && i < shrunkAtAll {
			small, err := r.shrink(ctx, l.best(), budget)
			if err != nil {
				return err
			}
			l.show(small)
		}
		return nil
	})
	for i := 0; i < len(leads) && err == nil; i++ {
		findings[i], err = r.keep(leads[i])
	}
	return findings, err
}

func (r *run) keep(l *lead) (oracles.Finding, error) {
	f, s := r.finish(l.placed()), l.best()
	if s.file != "" && f.Severity == oracles.Error {
		f.Message = fmt.Sprintf("%s. The save is %s.", strings.TrimSuffix(f.Message, "."), s.file)
	}
	if s.witness != nil && s.check == checkForward {
		f.Message = fmt.Sprintf("%s. The build %s wrote the save, and itself loads it as expected.", strings.TrimSuffix(f.Message, "."), s.witness.name)
	}
	if r.ReplayCommand == nil || f.Severity != oracles.Error {
		return f, nil
	}
	stored, err := r.caseOf(s)
	if err != nil {
		return f, err
	}
	stored.ID, stored.Path, stored.Message = f.ID, l.Path, f.Message
	input, err := r.store.Keep(stored)
	f.Input, f.InputSize, f.Replay = r.relative(input), stored.Save.Size(), r.ReplayCommand(f.ID)
	return f, err
}

// finish gives a finding its id, and words it for this project.
func (p *Project) finish(f oracles.Finding) oracles.Finding {
	f.Fix, f.Kind = p.spell(f.Fix), p.config.Kind
	if cut := strings.LastIndex(f.Source, ":"); cut > 0 {
		// Go source is named from its module's root, and is left so if it is not found from here.
		if _, err := os.Stat(f.Source[:cut]); err == nil {
			f.Source = p.relative(f.Source[:cut]) + f.Source[cut:]
		}
	}
	return f.Identified()
}
