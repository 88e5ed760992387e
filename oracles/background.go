package oracles

import (
	"context"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// BackgroundSave checks that a save which runs while play goes on holds the game as it was when the save began.
func BackgroundSave(ctx context.Context, g *Game, c Case) (Verdict, error) {
	s, err := g.played(c)
	if err != nil || !g.Target.Abilities().Can(target.OpBeginSave) {
		return Verdict{}, ErrNotApplicable
	}
	reference := s.do(target.OpSave)
	s.do(target.OpBeginSave)
	for _, m := range c.Moves {
		if m.Op == target.OpAct {
			m.Amount++
			s.move(m)
		}
	}
	background := s.do(target.OpFinishSave)
	loadReference, expected := s.reload(reference)
	loadBackground, actual := s.reload(background)
	results, failure, err := g.play(ctx, finding.RoundTrip, c, s)
	if failure != nil || err != nil {
		return verdictOf(failure, err)
	}
	verdict := Verdict{Save: results[background].Saved}
	if firstRefusal(results, reference, loadReference) != nil {
		return verdict, nil
	}
	torn := g.mismatchOf(results[expected], results[actual])
	if refusal := firstRefusal(results, background, loadBackground); refusal != nil {
		torn = &mismatch{expected: "a save that loads", actual: "refused" + because(refusal.Reason)}
	}
	if torn == nil {
		return verdict, nil
	}
	f := inPlay(c, finding.RoundTripTorn, "", "A save in the background does not hold the game as it was when the save began, so it can mix two moments.",
		"take a whole copy of the state on the game's thread, and give only that to the background")
	f.Steps = append(f.Steps, "begin a save, do those actions again, finish the save")
	return verdict.with(f.showing(torn)), nil
}
