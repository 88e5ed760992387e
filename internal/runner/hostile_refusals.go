package runner

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/target"
)

// checkRefusals shows that a refusal leaves a running game as it was. To look at a game costs more than to
// refuse a save, so one game is given many, and they are judged one by one only if it has then changed.
func (s *siege) checkRefusals(ctx context.Context) error {
	const together = 64
	if !s.game.Target.Abilities().Can(target.OpLoad, target.OpLook) || s.sources[s.current()] == nil {
		return nil
	}
	// The game holds other values than the damaged saves do, so that half a load shows.
	value, _ := s.sources[s.current()].cases.At(2)
	held := s.writtenSubject(ctx, s.current(), value).Save
	refused := slices.DeleteFunc(slices.Clone(s.strikes), func(k *strike) bool { return k.result.refused == nil })
	batches := slices.Collect(slices.Chunk(refused, together))
	found := make([]*strike, len(batches))
	n, err := inParallel(ctx, s.Jobs, len(batches), func(i int) error {
		steps := []target.Step{{Op: target.OpLoad, Save: held}, {Op: target.OpLook}}
		for _, k := range batches[i] {
			steps = append(steps, target.Step{Op: target.OpLoad, Save: k.result.refused})
		}
		outcome, err := s.game.Target.Run(ctx, target.Request{Script: append(steps, target.Step{Op: target.OpLook})})
		if err != nil || (outcome.Status == target.Loaded && s.lookAlike(outcome.Results[1], outcome.Results[len(steps)])) {
			return err
		}
		found[i], err = s.firstToDisturb(ctx, batches[i])
		if found[i] != nil {
			return errEnough
		}
		return err
	})
	if err == nil && n > 0 && found[n-1] != nil {
		s.strikes = append(s.strikes, found[n-1])
	}
	return err
}

func (s *siege) lookAlike(a, b target.Result) bool {
	return len(s.game.Current.Schema.Compare(a.State, b.State)) == 0 &&
		slices.EqualFunc(a.Objects, b.Objects, func(x, y target.Object) bool { return x.ID == y.ID && x.State.Equal(y.State) })
}

// firstToDisturb returns a copy of the first strike that fails in a running game, or nil.
func (s *siege) firstToDisturb(ctx context.Context, batch []*strike) (*strike, error) {
	for _, k := range batch {
		t := s.charged(k.victim, k.Attack, k.result.refused)
		t.Thorough = true
		h, err := s.hear(ctx, t)
		if err != nil {
			return nil, err
		}
		if len(h.verdict.Failures) > 0 {
			return &strike{Attack: k.Attack, victim: k.victim, result: strikeResult{failure: new(h.sighting(h.verdict.Failures[0]))}}, nil
		}
	}
	return nil, nil
}
