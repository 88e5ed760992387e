package family

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/damaged"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

// The checks of capturing and applying one object.
var (
	Capture = testcase.Declare(testcase.Check{Name: "capture", Family: finding.Apply, Oracle: oracles.Capture})
	Entry   = testcase.Declare(testcase.Check{Name: "entry", Family: finding.Apply, Oracle: oracles.Apply})

	entryCalls = testcase.Declare(testcase.Check{Name: "entry-calls", Family: finding.Apply, Oracle: oracles.EntryCalls})
)

// CanApply reports whether a game has what it takes to test its Apply.
func CanApply(a target.Abilities) bool { return a.Objects && a.Can(target.OpCapture, target.OpApply) }

func checkApply(ctx context.Context, r *Run) error {
	a := r.Abilities()
	if !r.needs(CanApply(a), "apply", "Live.Objects, Live.Capture and Live.Apply") {
		return nil
	}
	r.needs(a.EntryLength > 0 && a.EntryDepth > 0, "apply/limit", "Live.EntryLength and Live.EntryDepth")
	r.needs(a.Events, "apply/busy, step-skipped, log-flood", "Live.Observe")
	r.needsOps("apply/allow-list, registration", "Live.ApplyByGUID", target.OpApplyByGUID)
	r.needs(a.Can(target.OpRegisterMod, target.OpFindItem) && len(a.Items) > 0, "apply/id-case", "Live.RegisterMod, Live.FindItem and Live.Items")
	r.needsOps("apply/self-check", "Live.SelfCheck", target.OpSelfCheck)
	loaded, err := capturesAfterLoads(ctx, r)
	if err != nil {
		return err
	}
	everyAction := play.EveryAction(a)
	everySort := r.Playing(Entry, everyAction)
	everySort.Thorough = true
	if len(a.Actions) == 0 && len(loaded) > 0 {
		everySort.Save = loaded[0].Save // a save is then the only way to another state
	}
	if r.failsRoundTrip() {
		defer r.dropRepeats(finding.ApplyLost, finding.ApplyUnstable)
	}
	return r.runAll(ctx, "apply", slices.Concat(
		testcase.Ready(everySort, r.Playing(entryCalls, everyAction)),
		r.plays(Capture, 160, play.EveryAction(a, everyAction...)),
		testcase.Ready(loaded...),
		r.plays(Entry, 1000),
	))
}

// capturesAfterLoads gives objects the values that play seldom reaches.
func capturesAfterLoads(ctx context.Context, r *Run) (cases []testcase.Case, err error) {
	current := r.Versions.Current()
	if r.Source(current) == nil || r.failsRoundTrip() {
		return nil, nil
	}
	values, err := r.Source(current).Samples()
	var before formats.Save
	for _, value := range values {
		save := damaged.Written(ctx, r.Game, current, value).Save
		if save == nil || save.Size() > testcase.LargeSave {
			continue
		}
		c := r.Playing(Capture, nil)
		c.Save, c.Before = save, before
		cases = append(cases, c)
		before = save
	}
	return cases, err
}
