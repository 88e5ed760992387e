package gotarget

import (
	"context"
	"encoding/json"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

// Run carries out a request. A state that the game's own unmarshaling methods reject is refused.
func (t *Target) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	if request.Script != nil {
		return t.play(ctx, request)
	}
	outcome, hides, err := t.pool.Exchange(ctx, t.view, request)
	if err != nil || !hides || outcome.Status != target.Loaded {
		return outcome, err
	}
	if t.view.Mirrors {
		saved, err := t.view.SaveThroughLoad(ctx, request)
		if err != nil {
			return outcome, err
		}
		if saved != nil {
			outcome.Saved = saved
		}
	}
	outcome.Unsaved, err = t.unsaved(ctx, request)
	return outcome, err
}

// Reload makes a Target a [target.Reloader].
func (t *Target) Reload(ctx context.Context, state schema.Value) (saved, loaded target.Outcome, err error) {
	request := target.Request{State: state}
	if t.view.Mirrors {
		saved, err = t.Run(ctx, request) // only Run makes the right save
		if err == nil && saved.Status == target.Loaded {
			loaded, err = t.Run(ctx, target.Request{Save: saved.Saved})
		}
		return saved, loaded, err
	}
	m := &protocol.Message{Kind: protocol.AskSaveAndLoad, Rules: t.view.Rules, Value: state}
	r, err := t.pool.run(ctx, m, roughSize(state), request)
	if err != nil {
		return saved, loaded, err
	}
	if r.saved == nil {
		return r.outcome(), loaded, nil
	}
	saved, loaded = target.Outcome{Status: target.Loaded, Saved: r.saved.Save}, r.outcome()
	switch {
	case r.Value.Exists():
		loaded.State = t.view.Complete(r.Value)
	case r.Kind == protocol.Done:
		loaded.State = state
	}
	if hides := r.saved.Value.Bool(); hides {
		saved.Unsaved, err = t.unsaved(ctx, request)
	}
	return saved, loaded, err
}

// unsaved is a request of its own, as the game is not to blame for what made-up values do to it.
func (t *Target) unsaved(ctx context.Context, request target.Request) (fields []target.Unsaved, err error) {
	if t.fillingHangs.Load() {
		return nil, nil
	}
	m := &protocol.Message{Kind: protocol.AskLosses, Rules: t.view.Rules, Value: request.State}
	m.Allowance = process.Allowance(t.pool.timeout, roughSize(request.State))
	r, err := t.pool.ask(ctx, m, request.Fresh)
	switch {
	case err != nil:
	case r.Kind == protocol.Done:
		err = json.Unmarshal(r.Data, &fields)
	case r.Kind == protocol.Hung:
		t.fillingHangs.Store(true)
	}
	return fields, err
}

// play gives each step the time that a load has.
func (t *Target) play(ctx context.Context, request target.Request) (target.Outcome, error) {
	largest := 0
	for _, step := range request.Script {
		largest = max(largest, step.Save.Size()+len(step.Text))
	}
	m := &protocol.Message{Kind: protocol.AskPlay, Rules: t.view.Rules, Data: protocol.Encode(request.Script)}
	r, err := t.pool.run(ctx, m, largest, request)
	if err != nil {
		return target.Outcome{}, err
	}
	outcome := r.outcome()
	if fate, given := r.Value.Int(); given && r.Kind == protocol.Done {
		outcome.Input = target.InputFate(fate)
	}
	for _, result := range r.steps {
		result.State = t.view.Complete(result.State)
		for i, state := range result.Restored {
			result.Restored[i] = t.view.Complete(state)
		}
		outcome.Results = append(outcome.Results, result)
	}
	return outcome, nil
}
