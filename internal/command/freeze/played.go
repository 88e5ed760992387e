package freeze

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A reached is a state that play has led to, with its save. The state is the zero Value if it cannot be seen.
type reached struct {
	save  formats.Save
	state schema.Value
}

// reachedByPlay returns the game's own states, and those on the way as it plays on from a new game and from stored saves.
func reachedByPlay(ctx context.Context, r *testcase.Runner) (states []reached, err error) {
	const randomPlays = 16
	a, starts := r.Abilities(), r.Starts()
	var requests []target.Request
	for own := 1; own <= a.OwnStates; own++ {
		requests = append(requests, target.Request{Own: own})
	}
	for i, start := range starts {
		switch {
		case a.Can(target.OpStart) && len(a.Actions) == 0:
			requests = append(requests, savingOnTheWay(start, nil))
		case a.Can(target.OpStart):
			requests = append(requests, savingOnTheWay(start, play.AtLeast(a, 64)))
			for n := i; n < randomPlays; n += len(starts) {
				requests = append(requests, savingOnTheWay(start, play.Acts(play.Draw(a, r.Seed, n+8))))
			}
		case len(a.Actions) > 0 && start.Save != nil:
			requests = append(requests, target.Request{Save: start.Save, Ticks: 10}, target.Request{Save: start.Save, Ticks: 100})
		}
	}
	for _, request := range requests {
		outcome, err := r.Game.Target.Run(ctx, request)
		if err != nil {
			return nil, err
		}
		states = append(states, reachedIn(r, outcome)...)
	}
	return states, nil
}

// savingOnTheWay looks at the game and saves it after 0, 1, 2, 4, 8... moves, and after the last.
func savingOnTheWay(start testcase.Case, moves play.Moves) target.Request {
	var steps []target.Step
	if start.Save != nil {
		steps = append(steps, target.Step{Op: target.OpLoad, Save: start.Save})
	}
	for done := 0; done <= len(moves); done++ {
		if bits.OnesCount(uint(done)) <= 1 || done == len(moves) {
			steps = append(steps, target.Step{Op: target.OpLook}, target.Step{Op: target.OpSave})
		}
		steps = append(steps, play.Actions(moves[done:min(done+1, len(moves))])...)
	}
	return target.Request{Script: steps}
}

func reachedIn(r *testcase.Runner, outcome target.Outcome) (states []reached) {
	results := outcome.Results
	if outcome.Status == target.Loaded && results == nil {
		results = []target.Result{{State: outcome.State}, {Saved: outcome.Saved}}
	}
	for i := 1; i < len(results); i++ {
		if results[i].Saved == nil || results[i].State.Exists() {
			continue
		}
		at := reached{results[i].Saved, results[i-1].State}
		if !r.Abilities().State {
			at.state, _ = r.Versions.Current().Decode(at.save) // a frozen value is what the file holds
		}
		states = append(states, at)
	}
	return states
}

// mostVaried picks, in turn, the state that adds the most shapes to those picked before, for as long as one adds any.
// It passes over those that the caller does not take.
func mostVaried(root *schema.Type, states []reached, most int, take func(reached) (bool, error)) error {
	shapes := make([][]string, len(states))
	for i, at := range states {
		shapes[i] = []string{fmt.Sprint("size ", bits.Len(uint(at.save.Size())))}
		addShapes(&shapes[i], root, "", at.state)
		slices.Sort(shapes[i])
		shapes[i] = slices.Compact(shapes[i])
	}
	for most > 0 && len(states) > 0 {
		best := 0
		for i := range shapes {
			if len(shapes[i]) > len(shapes[best]) {
				best = i
			}
		}
		added := shapes[best]
		if len(added) == 0 {
			break
		}
		shapes[best] = nil
		taken, err := take(states[best])
		if err != nil {
			return err
		}
		if !taken {
			continue
		}
		most--
		for i := range shapes {
			shapes[i] = slices.DeleteFunc(shapes[i], func(shape string) bool {
				_, isAdded := slices.BinarySearch(added, shape)
				return isAdded
			})
		}
	}
	return nil
}

// addShapes lists what a loader could treat apart: each place, with its choice, its sign, or whether it is empty. The type may be nil.
func addShapes(shapes *[]string, t *schema.Type, pattern string, v schema.Value) {
	if t == nil {
		t = &schema.Type{}
	}
	if t.Kind == schema.KindOptional {
		t = t.Elem
	}
	if t.Kind == schema.KindUnion {
		if arm, content := t.Unwrap(v); arm != nil {
			t, pattern, v = arm.Type, pattern+"/"+arm.Name, content
		}
	}
	number, _ := v.Float()
	shape := fmt.Sprint(v.Kind(), min(v.Len(), 2), v.Bool(), v.Text() == "", number > 0, number < 0)
	if t.Kind == schema.KindEnum || t.Constants != nil {
		shape = v.String()
	}
	*shapes = append(*shapes, pattern+" "+shape)
	for _, item := range v.Items() {
		addShapes(shapes, t.Elem, pattern+"/*", item)
	}
	for _, m := range v.Members() {
		switch f := t.Field(m.Key); {
		case f != nil:
			addShapes(shapes, f.Type, schema.Join(pattern, m.Key), m.Value)
		case t.Kind == schema.KindMap:
			addShapes(shapes, t.Elem, pattern+"/*", m.Value)
		default:
			addShapes(shapes, nil, schema.Join(pattern, m.Key), m.Value)
		}
	}
}
