package damaged

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// checkRefusals shows that a refusal leaves a running game as it was. To look at a game costs more than to
// refuse a save, so one game is given many, and they are judged one by one only if it has then changed.
func (s *search) checkRefusals(ctx context.Context) error {
	const together = 64
	r, current := s.runner, s.runner.Versions.Current()
	if !r.Abilities().Can(target.OpLoad, target.OpLook) || r.Source(current) == nil {
		return nil
	}
	// The game holds other values than the damaged saves do, so that half a load shows.
	held := Written(ctx, r.Game, current, r.Source(current).At(testcase.Other)).Save
	refused := slices.DeleteFunc(slices.Clone(s.mutations), func(m *mutation) bool { return m.outcome.refused == nil })
	if r.IsLate() {
		r.Notes.LeftOut(string(finding.HostileHalfLoaded), "", len(refused), len(refused), "refused saves")
		return nil
	}
	batches := slices.Collect(slices.Chunk(refused, together))
	found := make([]*mutation, len(batches))
	n, err := parallel.Do(ctx, r.Jobs, len(batches), func(i int) error {
		steps := []target.Step{{Op: target.OpLoad, Save: held}, {Op: target.OpLook}}
		for _, m := range batches[i] {
			steps = append(steps, target.Step{Op: target.OpLoad, Save: m.outcome.refused})
		}
		answer, err := r.Game.Target.Run(ctx, target.Request{Script: append(steps, target.Step{Op: target.OpLook})})
		if err != nil {
			return err
		}
		if answer.Status == target.Loaded && lookAlike(r.Game.Current.Schema, answer.Results[1], answer.Results[len(steps)]) {
			return nil
		}
		found[i], err = s.firstToDisturb(ctx, batches[i])
		if found[i] != nil {
			return parallel.ErrEnough
		}
		return err
	})
	if err == nil && n > 0 && found[n-1] != nil {
		s.mutations = append(s.mutations, found[n-1])
	}
	return err
}

func lookAlike(s *schema.Schema, a, b target.Result) bool {
	return len(s.Compare(a.State, b.State)) == 0 &&
		slices.EqualFunc(a.Objects, b.Objects, func(x, y target.Object) bool { return x.ID == y.ID && x.State.Equal(y.State) })
}

// firstToDisturb returns a copy of the first mutation that fails in a running game, or nil.
func (s *search) firstToDisturb(ctx context.Context, batch []*mutation) (*mutation, error) {
	for _, m := range batch {
		c := m.base.Case(m.Mutant, m.outcome.refused)
		c.Thorough = true
		result, err := s.runner.Run(ctx, c)
		if err != nil {
			return nil, err
		}
		if len(result.Verdict.Failures) > 0 {
			return &mutation{Mutant: m.Mutant, base: m.base, turn: m.turn, outcome: outcome{failure: new(result.Failure(result.Verdict.Failures[0]))}}, nil
		}
	}
	return nil, nil
}
