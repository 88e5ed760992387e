package oracles_test

import (
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

var (
	fewerSlots   = heroIn(oracles.FewerSlots, old)
	shortSave    = heroIn(oracles.ShortSave, today)
	validator    = heroIn(oracles.Validator, old)
	restoreEvent = heroIn(oracles.RestoreEvent, today)
	prescan      = heroIn(oracles.Prescan, today)
)

var _ = register(
	heroIn(oracles.ExtraSlots, today).catches(finding.CountsExtraSlots, "/doors", rewrites(replacing(`{"lock":13},{"lock":13}`, `{"lock":13}`))),

	fewerSlots.catches(finding.CountsFewerSlots, "/doors", whenShort(func(_ *hero, r *target.Result) { *r = refusal })),
	fewerSlots.catches(finding.Counts.Rule(finding.Crash), "/doors", whenShort(func(*hero, *target.Result) { panic(crash) })),
	shortSave.catches(finding.Counts.Rule(finding.Hang), "/doors", whenShort(func(*hero, *target.Result) { panic(hang) })),

	fewerSlots.catches(finding.CountsInitialState, "/doors", loadsAs("/doors/2/lock", 0)),
	shortSave.catches(finding.CountsInitialState, "/doors", whenShort(func(h *hero, _ *target.Result) { h.set("/doors/2/lock", 0) })),
	heroIn(oracles.RunningSlots, oracles.Case{Version: "1", Value: oldHero, Before: file(anotherHero.String())}).
		catches(finding.CountsInitialState, "/doors", instead(target.OpLoad, func(h *hero, s target.Step) target.Result {
			attic := h.state.At("/doors/2")
			r := h.do(s)
			if r.Validations != nil {
				h.state = h.state.WithAt("/doors/2", attic)
			}
			return r
		})),

	fewerSlots.catches(finding.CountsSlotPosition, "/doors", whenShort(fillsFromTheEnd)),
	shortSave.catches(finding.CountsSlotPosition, "/doors", whenShort(fillsFromTheEnd)),

	heroIn(oracles.NamedOrder, today).catches(finding.CountsOrder, "/quests", after(target.OpLoad, func(h *hero, _ *target.Result) {
		saved := h.state.Get("quests").Members()
		h.state = h.state.WithAt("/quests/cave", saved[0].Value).WithAt("/quests/tower", saved[1].Value)
	})),

	validator.catches(finding.CountsValidator, "/validator/not-asked", whenShort(func(_ *hero, r *target.Result) { *r = target.Result{} })),
	validator.catches(finding.CountsValidator, "/validator/ignored", ignores[*hero](target.OpValidator)),
	validator.catches(finding.CountsValidator, "/validator/default", acceptsWith(target.ValidatorSilent)),
	validator.catches(finding.CountsValidator, "/validator/none", acceptsWith(target.ValidatorNone)),
	validator.catches(finding.CountsValidator, "/validator/counts", whenShort(func(_ *hero, r *target.Result) { r.Validations[0].Counts["/doors"] = 3 })),
	heroIn(oracles.ValidatorLimits, today).catches(finding.CountsValidator, "/validator/equal",
		after(target.OpLoad, func(h *hero, r *target.Result) { r.Refused = r.Refused || h.validator == target.ValidatorNone })),
	heroIn(oracles.ValidatorLimits, today).catches(finding.CountsValidator, "/validator/more",
		onRefusal(func(h *hero, r *target.Result) { r.Refused = h.validator != target.ValidatorAccepts })),

	restoreEvent.catches(finding.CountsRestoreEvent, "/restored/missing", after(target.OpLoad, func(_ *hero, r *target.Result) { r.Restored = nil })),
	restoreEvent.catches(finding.CountsRestoreEvent, "/restored/early", after(target.OpLoad, func(_ *hero, r *target.Result) { r.Restored = []schema.Value{newHero} })),
	restoreEvent.catches(finding.CountsRestoreEvent, "/restored/refused", onRefusal(func(h *hero, r *target.Result) { r.Restored = []schema.Value{h.state} })),

	prescan.catches(finding.CountsPrescan, "/prescan/accepts", ignores[*hero](target.OpPrescan)),
	prescan.catches(finding.CountsPrescan, "/prescan/refuses", refuses[*hero](target.OpPrescan)),
	prescan.catches(finding.CountsPrescan, "/prescan/changes", before(target.OpPrescan, func(_ *hero, s *target.Step) { s.Op = target.OpLoad })),
	prescan.catches(finding.Counts.Rule(finding.Crash), "/prescan", ends[*hero](target.OpPrescan, crash)),

	worldIn(oracles.MissingPlugin, act("light", 1)).catches(finding.CountsPluginGone, "/mods/lamps",
		after(target.OpLoad, func(_ *world, r *target.Result) { r.Refused = r.Losses != nil })),
)

// whenShort has the game go on to do something whenever it shows its validator a save with too few doors.
func whenShort(do func(*hero, *target.Result)) mistake[*hero] {
	return after(target.OpLoad, func(h *hero, r *target.Result) {
		if r.Validations != nil {
			do(h, r)
		}
	})
}

func fillsFromTheEnd(h *hero, _ *target.Result) {
	doors := h.state.Get("doors").Items()
	h.state = h.state.With("doors", schema.List(doors[2], doors[0], doors[1]))
}

// acceptsWith has the game take one validator for one that accepts.
func acceptsWith(validator string) mistake[*hero] {
	return before(target.OpValidator, func(_ *hero, s *target.Step) {
		if s.Name == validator {
			s.Name = target.ValidatorAccepts
		}
	})
}
