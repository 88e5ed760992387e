package serve

import (
	"cmp"
	"context"
	"errors"

	"github.com/compatcheck/compatcheck/internal/target"
)

const verbDecode, verbEncode = "decode", "encode"

// Converts reports whether the game offers [Target.ToJSON] and [Target.FromJSON].
func (t *Target) Converts() bool { return t.hello.can(verbDecode, verbEncode) }

// ToJSON has the game turn a save into JSON.
func (t *Target) ToJSON(ctx context.Context, save []byte) ([]byte, error) {
	return t.convert(ctx, (&message{verb: verbDecode}).add("save", save))
}

// FromJSON is the reverse.
func (t *Target) FromJSON(ctx context.Context, text []byte) ([]byte, error) {
	return t.convert(ctx, (&message{verb: verbEncode}).add("save", text))
}

func (t *Target) convert(ctx context.Context, request *message) ([]byte, error) {
	var outcome target.Outcome
	err := t.pool.With(ctx, false, func(w *worker) (err error) {
		outcome, err = (&conversation{Target: t, ctx: ctx, worker: w}).askForSave(request)
		return err
	})
	if err == nil && outcome.Status != target.Loaded {
		err = errors.New(cmp.Or(outcome.Reason, string(outcome.Status)))
	}
	return outcome.Saved.Data(), err
}
