package oracles

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// Playable checks that a game which has loaded the case's save can make its moves, save, and load that.
func Playable(ctx context.Context, g *Game, c Case) (Verdict, error) {
	save, err := g.Encode(c)
	if err != nil {
		return Verdict{}, err
	}
	c.Save = save
	err = g.playOn(ctx, finding.Play, c, !c.Real && isFarOut(c.Value))
	broken, isBroken := errors.AsType[*scriptError](err)
	switch {
	case !isBroken:
		return Verdict{Save: save}, err
	case g.isLearned(c.Version) && !c.Real:
		// The game may never have written a save that only its samples suggest.
		mixed := hostileCase{g, c, hostile.Record{Mutation: hostile.Mutation{What: MixedSave}}}
		return Verdict{Failures: mixed.failedInPlay(broken), Save: save}, nil
	case !c.Real:
		broken.Fix += "; if the game never writes such a save, say so in the schema with min, max, length or values"
	}
	return Verdict{Save: save}.with(broken.Failure), nil
}

// playOn returns a [scriptError] for a game that fails after it has loaded the case's save.
// With mayRefuse, only a crash or a hang counts.
func (g *Game) playOn(ctx context.Context, family finding.Family, c Case, mayRefuse bool) error {
	if !g.canPlay(c) {
		return ErrNotApplicable
	}
	play := g.playScript
	if !g.runsScripts() {
		play = g.playTicks
	}
	err := play(ctx, family, c)
	if broken, isBroken := errors.AsType[*scriptError](err); isBroken && mayRefuse && broken.Rule == finding.PlayRefused {
		return nil
	}
	return afterLoad(err, func(acts int) []string { return slices.Concat(c.start(), describeMoves(c.Moves[:acts])) })
}

func (g *Game) playScript(ctx context.Context, family finding.Family, c Case) error {
	s, err := g.scriptOf(c)
	if err != nil {
		return err
	}
	saved := s.do(target.OpSave)
	s.do(target.OpStart)
	reloaded := s.add(target.Step{Op: target.OpLoad, From: saved + 1})
	results, err := g.play(ctx, family, c, s)
	switch {
	case didNotLoad(results, err):
		return ErrNotApplicable // a save that does not load is another oracle's to report
	case len(results) > saved && results[saved].Refused:
		return g.refused(c, "cannot save", results[saved].Reason)
	case err == nil && results[reloaded].Refused && !g.isTooLarge(results[saved].Saved):
		return g.refused(c, "refuses its own save", results[reloaded].Reason)
	}
	return err
}

func (g *Game) playTicks(ctx context.Context, family finding.Family, c Case) error {
	played, err := g.tick(ctx, family, c, c.Save, len(c.Moves))
	if played.Status != target.Loaded {
		idle, errIdle := g.Target.Run(ctx, target.Request{Save: c.Save})
		switch {
		case errIdle != nil:
			return errIdle
		case idle.Status != target.Loaded:
			return ErrNotApplicable
		case err != nil:
			return err
		}
		return g.refused(c, "cannot save", played.Reason)
	}
	again, err := g.tick(ctx, family, c, played.Saved, 0)
	if err == nil && again.Status != target.Loaded && !g.isTooLarge(played.Saved) {
		return g.refused(c, "refuses its own save", again.Reason)
	}
	return err
}

// refused is the end of a play whose last save is not written, or not loaded.
func (g *Game) refused(c Case, what, reason string) error {
	f := playFailure(c, finding.PlayRefused, "", fmt.Sprintf("After this play, the game %s%s", what, because(reason)),
		"make the writer and the loader accept every state that play can reach")
	f.Steps, f.Reason = slices.Concat(c.start(), f.Steps), reason
	return &scriptError{Failure: f}
}

// afterLoad adds to a crash or a hang that the game had loaded a save, and the steps up to so many actions.
func afterLoad(err error, steps func(acts int) []string) error {
	if broken, isBroken := errors.AsType[*scriptError](err); isBroken && broken.Rule != finding.PlayRefused {
		broken.Message = "The save loads, and cannot be played. " + broken.Message
		broken.Fix = "have the loader restore, convert or check what this step reads"
		broken.Steps = steps(broken.acts)
	}
	return err
}

// start is the first step of a case's play, unless that begins with a new game.
func (c Case) start() []string {
	if c.Save == nil && !c.Value.Exists() {
		return nil
	}
	return []string{"load a version " + c.Version + " save"}
}

// isFarOut reports whether a made-up save holds a number that one move could overflow, which no player's does.
func isFarOut(v schema.Value) bool {
	const near = 8
	if n, isNumber := v.Float(); isNumber {
		n = math.Abs(n)
		return n > math.MaxInt32-near || slices.ContainsFunc([]float64{1 << 7, 1 << 8, 1 << 15, 1 << 16}, func(limit float64) bool { return n <= limit && n > limit-near })
	}
	return slices.ContainsFunc(v.Items(), isFarOut) || slices.ContainsFunc(v.Members(), func(m schema.Member) bool { return isFarOut(m.Value) })
}

// played checks that a damaged save which was accepted survives the case's moves. They are tried in
// both orders, as one action may mend the value that another would fail on.
func (h hostileCase) played(ctx context.Context, loaded target.Outcome) ([]Failure, error) {
	state := h.visibleState(loaded)
	mayRefuse := h.Large || !state.Exists() || isFarOut(state) || slices.Contains(h.Unsteady, "")
	backward := slices.Clone(h.Moves)
	slices.Reverse(backward)
	orders := [][]Move{h.Moves}
	if len(h.Target.Abilities().Actions) > 1 {
		orders = append(orders, backward)
	}
	for _, moves := range orders {
		h.Moves = moves
		err := h.playOn(ctx, finding.Hostile, h.Case, mayRefuse)
		if broken, isBroken := errors.AsType[*scriptError](err); isBroken {
			return h.failedInPlay(h.atOnce(ctx, broken)), nil
		}
		if err != nil && !errors.Is(err, ErrNotApplicable) {
			return nil, err
		}
	}
	return nil, nil
}

// atOnce returns the failure of the last action alone, if that fails too.
func (h hostileCase) atOnce(ctx context.Context, broken *scriptError) *scriptError {
	if broken.acts < 2 || broken.step.Op != target.OpAct || broken.TakesLong() || !h.runsScripts() {
		return broken
	}
	h.Moves = h.Moves[broken.acts-1 : broken.acts]
	if alone, fails := errors.AsType[*scriptError](h.playOn(ctx, finding.Hostile, h.Case, true)); fails && alone.Cause().Same(broken.Cause()) {
		return alone
	}
	return broken
}

func (h hostileCase) failedInPlay(broken *scriptError) (failures []Failure) {
	if broken.Rule == finding.PlayRefused {
		message := fmt.Sprintf("The game accepts %s, and after a few moves cannot save, or load that save%s", h.subject(), because(broken.Reason))
		failures = h.fails(finding.HostileUnstable, "play "+kindOfError(broken.Reason), message, refuseOrRepair)
	} else {
		failures = h.broke(broken.outcome, "in play, after it has accepted ")
	}
	failures[0].Steps = broken.Steps
	return failures
}
