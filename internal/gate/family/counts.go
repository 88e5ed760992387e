package family

import (
	"context"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

var (
	extraSlots      = testcase.Declare(testcase.Check{Name: "extra-slots", Family: finding.Counts, Oracle: oracles.ExtraSlots})
	validator       = testcase.Declare(testcase.Check{Name: "validator", Family: finding.Counts, Oracle: oracles.Validator})
	validatorLimits = testcase.Declare(testcase.Check{Name: "validator-limits", Family: finding.Counts, Oracle: oracles.ValidatorLimits})
)

func checkCounts(ctx context.Context, r *Run) error {
	noteWhatCountsLacks(r)
	var cases []testcase.Case
	for _, v := range r.responsiveVersions() {
		if r.Source(v) != nil && !v.Retired {
			cases = append(cases, slotCases(r, v)...)
		}
	}
	if r.Abilities().Can(target.OpDisableMod) {
		cases = append(cases, r.Playing(testcase.MissingPlugin, play.EveryAction(r.Abilities())))
	}
	if err := r.runAll(ctx, "counts", testcase.Ready(cases...)); err != nil {
		return err
	}
	return r.Found.SettleCounts(ctx)
}

func noteWhatCountsLacks(r *Run) {
	a := r.Abilities()
	var lacking, hooks []string
	for _, ability := range []struct {
		has         bool
		check, hook string
	}{
		{a.Can(target.OpValidator), "validator", "Live.SetValidator"},
		{a.Can(target.OpPrescan), "prescan", "Live.Prescan"},
		{a.RestoreEvent, "restore-event", "Live.OnRestored"},
		{a.Can(target.OpDisableMod) && a.Objects, "plugin-gone", "Live.DisableMod with Live.Objects"},
	} {
		if !ability.has {
			lacking = append(lacking, ability.check)
			hooks = append(hooks, ability.hook)
		}
	}
	r.needs(lacking == nil, "counts/"+strings.Join(lacking, ", "), strings.Join(hooks, ", "))
	isSlots := func(t *schema.Type) bool { return t.Kind == schema.KindSlots }
	for _, v := range r.Versions {
		if !v.Retired && v.Schema != nil && v.IsOpaque() && slices.ContainsFunc(v.Schema.Types(), isSlots) {
			r.Notes.Skip("counts", v.Label, "its format is opaque, so no save can be given fewer or more slots")
		}
	}
}

// slotCases takes the first planned save, which holds most lists, and others for the lists that it lacks.
func slotCases(r *Run, v *project.Version) (cases []testcase.Case) {
	forEachNewPattern(r, v, parts.Slots, func(whole testcase.Case, patterns []string) {
		cases = append(cases, afterTodaysSave(r, whole.As(testcase.FewerSlots), testcase.Fullest))
		for i, pattern := range patterns {
			c := whole
			c.Detail = schema.String(pattern)
			cases = append(cases, c.As(extraSlots))
			if v.IsCurrent {
				cases = append(cases, c.As(testcase.ShortSave))
			}
			if (v.IsCurrent || i == 0) && r.Abilities().Can(target.OpStart) {
				// What the game was playing comes from two other saves, so that no value can hide by chance.
				running := c.As(testcase.RunningSlots)
				cases = append(cases, c.As(validator), afterTodaysSave(r, running, testcase.Fullest), afterTodaysSave(r, running, testcase.Other))
			}
		}
		if v.IsCurrent && r.Abilities().Can(target.OpValidator) {
			cases = append(cases, whole.As(validatorLimits))
		}
	})
	forEachNewPattern(r, v, parts.Named, func(c testcase.Case, _ []string) { cases = append(cases, c.As(testcase.NamedOrder)) })
	return cases
}

// forEachNewPattern visits the few small saves that between them have every kind of part.
func forEachNewPattern(r *Run, v *project.Version, find func(*schema.Schema, schema.Value) []parts.Part, visit func(testcase.Case, []string)) {
	const mostSaves, largest, pastThePlan = 8, 32 << 10, 16
	type kind struct {
		*schema.Type
		*schema.Field
	}
	met, tried := map[kind]bool{}, map[string]bool{}
	for i, taken := 0, 0; i < r.Source(v).Cases.Planned()+pastThePlan && taken < mostSaves; i++ {
		c := r.planned(v, i)
		if i > 0 && c.Value.Size() > largest {
			continue
		}
		// A type that holds itself has no end of patterns, so a later save counts only for a new kind of part.
		found := slices.DeleteFunc(find(v.Schema, c.Value), func(p parts.Part) bool {
			return met[kind{p.Type, p.Field}] || tried[p.Pattern] || (i > 0 && p.HidesOrder())
		})
		for _, p := range found {
			if !p.HidesOrder() {
				met[kind{p.Type, p.Field}], tried[p.Pattern] = true, true
			}
		}
		if patterns := parts.Patterns(found); len(patterns) > 0 {
			visit(c, patterns)
			taken++
		}
	}
}

// afterTodaysSave makes one of today's planned saves the case's Before, if it can be written.
func afterTodaysSave(r *Run, c testcase.Case, index int) testcase.Case {
	if current := r.Versions.Current(); r.Source(current) != nil {
		c.Before, _ = r.Game.Encode(r.planned(current, index).Case)
	}
	return c
}
