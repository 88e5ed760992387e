package oracles

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// shortened returns a save with fewer slots than the game: an old version's as it is,
// or today's with the last slot cut from a list that the case's Detail names.
func (g *Game) shortened(c Case) (formats.Save, []restoredList, error) {
	expected, err := g.expectation(c)
	if err != nil || !g.Target.Abilities().Can(target.OpStart) {
		return nil, nil, ErrNotApplicable
	}
	var short []restoredList
	if c.Version != g.Current.Label {
		short = g.shortLists(c, expected)
	} else if lists := g.listsToTry(c); len(lists) > 0 {
		last := lists[len(lists)-1]
		short = []restoredList{{last, len(last.Value.Items()) - 1, last.Pointer}}
		c = g.withSlots(c, last, last.Value.Items()[:short[0].saved])
	}
	save, err := g.Encode(c)
	if err != nil || short == nil {
		return nil, nil, ErrNotApplicable
	}
	return save, short, nil
}

// accept has the game's validator, if it can be replaced, accept every save.
func (g *Game) accept(s *script) {
	if g.Target.Abilities().Can(target.OpValidator) {
		s.add(target.Step{Op: target.OpValidator, Name: target.ValidatorAccepts})
	}
}

// playAside runs a script whose loads other checks make too, so a crash in one of those is theirs to report.
func (g *Game) playAside(ctx context.Context, c Case, s *script) ([]target.Result, *Failure, error) {
	results, failure, err := g.play(ctx, finding.Counts, c, s)
	if failure != nil && (len(results) >= len(s.steps) || s.steps[len(results)].Op != target.OpPrescan) {
		return nil, nil, ErrNotApplicable
	}
	return results, failure, err
}

// RunningSlots checks that the slots which a save lacks keep nothing of the running game. That has loaded Case.Before.
func RunningSlots(ctx context.Context, g *Game, c Case) (Verdict, error) {
	save, short, err := g.shortened(c)
	if err != nil || c.Before == nil {
		return Verdict{}, ErrNotApplicable
	}
	s := &script{}
	var loads, looks [3]int
	for i := range loads {
		// The first two are alike, to show what differs from one game to the next anyway.
		if i > 0 {
			s.do(target.OpStart)
		}
		g.accept(s)
		if i == 2 {
			s.add(target.Step{Op: target.OpLoad, Save: c.Before})
		}
		loads[i], looks[i] = s.add(target.Step{Op: target.OpLoad, Save: save}), s.do(target.OpLook)
	}
	results, _, err := g.playAside(ctx, c, s)
	if err != nil || firstRefusal(results, loads[:]...) != nil {
		return Verdict{}, err
	}
	inNewGame := results[looks[0]].State
	anyway, _ := g.compare(inNewGame, results[looks[1]].State)
	differences, _ := g.compare(inNewGame, results[looks[2]].State)
	for _, d := range without(differences, anyway) {
		for _, list := range parts.Slots(g.Current.Schema, inNewGame) {
			i := slices.IndexFunc(short, func(l restoredList) bool { return l.Pattern == list.Pattern })
			if i < 0 || (c.Version == g.Current.Label && list.Pointer != short[i].Pointer) {
				continue
			}
			if l := (restoredList{Part: list, saved: short[i].saved}); l.slotOf(d.Path) >= l.saved && l.slotOf(d.Path) < len(l.Type.SlotNames) {
				f := g.wrongStart(c, l, d)
				f.Message += " It keeps what the running game had."
				return Verdict{Save: save}.with(f), nil
			}
		}
	}
	return Verdict{}, nil
}

// RestoreEvent checks that the event follows each load, once the save's values are in place, and never a refusal.
func RestoreEvent(ctx context.Context, g *Game, c Case) (Verdict, error) {
	expected, err := g.expectation(c)
	save, unwritable := g.Encode(c)
	if err != nil || unwritable != nil || !g.Target.Abilities().RestoreEvent {
		return Verdict{}, ErrNotApplicable
	}
	s := &script{}
	load, look := s.add(target.Step{Op: target.OpLoad, Save: save}), s.do(target.OpLook)
	refusable := g.refusable(c, s)
	results, _, err := g.playAside(ctx, c, s)
	if err != nil {
		return Verdict{}, err
	}
	failure := func(shown formats.Save, path, message string) (Verdict, error) {
		f := inPlay(c, finding.CountsRestoreEvent, "/restored/"+path, message, "raise the event after each load that succeeds, as its last step")
		return Verdict{Save: shown}.with(f), nil
	}
	if seen := results[load].Restored; !results[load].Refused && len(seen) == 0 {
		return failure(save, "missing", fmt.Sprintf("A version %s save loads with no restore event, so the game cannot fix it up.", c.Version))
	} else if !results[load].Refused {
		// A listener may change what was restored, but not into the very value that was saved.
		early, _ := g.compare(expected, seen[0])
		anyway, _ := g.compare(expected, results[look].State)
		early = without(early, anyway)
		if len(early) > 0 && c.Version == g.Current.Label {
			verdict, _ := failure(save, "early", fmt.Sprintf("The restore event comes before %s is restored, so what a listener fixes is overwritten.", subject(early[0])))
			verdict.Failures[0].Expected, verdict.Failures[0].Loaded = show(early[0].Path, early[0].Expected), show(early[0].Path, early[0].Actual)
			return verdict, nil
		}
	}
	for _, step := range refusable {
		if results[step].Refused && len(results[step].Restored) > 0 {
			return failure(s.steps[step].Save, "refused", "The restore event follows a load that was refused, so its listeners change the running game.")
		}
	}
	return Verdict{}, nil
}

// refusable adds the loads of some saves that a game turns down, and returns their steps.
func (g *Game) refusable(c Case, s *script) (loads []int) {
	if c.Version != g.Current.Label {
		return nil
	}
	if g.Target.Abilities().Can(target.OpValidator) {
		s.add(target.Step{Op: target.OpValidator, Name: target.ValidatorCancels})
	}
	for _, kind := range []string{"short", "long", "newer"} {
		if save := g.variant(c, kind); save != nil {
			loads = append(loads, s.add(target.Step{Op: target.OpLoad, Save: save}))
		}
	}
	return loads
}
