package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// withoutEachMod loads the save in games that each lack one mod.
func (w worldTrial) withoutEachMod(ctx context.Context) (failures []Failure, err error) {
	var mods []string
	for _, o := range w.before.saved() {
		if o.Mod != "" && !slices.Contains(mods, o.Mod) {
			mods = append(mods, o.Mod)
		}
	}
	if !w.Target.Abilities().Can(target.OpDisableMod) {
		return nil, nil
	}
	for _, mod := range mods {
		s := &script{}
		s.add(target.Step{Op: target.OpDisableMod, Name: mod})
		load, look := s.add(target.Step{Op: target.OpLoad, Save: w.saving.Saved}), s.do(target.OpLook)
		results, failure, err := w.play(ctx, finding.World, w.c, s)
		switch {
		case err != nil:
			return nil, err
		case failure != nil:
			failures = append(failures, *failure)
		case !results[load].Refused: // the counts family judges a refusal
			failures = slices.Concat(failures, w.beyondItsNamespace(mod, results[look].Objects), w.unreportedLoss(mod, results[load].Losses))
		}
	}
	return failures, nil
}

func (w worldTrial) beyondItsNamespace(mod string, left census) (failures []Failure) {
	const fix = "save all that a mod adds under the mod's own name, and nothing else there"
	isMods := func(o target.Object) bool { return strings.EqualFold(o.Mod, mod) }
	for _, o := range w.after.saved() {
		switch {
		case isMods(o) && left.has(o.ID):
			failures = append(failures, w.failure(finding.WorldModNamespace, o, fmt.Sprintf("With the mod %q gone, its object %q still loads, as something else.", mod, o.ID), fix))
		case !isMods(o) && !left.has(o.ID) && !w.after.anyOwner(o, isMods):
			failures = append(failures, w.failure(finding.WorldModNamespace, o, fmt.Sprintf("With the mod %q gone, a load loses %q, which is not that mod's.", mod, o.ID), fix))
		}
	}
	return failures
}

func (w worldTrial) unreportedLoss(mod string, losses []string) []Failure {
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
