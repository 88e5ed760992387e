// Package family has the table of the families that run after the valid saves, and chooses the cases of each.
package family

import (
	"context"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/oracles"
)

// A family is the checks that are switched on and off together.
type family struct {
	name finding.Family
	// steps choose their own cases.
	steps steps
	// onEachVersion lists the checks that need only one valid save of each version.
	onEachVersion checks
}

type (
	steps  = []func(context.Context, *Run) error
	checks = []*testcase.Check
)

// The checks that need no step of their own.
var (
	restoreEvent = testcase.Declare(testcase.Check{Name: "restore-event", Family: finding.Counts, Oracle: oracles.RestoreEvent})
	prescan      = testcase.Declare(testcase.Check{Name: "prescan", Family: finding.Counts, Oracle: oracles.Prescan})
)

// families run in this order. The valid saves have come first, as their faults would otherwise be found again in each.
var families = []family{
	{name: finding.RoundTrip, steps: steps{checkOwnStates}},
	{name: finding.Forward, steps: steps{checkLogs}},
	{name: finding.Counts, steps: steps{checkCounts}, onEachVersion: checks{prescan, restoreEvent}},
	{name: finding.Hostile, steps: steps{checkNewer}},
	{name: finding.RoundTrip, steps: steps{checkSlotWrites, checkEnvironments}},
	{name: finding.World, steps: steps{checkWorld}},
	{name: finding.Play, steps: steps{checkPlay}},
	{name: finding.Incremental, steps: steps{checkIncremental}},
	{name: finding.Apply, steps: steps{checkApply}},
	// Damaged saves are the most by far, so under a deadline they must not keep the others from their turn.
	{name: finding.Hostile, steps: steps{checkDamaged}},
}

// CheckAll tries the old builds, which serve two families, and then each family that is wanted.
func (r *Run) CheckAll(ctx context.Context) error {
	if err := checkOldBuilds(ctx, r); err != nil {
		return err
	}
	for _, f := range families {
		if !r.Wants(f.name) {
			continue
		}
		for _, step := range f.steps {
			if err := step(ctx, r); err != nil {
				return err
			}
		}
		if err := r.runAll(ctx, string(f.name)+", on each version", r.onEachVersion(f.onEachVersion)); err != nil {
			return err
		}
	}
	return nil
}

// onEachVersion puts each version's fullest save to some checks, or failing that its first stored one.
func (r *Run) onEachVersion(each checks) (jobs []testcase.Job) {
	if len(each) == 0 {
		return nil
	}
	for _, v := range r.responsiveVersions() {
		var c testcase.Case
		if r.Source(v) != nil && !v.IsOpaque() {
			c = r.planned(v, testcase.Fullest)
		} else if len(v.Saves) > 0 {
			c, _ = r.StoredCase(v, v.Saves[0])
		}
		if c.Save == nil && !c.Value.Exists() {
			continue
		}
		for _, check := range each {
			jobs = append(jobs, testcase.Ready(c.As(check))...)
		}
	}
	return jobs
}
