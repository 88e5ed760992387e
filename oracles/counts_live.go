package oracles

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// shortened returns a save with fewer slots than the game: an old version's as it is,
// or today's with the last slot cut from a list that the case's Detail names.
func shortened(g *Game, c Case) (formats.Save, []restoredList, error) {
	expected, err := g.expectation(c)
	if err != nil || !g.Target.Abilities().Can(target.OpStart) {
		return nil, nil, ErrNotApplicable
	}
	var short []restoredList
	if c.Version != g.Current.Label {
		short = g.shortLists(c, expected)
	} else if lists := g.listsToResize(c); len(lists) > 0 {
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

// setValidator adds a step that replaces the game's validator, if it can be replaced.
func setValidator(g *Game, s *script, validator string) {
	if g.Target.Abilities().Can(target.OpValidator) {
		s.doTo(target.OpValidator, validator)
	}
}

// playCounts runs a script of the counts family. It returns a [scriptError] only for a prescan,
// since other checks make the same loads and report a crash in those.
func (g *Game) playCounts(ctx context.Context, c Case, s *script) ([]target.Result, error) {
	results, err := g.play(ctx, finding.Counts, c, s)
	if broken, isBroken := errors.AsType[*scriptError](err); isBroken && broken.step.Op != target.OpPrescan {
		return nil, ErrNotApplicable
	}
	return results, err
}

// RunningSlots checks that the slots which a save lacks keep nothing of the running game, which has loaded Case.Before.
func RunningSlots(ctx context.Context, g *Game, c Case) (Verdict, error) {
	save, short, err := shortened(g, c)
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
		setValidator(g, s, target.ValidatorAccepts)
		if i == 2 {
			s.load(c.Before)
		}
		loads[i], looks[i] = s.load(save), s.do(target.OpLook)
	}
	results, err := g.playCounts(ctx, c, s)
	if err != nil || firstRefusal(results, loads[:]...) != nil {
		return Verdict{}, err
	}
	inNewGame := results[looks[0]].State
	anyway := g.compare(inNewGame, results[looks[1]].State)
	for _, d := range without(g.compare(inNewGame, results[looks[2]].State), anyway) {
		for _, list := range parts.Slots(g.Current.Schema, inNewGame) {
			i := slices.IndexFunc(short, func(l restoredList) bool { return l.Pattern == list.Pattern })
			if i < 0 || (c.Version == g.Current.Label && list.Pointer != short[i].Pointer) {
				continue
			}
			l := restoredList{Part: list, saved: short[i].saved}
			if slot := l.slotOf(d.Path); slot >= l.saved && slot < len(l.Type.SlotNames) {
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
	load, look := s.load(save), s.do(target.OpLook)
	refusable := addRefusedLoads(g, c, s)
	results, err := g.playCounts(ctx, c, s)
	if err != nil {
		return Verdict{}, err
	}
	failure := func(path, message string) Failure {
		return playFailure(c, finding.CountsRestoreEvent, "/restored/"+path, message, "raise the event after each load that succeeds, as its last step")
	}
	switch seen := results[load].Restored; {
	case results[load].Refused:
	case len(seen) == 0:
		return Verdict{Save: save}.with(failure("missing", fmt.Sprintf("A version %s save loads with no restore event, so the game cannot fix it up.", c.Version))), nil
	case c.Version == g.Current.Label:
		// What is still wrong once the load is over is not the event's doing.
		anyway := g.compare(expected, results[look].State)
		if early := without(g.compare(expected, seen[0]), anyway); len(early) > 0 {
			f := failure("early", fmt.Sprintf("The restore event comes before %s is restored, so what a listener fixes is overwritten.", subject(early[0])))
			return Verdict{Save: save}.with(f.showing(valueMismatch(early[0]))), nil
		}
	}
	for _, step := range refusable {
		if results[step].Refused && len(results[step].Restored) > 0 {
			f := failure("refused", "The restore event follows a load that was refused, so its listeners change the running game.")
			return Verdict{Save: s.steps[step].Save}.with(f), nil
		}
	}
	return Verdict{}, nil
}

// addRefusedLoads adds the loads of some saves that a game turns down, and returns their steps.
func addRefusedLoads(g *Game, c Case, s *script) (loads []int) {
	if c.Version != g.Current.Label {
		return nil
	}
	setValidator(g, s, target.ValidatorCancels)
	for _, kind := range []saveKind{shortSave, longSave, newerSave} {
		if save := variant(g, c, kind); save != nil {
			loads = append(loads, s.load(save))
		}
	}
	return loads
}
