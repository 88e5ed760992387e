package oracles

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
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
	outcome, tries, err := h.lookAround(ctx, h.Save)
	if err != nil {
		return nil, err
	}
	if outcome.Status != target.Loaded {
		return h.broke(outcome, "while it runs, on "), nil
	}
	if !slices.ContainsFunc(tries, func(t try) bool { return h.changeBy(t) != nil }) {
		return nil, nil
	}
	_, controls, err := h.lookAround(ctx, nil)
	if err != nil {
		return nil, err
	}
	for i, t := range tries {
		if controls != nil {
			t.after.State = steadied(t.after.State, t.before.State, h.varying(t.before.State, controls[i].before.State, controls[i].after.State))
		}
		if m := h.changeBy(t); m != nil {
			failures := h.fails(finding.HostileHalfLoaded, "refusal", "The running game refuses "+h.subject()+", but is no longer as it was.",
				"read and check the whole save first, and change the running game only once that has succeeded")
			return []Failure{failures[0].showing(m)}, nil
		}
	}
	return nil, nil
}

// A try is a load into a running game, between two looks.
type try struct{ before, load, after target.Result }

// lookAround tries a save on each of the two games. With no save it only looks, which shows what varies by itself.
func (h hostileCase) lookAround(ctx context.Context, save formats.Save) (target.Outcome, []try, error) {
	s := &script{}
	var looks [][2]int
	around := func() {
		before := s.do(target.OpLook)
		if save != nil {
			s.load(save)
		}
		looks = append(looks, [2]int{before, s.do(target.OpLook)})
	}
	around()
	if h.Before != nil {
		s.load(h.Before)
		around()
	}
	outcome, err := h.Target.Run(ctx, target.Request{Script: s.steps, Fresh: h.Fresh, Memory: h.Memory})
	if err != nil || outcome.Status != target.Loaded {
		return outcome, nil, err
	}
	var tries []try
	for _, at := range looks {
		tries = append(tries, try{before: outcome.Results[at[0]], load: outcome.Results[at[0]+1], after: outcome.Results[at[1]]})
	}
	return outcome, tries, nil
}

// changeBy returns what a refused load has changed, or nil.
func (g *Game) changeBy(t try) *mismatch {
	if !t.load.Refused || t.load.Recovered {
		return nil
	}
	return g.mismatchOf(t.before, t.after)
}

// steadied gives a state another's values at the places that vary.
func steadied(state, other schema.Value, varying []schema.Difference) schema.Value {
	for _, d := range varying {
		for _, pointer := range slices.Concat(state.Find(d.Pattern), other.Find(d.Pattern)) {
			state = state.WithAt(pointer, other.At(pointer))
		}
	}
	return state
}
