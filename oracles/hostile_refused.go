package oracles

import (
	"context"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// halfLoaded checks that a refusal changes neither a new game, which shows what a load
// puts in, nor one that holds the undamaged save, which shows what a load clears.
func (h hostileCase) halfLoaded(ctx context.Context) ([]Failure, error) {
	if !h.Target.Abilities().Can(target.OpLoad, target.OpLook) || h.Current.Schema == nil {
		return nil, nil
	}
	s := &script{}
	try := func() int {
		s.do(target.OpLook)
		load := s.load(h.Save)
		s.do(target.OpLook)
		s.do(target.OpLook) // to see what varies by itself
		return load
	}
	loads := []int{try()}
	if h.Before != nil {
		s.load(h.Before)
		loads = append(loads, try())
	}
	outcome, err := h.Target.Run(ctx, target.Request{Script: s.steps, Fresh: h.Fresh, Memory: h.Memory})
	if err != nil {
		return nil, err
	}
	if outcome.Status != target.Loaded {
		return h.broke(outcome, "while it runs, on "), nil
	}
	for _, i := range loads {
		before, load, after := outcome.Results[i-1], outcome.Results[i], outcome.Results[i+1]
		after.State = h.steadied(after.State, outcome.Results[i+2].State, before.State)
		if m := h.mismatchOf(before, after); m != nil && load.Refused && !load.Recovered {
			failures := h.fails(finding.HostileHalfLoaded, "refusal", "The running game refuses "+h.subject()+", but is no longer as it was.",
				"read and check the whole save first, and change the running game only once that has succeeded")
			return []Failure{failures[0].showing(m)}, nil
		}
	}
	return nil, nil
}

// steadied gives a state another's values wherever a second look at it differs, as at a clock.
func (g *Game) steadied(state, again, other schema.Value) schema.Value {
	if !state.Exists() || !again.Exists() {
		return state
	}
	varying, _ := g.differences(state, again)
	for _, d := range varying {
		if state.At(d.Path).Exists() && other.At(d.Path).Exists() {
			state = state.WithAt(d.Path, other.At(d.Path))
		}
	}
	return state
}
