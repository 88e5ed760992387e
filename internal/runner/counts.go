package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	checkExtraSlots      = "extra-slots"
	checkFewerSlots      = "fewer-slots"
	checkShortSave       = "short-save"
	checkNamedOrder      = "named-order"
	checkRunningSlots    = "running-slots"
	checkValidator       = "validator"
	checkValidatorLimits = "validator-limits"
	checkRestoreEvent    = "restore-event"
	checkPrescan         = "prescan"
	checkMissingPlugin   = "missing-plugin"
)

var countsChecks = map[string]judge{
	checkExtraSlots:      {"counts", oracles.ExtraSlots},
	checkFewerSlots:      {"counts", oracles.FewerSlots},
	checkShortSave:       {"counts", oracles.ShortSave},
	checkNamedOrder:      {"counts", oracles.NamedOrder},
	checkRunningSlots:    {"counts", oracles.RunningSlots},
	checkValidator:       {"counts", oracles.Validator},
	checkValidatorLimits: {"counts", oracles.ValidatorLimits},
	checkRestoreEvent:    {"counts", oracles.RestoreEvent},
	checkPrescan:         {"counts", oracles.Prescan},
	checkMissingPlugin:   {"counts", oracles.MissingPlugin},
}

func (r *run) checkCounts(ctx context.Context) error {
	r.noteWhatCountsLacks()
	var trials []trial
	for _, v := range slices.Backward(r.versions) {
		if !slices.ContainsFunc(r.leads, func(l *lead) bool { return l.Version == v.Label && takesLong(l.best().Failure) && r.tallies[v].stopped }) {
			trials = slices.Concat(trials, r.slotTrials(v), r.liveCountsTrials(v))
		}
	}
	if r.game.Target.Abilities().Can(target.OpDisableMod) {
		trials = append(trials, r.playing(checkMissingPlugin, r.everyAction()))
	}
	if err := r.hearAll(ctx, "counts", ready(trials)); err != nil {
		return err
	}
	valid := slices.DeleteFunc(slices.Clone(r.leads), func(l *lead) bool { return statusAfter(l.Finding) == "loads" })
	r.leads = slices.DeleteFunc(r.leads, func(l *lead) bool { return r.addsNothingTo(valid, l) })
	return r.shrinkListLeads(ctx)
}

func (r *run) noteWhatCountsLacks() {
	a := r.game.Target.Abilities()
	var checks, fields []string
	for _, ability := range []struct {
		has          bool
		check, field string
	}{
		{a.Can(target.OpValidator), "validator", "Live.SetValidator"}, {a.Can(target.OpPrescan), "prescan", "Live.Prescan"},
		{a.RestoreEvent, "restore-event", "Live.OnRestored"}, {a.Can(target.OpDisableMod) && a.Objects, "plugin-gone", "Live.DisableMod with Live.Objects"},
	} {
		if !ability.has {
			checks, fields = append(checks, ability.check), append(fields, ability.field)
		}
	}
	r.needs(checks == nil, "counts/"+strings.Join(checks, ", "), strings.Join(fields, ", "))
	for _, v := range r.versions {
		if !v.retired && v.Schema != nil && formats.IsOpaque(v.format) && slices.ContainsFunc(v.Schema.Types(), isSlots) {
			r.skip("counts", v.Label, "its format is opaque, so no save can be given fewer or more slots")
		}
	}
}

func isSlots(t *schema.Type) bool { return t.Kind == schema.KindSlots }

// plannedCase returns a version's planned save, without what is known to make the game fail.
func (r *run) plannedCase(v *version, check string, index int) trial {
	value, _ := r.sources[v].cases.At(index)
	return r.avoiding(v, r.sources[v], trial{check: check, Case: oracles.Case{Version: v.Label, Value: value}}, true)
}

