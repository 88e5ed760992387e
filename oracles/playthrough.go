package oracles

import (
	"context"
	"errors"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// A splitPlay is a case's moves, cut in two at its save. A running game plays them in one request, and a command in one for each look.
type splitPlay struct {
	*Game
	c             Case
	before, after []Move
	// looksAt holds the numbers of moves after the cut at which a game is looked at. The first is 0.
	looksAt []int
}

// A playthrough is one game's way through a [splitPlay].
type playthrough struct {
	// saved is what it saved at the cut, if it did.
	saved formats.Save
	looks []target.Result
}

func (g *Game) split(c Case) (*splitPlay, error) {
	const lookedAtInTurn, thenEvery, forCommandsEvery = 16, 8, 43
	cut := slices.IndexFunc(c.Moves, func(m Move) bool { return m.Op == target.OpSave })
	if cut < 0 || !g.canPlay(c) {
		return nil, ErrNotApplicable
	}
	p := &splitPlay{Game: g, c: c, before: c.Moves[:cut], after: c.Moves[cut+1:]}
	for n := 0; n <= len(p.after); n++ {
		isCheap := g.runsScripts() && (n <= lookedAtInTurn || n%thenEvery == 0)
		if n%forCommandsEvery == 0 || n == len(p.after) || isCheap {
			p.looksAt = append(p.looksAt, n)
		}
	}
	return p, nil
}

func (g *Game) runsScripts() bool { return g.Target.Abilities().Can(target.OpStart) }

// canPlay reports whether the game has the case's actions, and somewhere to start from.
func (g *Game) canPlay(c Case) bool {
	actions := g.Target.Abilities().Actions
	isUnknown := func(m Move) bool { return m.Op == target.OpAct && !slices.Contains(actions, m.Name) }
	hasStart := g.runsScripts() || c.Save != nil || c.Value.Exists()
	return len(actions) > 0 && hasStart && !slices.ContainsFunc(c.Moves, isUnknown)
}

// upTo returns the case with only so many moves after the cut.
func (p *splitPlay) upTo(moves int) Case {
	c := p.c
	c.Moves = c.Moves[:len(p.before)+1+moves]
	return c
}

// unbroken plays all the moves in one game, which saves at the cut and goes on.
func (p *splitPlay) unbroken(ctx context.Context) (playthrough, error) {
	if !p.runsScripts() {
		start, err := p.Encode(p.c)
		if err != nil {
			return playthrough{}, err
		}
		return p.ticked(ctx, start, len(p.before), ErrNotApplicable)
	}
	return p.fromStart(ctx, target.OpSave)
}

func (p *splitPlay) unbrokenAndLoaded(ctx context.Context) (unbroken, loaded playthrough, err error) {
	unbroken, err = p.unbroken(ctx)
	if err == nil {
		loaded, err = p.loaded(ctx, unbroken.saved)
	}
	return unbroken, loaded, err
}

// unsaved is [splitPlay.unbroken] for a running game that does not save.
func (p *splitPlay) unsaved(ctx context.Context) (playthrough, error) { return p.fromStart(ctx) }

func (p *splitPlay) fromStart(ctx context.Context, atCut ...target.Op) (playthrough, error) {
	s, err := p.newScript(p.c)
	if err != nil {
		return playthrough{}, err
	}
	isFromSave := len(s.steps) > 0
	s.moveAll(p.before)
	cut := len(s.steps)
	for _, op := range atCut {
		s.do(op)
	}
	results, looks, err := p.goOn(ctx, s)
	switch {
	case isFromSave && didNotLoad(results, err):
		return playthrough{}, ErrNotApplicable // a save that does not load is another oracle's to report
	case err != nil && isFromSave:
		return playthrough{}, afterLoad(err, func(acts int) []string {
			return slices.Concat(p.c.start(), describeMoves(slices.Concat(p.before, p.after)[:acts]))
		})
	case err != nil:
		return playthrough{}, err
	case results[cut].Refused && atCut != nil:
		return playthrough{}, p.refused(p.upTo(0), "cannot save", results[cut].Reason)
	}
	return playthrough{results[cut].Saved, looks}, nil
}

// loaded has a new game load what another saved at the cut, and play the moves after it.
func (p *splitPlay) loaded(ctx context.Context, save formats.Save) (playthrough, error) {
	if p.isTooLarge(save) {
		return playthrough{}, ErrNotApplicable
	}
	if !p.runsScripts() {
		return p.ticked(ctx, save, 0, nil)
	}
	s := &script{}
	load := s.load(save)
	results, looks, err := p.goOn(ctx, s)
	if len(results) > load && results[load].Refused {
		return playthrough{}, p.refused(p.upTo(0), "refuses its own save", results[load].Reason)
	}
	return playthrough{save, looks}, afterLoad(err, func(acts int) []string { return p.steps(acts, savedAndLoaded) })
}

// goOn ends a script with the moves after the cut.
func (p *splitPlay) goOn(ctx context.Context, s *script) (results, looks []target.Result, err error) {
	var steps []int
	played := 0
	for _, n := range p.looksAt {
		s.moveAll(p.after[played:n])
		steps, played = append(steps, s.do(target.OpLook)), n
	}
	if results, err = p.play(ctx, finding.Play, p.c, s); err != nil {
		return results, nil, err
	}
	for _, step := range steps {
		looks = append(looks, results[step])
	}
	return results, looks, nil
}

// ticked starts a command for each look. If that refuses the save, it returns ifRefused, or else a failure.
func (p *splitPlay) ticked(ctx context.Context, save formats.Save, ticksToCut int, ifRefused error) (run playthrough, err error) {
	for _, n := range p.looksAt {
		outcome, err := p.tick(ctx, finding.Play, p.c, save, ticksToCut+n)
		switch {
		case err != nil:
			return run, err
		case outcome.Status != target.Loaded && ifRefused != nil:
			return run, ifRefused
		case outcome.Status != target.Loaded:
			return run, p.refused(p.upTo(0), "refuses its own save", outcome.Reason)
		}
		state, _ := p.stateAfter(outcome) // the round trip reports a save that cannot be read
		run.looks = append(run.looks, target.Result{State: state, Saved: outcome.Saved})
	}
	run.saved = run.looks[0].Saved
	return run, nil
}

// tick has a command load a save, play on and save. A crash or a hang is a [scriptError].
func (g *Game) tick(ctx context.Context, family finding.Family, c Case, save formats.Save, ticks int) (target.Outcome, error) {
	outcome, err := g.Target.Run(ctx, target.Request{Save: save, Ticks: ticks})
	if err != nil || !brokeDown(outcome) {
		return outcome, err
	}
	broken := brokeAt(family, c, target.Step{Op: target.OpAct, Name: target.Tick}, outcome)
	broken.acts = ticks
	return outcome, broken
}

// didNotLoad reports whether a script failed at its first step, or was refused there.
func didNotLoad(results []target.Result, err error) bool {
	if len(results) == 0 {
		return errors.As(err, new(*scriptError))
	}
	return results[0].Refused
}
