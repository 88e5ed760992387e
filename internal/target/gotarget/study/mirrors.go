package study

import (
	"context"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
)

// findMirrors sees whether Save takes saved fields from hidden ones, which only Load can set from a value of the schema.
func (v *View) findMirrors(ctx context.Context) error {
	request := target.Request{State: v.example(0)}
	direct, hides, err := v.workers.Exchange(ctx, v, request)
	if err != nil || !hides || v.frame.format == opaqueName {
		return err
	}
	indirect, err := v.SaveThroughLoad(ctx, request)
	if err != nil || indirect == nil {
		return err
	}
	var lost [2]int
	for i, save := range []formats.Save{direct.Saved, indirect} {
		outcome, err := v.run(ctx, target.Request{Save: save})
		if err != nil {
			return err
		}
		lost[i] = len(gotypes.Mismatches(request.State, outcome.State, false))
	}
	v.Mirrors = lost[1] < lost[0]
	return nil
}

// SaveThroughLoad returns what Save writes for a state that Load has built, or nil.
func (v *View) SaveThroughLoad(ctx context.Context, request target.Request) (formats.Save, error) {
	ours, err := formats.EncodeSave(v.framed(), request.State, v.Schema.Root)
	if err != nil {
		return nil, nil //nolint:nilerr // the state is then given to Save as it is
	}
	outcome, err := v.run(ctx, target.Request{Save: ours, Fresh: request.Fresh})
	return outcome.Saved, err
}
