package gotarget

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

func (s *server) losses(state schema.Value) (*message, error) {
	cycle := gotypes.Cycle{Reload: func(live reflect.Value) (reflect.Value, error) {
		save, err := s.game.write(s.asGameType(live))
		if err != nil {
			return reflect.Value{}, err
		}
		loaded, err := s.game.read(save)
		return reflect.ValueOf(loaded), err
	}}
	if len(s.game.Options) > 0 {
		cycle.Same = s.same
	}
	data, err := json.Marshal(s.model.Losses(state, cycle))
	return &message{kind: done, data: data}, err
}

// unsaved is a request of its own, as the game is not to blame for what made-up values do to it.
func (t *Target) unsaved(ctx context.Context, request target.Request) (fields []target.Unsaved, err error) {
	if t.fillingHangs.Load() {
		return nil, nil
	}
	m := &message{kind: askLosses, rules: t.view.rules, value: request.State, allowance: process.Allowance(t.timeout, roughSize(request.State))}
	r, err := t.pool.ask(ctx, m, request.Fresh)
	switch {
	case err != nil:
	case r.kind == done:
		err = json.Unmarshal(r.data, &fields)
	case r.kind == hung:
		t.fillingHangs.Store(true)
	}
	return fields, err
}

// findMirrors sees whether Save takes saved fields from hidden ones, which only Load can set from a value of the schema.
func (t *Target) findMirrors(ctx context.Context, v *view) error {
	request := target.Request{State: v.example(0)}
	direct, hides, err := t.exchange(ctx, v, request)
	if err != nil || !hides || v.frame.format == opaqueName {
		return err
	}
	indirect, err := t.saveThroughLoad(ctx, v, request)
	if err != nil || indirect == nil {
		return err
	}
	var lost [2]int
	for i, save := range []formats.Save{direct.Saved, indirect} {
		outcome, err := t.run(ctx, v, target.Request{Save: save})
		if err != nil {
			return err
		}
		lost[i] = len(gotypes.Mismatches(request.State, outcome.State, false))
	}
	v.mirrors = lost[1] < lost[0]
	return nil
}

// saveThroughLoad returns what Save writes for a state that Load has built, or nil.
func (t *Target) saveThroughLoad(ctx context.Context, v *view, request target.Request) (formats.Save, error) {
	ours, err := formats.EncodeSave(t.framed(v), request.State, v.schema.Root)
	if err != nil {
		return nil, nil //nolint:nilerr // the state is then given to Save as it is
	}
	outcome, err := t.run(ctx, v, target.Request{Save: ours, Fresh: request.Fresh})
	return outcome.Saved, err
}
