package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// MissingPlugin checks that a save still loads once a mod or a plugin is gone, and that the others still get their own data.
func MissingPlugin(ctx context.Context, g *Game, c Case) (Verdict, error) {
	s, err := g.scriptOf(c)
	if err != nil || !g.Target.Abilities().Can(target.OpDisableMod) {
		return Verdict{}, ErrNotApplicable
	}
	saved := s.do(target.OpSave)
	load, look := s.reload(saved)
	results, err := g.playCounts(ctx, c, s)
	if err != nil || firstRefusal(results, saved, load) != nil {
		return Verdict{}, err
	}
	verdict, withAll := Verdict{Save: results[saved].Saved}, objectList(results[look].Objects).saved()
	for _, mod := range withAll.mods() {
		load, left, err := loadWithout(ctx, g, finding.Counts, c, mod, verdict.Save)
		if err == nil {
			verdict = verdict.with(lostWithout(c, mod, load, withAll, left)...)
		}
		if verdict, err = verdict.endedBy(err); err != nil {
			return verdict, err
		}
	}
	for i := range verdict.Failures {
		verdict.Failures[i].CauseName = "a missing plugin"
	}
	return verdict, nil
}

// loadWithout has a new game that lacks a mod load a save, and returns the objects that it then has.
func loadWithout(ctx context.Context, g *Game, family finding.Family, c Case, mod string, save formats.Save) (target.Result, objectList, error) {
	s := &script{}
	s.doTo(target.OpDisableMod, mod)
	load, look := s.load(save), s.do(target.OpLook)
	results, err := g.play(ctx, family, c, s)
	if err != nil {
		return target.Result{}, nil, err
	}
	return results[load], results[look].Objects, nil
}

// lostWithout returns the first harm that a mod's absence does to the load, or to other mods' objects.
func lostWithout(c Case, mod string, load target.Result, withAll, left objectList) []Failure {
	failure := func(effect string) Failure {
		return playFailure(c, finding.CountsPluginGone, schema.Join("/mods", mod), fmt.Sprintf("With the mod or plugin %q gone, %s", mod, effect),
			"keep each one's data under its name, and read past the data of one that is not installed")
	}
	if load.Refused {
		return []Failure{failure("the game refuses a save that has its data" + because(load.Reason))}
	}
	for _, o := range withAll {
		now, isThere := left.find(o.ID)
		if !isThere || o.Mod == "" || strings.EqualFold(o.Mod, mod) {
			continue // the game's own objects may hold the mod's items, and lose them
		}
		for _, name := range differingFields(o.State, now.State) {
			if !withAll.refersTo(mod, fieldOf(o.State, name).String()) {
				f := failure(fmt.Sprintf("%q of %q does not get its saved state.", o.ID, o.Mod))
				return []Failure{f.showing(fieldMismatch(o.ID, name, o.State, now.State))}
			}
		}
	}
	return nil
}

// refersTo reports whether a text names a mod or one of its objects.
func (c objectList) refersTo(mod, text string) bool {
	isNamed := func(o target.Object) bool { return strings.EqualFold(o.Mod, mod) && mentions(text, o) }
	return strings.Contains(strings.ToLower(text), strings.ToLower(mod)) || slices.ContainsFunc(c, isNamed)
}

// withoutEachMod loads the save in games that each lack one mod, and adds their failures to the verdict.
func (w worldRun) withoutEachMod(ctx context.Context, verdict Verdict) (Verdict, error) {
	if !w.Target.Abilities().Can(target.OpDisableMod) {
		return verdict, nil
	}
	for _, mod := range w.before.saved().mods() {
		load, left, err := loadWithout(ctx, w.Game, finding.World, w.c, mod, w.saving.Saved)
		if err == nil && !load.Refused { // the counts family judges a refusal
			verdict = verdict.with(w.wrongNamespaces(mod, left)...).with(w.unreportedLoss(mod, load.Losses)...)
		}
		if verdict, err = verdict.endedBy(err); err != nil {
			return verdict, err
		}
	}
	return verdict, nil
}

func (w worldRun) wrongNamespaces(mod string, left objectList) (failures []Failure) {
	const fix = "save all that a mod adds under the mod's own name, and nothing else there"
	isMods := func(o target.Object) bool { return strings.EqualFold(o.Mod, mod) }
	for _, o := range w.after.saved() {
		switch {
		case isMods(o) && left.has(o.ID):
			failures = append(failures, w.failure(finding.WorldModNamespace, o, fmt.Sprintf("With the mod %q gone, its object %q still loads, as something else.", mod, o.ID), fix))
		case !isMods(o) && !left.has(o.ID) && !w.after.hasOwnerThat(o, isMods):
			failures = append(failures, w.failure(finding.WorldModNamespace, o, fmt.Sprintf("With the mod %q gone, a load loses %q, which is not that mod's.", mod, o.ID), fix))
		}
	}
	return failures
}

func (w worldRun) unreportedLoss(mod string, losses []string) []Failure {
	i := slices.IndexFunc(w.before.saved(), func(o target.Object) bool { return o.Mod == mod && !w.base.has(o.ID) })
	namesMod := func(line string) bool { return strings.Contains(strings.ToLower(line), strings.ToLower(mod)) }
	if i < 0 || !w.Target.Abilities().Losses || slices.ContainsFunc(losses, namesMod) {
		return nil
	}
	o := w.before.saved()[i]
	f := w.failure(finding.WorldModLossUnreported, o, fmt.Sprintf("With the mod %q gone, a load drops %q and does not say so. The next save loses it for good.", mod, o.ID),
		"tell the player which mods a save needs, and what it loses without them")
	f.Severity = Warning
	return []Failure{f}
}
