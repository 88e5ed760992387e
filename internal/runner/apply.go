package runner

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

const (
	checkCapture    = "capture"
	checkEntry      = "entry"
	checkEntryCalls = "entry-calls"
)

var applyChecks = map[string]judge{
	checkCapture:    {"apply", oracles.Capture},
	checkEntry:      {"apply", oracles.Apply},
	checkEntryCalls: {"apply", oracles.EntryCalls},
}

func (r *run) checkApply(ctx context.Context) error {
	a := r.game.Target.Abilities()
	if !r.needs(a.Objects && a.Can(target.OpCapture, target.OpApply), "apply", "Live.Objects, Live.Capture and Live.Apply") {
		return nil
	}
	r.needs(a.EntryLength > 0 && a.EntryDepth > 0, "apply/limit", "Live.EntryLength and Live.EntryDepth")
	r.needs(a.Events, "apply/busy, step-skipped, log-flood", "Live.Observe")
	r.needs(a.Can(target.OpApplyByGUID), "apply/allow-list, registration", "Live.ApplyByGUID")
	r.needs(a.Can(target.OpRegisterMod, target.OpFindItem) && len(a.Items) > 0, "apply/id-case", "Live.RegisterMod, Live.FindItem and Live.Items")
	r.needs(a.Can(target.OpSelfCheck), "apply/self-check", "Live.SelfCheck")

	everySort := r.playing(checkEntry, r.everyAction())
	everySort.Thorough = true
	loaded, err := r.startingFromSaves(ctx)
	if err != nil {
		return err
	}
	if len(a.Actions) == 0 && len(loaded) > 0 {
		everySort.Save = loaded[0].Save // a save is then the only way to another state
	}
	explained := r.failsRoundTrip()
	err = r.hearAll(ctx, "apply", slices.Concat(
		ready([]trial{everySort, r.playing(checkEntryCalls, r.everyAction())}),
		r.plays(checkCapture, 160, r.everyAction(r.everyAction()...)),
		ready(loaded),
		r.plays(checkEntry, 1000),
	))
	if explained {
		r.leads = slices.DeleteFunc(r.leads, func(l *lead) bool { return l.Rule == finding.ApplyLost || l.Rule == finding.ApplyUnstable })
		r.skip("apply/lost, unstable", "", "they would repeat what the round trip found; mend that first")
	}
	return err
}

// startingFromSaves gives objects the values that play seldom reaches. Case 0 has everything in it, and case 2 other things.
func (r *run) startingFromSaves(ctx context.Context) (trials []trial, err error) {
	s, err := r.sourceOf(r.current())
	if s == nil || r.failsRoundTrip() {
		return nil, err
	}
	var before formats.Save
	for _, index := range []int{0, 2, s.cases.Planned()} {
		value, err := s.cases.At(index)
		if err != nil {
			return nil, err
		}
		if save := r.writtenSubject(ctx, r.current(), value).Save; save != nil && save.Size() <= largeSave {
			t := r.playing(checkCapture, nil)
			t.Save, t.Before, before = save, before, save
			trials = append(trials, t)
		}
	}
	return trials, nil
}