// slotTrials need only a resave command. The first planned save holds most lists, and others are taken for the lists that it lacks.
func (r *run) slotTrials(v *version) (trials []trial) {
	if r.sources[v] == nil || v.retired {
		return nil
	}
	isToday := v == r.current()
	r.forEachNewPattern(v, parts.Slots, func(t trial, patterns []string) {
		trials = append(trials, r.withTodaysSave(t.as(checkFewerSlots), 0))
		for _, pattern := range patterns {
			t.Detail = schema.String(pattern)
			trials = append(trials, t.as(checkExtraSlots))
			if isToday {
				trials = append(trials, t.as(checkShortSave))
			}
			if isToday || pattern == patterns[0] {
				trials = append(trials, r.liveSlotTrials(t)...)
			}
		}
		t.Detail = noValue
		if isToday && r.game.Target.Abilities().Can(target.OpValidator) {
			trials = append(trials, t.as(checkValidatorLimits))
		}
	})
	r.forEachNewPattern(v, parts.Named, func(t trial, _ []string) { trials = append(trials, t.as(checkNamedOrder)) })
	return trials
}

func (t trial) as(check string) trial {
	t.check = check
	return t
}

// forEachNewPattern visits the few small saves that between them have every kind of part.
func (r *run) forEachNewPattern(v *version, find func(*schema.Schema, schema.Value) []parts.Part, visit func(trial, []string)) {
	const mostSaves, largest, pastThePlan = 8, 32 << 10, 16
	type kind struct {
		*schema.Type
		*schema.Field
	}
	met := map[kind]bool{}
	var tried []string
	for i, taken := 0, 0; i < r.sources[v].cases.Planned()+pastThePlan && taken < mostSaves; i++ {
		t := r.plannedCase(v, "", i)
		if i > 0 && t.Value.Size() > largest {
			continue
		}
		// A type that holds itself has no end of patterns, so a later save counts only for a new kind of part.
		found := slices.DeleteFunc(find(v.Schema, t.Value), func(p parts.Part) bool {
			return met[kind{p.Type, p.Field}] || slices.Contains(tried, p.Pattern) || (i > 0 && p.HidesOrder())
		})
		for _, p := range found {
			if !p.HidesOrder() {
				met[kind{p.Type, p.Field}], tried = true, append(tried, p.Pattern)
			}
		}
		if patterns := parts.Patterns(found); len(patterns) > 0 {
			visit(t, patterns)
			taken++
		}
	}
}

// liveSlotTrials give a running game a save with fewer slots. What it was playing comes from two other saves, so that no value can hide by chance.
func (r *run) liveSlotTrials(t trial) []trial {
	if !r.game.Target.Abilities().Can(target.OpStart) {
		return nil
	}
	return []trial{t.as(checkValidator), r.withTodaysSave(t.as(checkRunningSlots), 0), r.withTodaysSave(t.as(checkRunningSlots), 2)}
}

// withTodaysSave makes one of today's planned saves the trial's Before, if it can be written.
func (r *run) withTodaysSave(t trial, index int) trial {
	if r.sources[r.current()] != nil {
		t.Before, _ = r.game.Encode(r.plannedCase(r.current(), "", index).Case)
	}
	return t
}

func (r *run) liveCountsTrials(v *version) []trial {
	if !r.game.Target.Abilities().Can(target.OpStart) {
		return nil
	}
	var t trial
	if r.sources[v] != nil && !formats.IsOpaque(v.format) {
		t = r.plannedCase(v, "", 0)
	} else if len(v.Saves) > 0 {
		t, _ = r.storedTrial(v, v.Saves[0])
	}
	if t.Save == nil && !t.Value.Exists() {
		return nil
	}
	return []trial{t.as(checkPrescan), t.as(checkRestoreEvent)}
}

// shrinkListLeads makes small the saves that shrinking would keep whole for their Detail, which here is only a pattern.
func (r *run) shrinkListLeads(ctx context.Context) error {
	var chosen []*lead
	for _, l := range r.leads {
		s := l.best()
		if l.Family() == "counts" && s.Detail.Exists() && !slices.ContainsFunc(chosen, func(o *lead) bool { return sameCause(o, l) && r.nearerTheCause(o, l) <= 0 }) {
			chosen = append(slices.DeleteFunc(chosen, func(o *lead) bool { return sameCause(o, l) }), l)
		}
	}
	_, err := inParallel(ctx, r.Jobs, len(chosen), func(i int) error {
		s := chosen[i].best()
		small, _, err := r.shrinkWith(ctx, r.newProbe(ctx, s, false), s, r.shrinkBudget()/2)
		chosen[i].show(small)
		return err
	})
	return err
}
