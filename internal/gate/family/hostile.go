package family

import (
	"context"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/damaged"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/oracles"
)

var newer = testcase.Declare(testcase.Check{Name: "newer", Family: finding.Hostile, Oracle: oracles.Newer})

func checkNewer(ctx context.Context, r *Run) error {
	v := r.Versions.Current()
	source := r.Source(v)
	if len(r.Game.Stamps) == 0 || source == nil || v.IsOpaque() {
		r.Notes.SkipOptional(string(finding.HostileNewerVersion), "it needs a `stamp` in a format that can be written")
	}
	if source == nil || r.Valid.Tally(v).Stopped || r.Valid.LoadsNothing(v) {
		return nil
	}
	return r.runAll(ctx, string(finding.HostileNewerVersion), testcase.Ready(testcase.Of(newer, v, source.At(testcase.Fullest))))
}

func checkDamaged(ctx context.Context, r *Run) (err error) {
	r.Hostile, err = damaged.Run(ctx, r.Runner, r.Found, r.Valid)
	return err
}
