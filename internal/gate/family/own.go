package family

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

var ownState = testcase.Declare(testcase.Check{Name: "own-state", Family: finding.RoundTrip, Oracle: oracles.OwnState})

// checkOwnStates puts the states that the game makes, and those that players' saves load as, through the round trip. Then it varies them.
func checkOwnStates(ctx context.Context, r *Run) error {
	const mostStored = 32
	a, current := r.Abilities(), r.Versions.Current()
	if !a.ShowsHidden || r.Valid.Tally(current).Stopped {
		return nil
	}
	var cases []testcase.Case
	var requests []target.Request
	for own := 1; own <= a.OwnStates; own++ {
		c := r.Playing(ownState, nil)
		c.Detail = schema.Int(int64(own))
		cases, requests = append(cases, c), append(requests, target.Request{Own: own})
	}
	for _, v := range slices.Backward(r.Versions) {
		for _, stored := range v.Saves {
			if stored.Frozen || v.Retired || len(cases) == a.OwnStates+mostStored {
				continue
			}
			if c := r.PlayingFrom(v, stored, ownState, nil); c.Check != nil {
				c.Value = schema.Value{} // only the bytes are loaded
				cases, requests = append(cases, c), append(requests, target.Request{Own: target.OwnLoaded, Save: c.Save})
			}
		}
	}
	// The later checks build on these, as on the valid saves that they may stand in for.
	err := r.Valid.InEveryShard(current, func() error {
		err := r.runOwed(ctx, "the game's own states", testcase.Ready(cases...))
		if err == nil && a.OwnOnly {
			r.Valid.Tally(current).NoteOwnStates(len(cases))
		}
		return err
	})
	if err != nil || a.OwnOnly || !r.ShareOf(current).Leads() {
		return err
	}
	variations, err := r.Variations(ctx, requests)
	if err != nil {
		return err
	}
	return r.Valid.Run(ctx, "changed copies of the game's own states", current, variations)
}
