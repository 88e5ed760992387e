package gotarget

import (
	"context"
	"errors"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// proveTwice gets a second opinion, as a game that keeps something of one load for the next fails the first.
func (t *Target) proveTwice(ctx context.Context, v *view, trials []trial) error {
	if t.trusting {
		return nil
	}
	if err := t.prove(ctx, v, trials, false); !errors.As(err, new(misfit)) {
		return err
	}
	return t.prove(ctx, v, trials, true)
}

// prove checks that our encoding of a state serves as well as the game's own.
// What the game's own save loses too is a bug for the oracles, and no misfit.
func (t *Target) prove(ctx context.Context, v *view, trials []trial, fresh bool) error {
	format, root := t.framed(v), v.framedRoot()
	for _, trial := range trials {
		ours, err := formats.EncodeSave(format, trial.state, root)
		if err != nil {
			return misfitf("an example cannot be encoded as %s (%v)", format.Name(), err)
		}
		own, err := t.run(ctx, v, target.Request{Save: trial.saved, Fresh: fresh})
		switch {
		case err != nil:
			return err
		case own.State.Exists():
			err = t.loadsAsWell(ctx, v, trial.state, own.State, target.Request{Save: ours, Fresh: fresh})
		case own.Status == target.Hung:
			return looksAlike(format, root, trial)
		default:
			err = looksAlike(format, root, trials[0])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Target) loadsAsWell(ctx context.Context, v *view, state, ownLoad schema.Value, ours target.Request) error {
	outcome, err := t.run(ctx, v, ours)
	if err != nil {
		return err
	}
	if !outcome.State.Exists() {
		return misfitf("Save writes more than the %s of the Go types, as Load does not take that (%s)", v.frame.format, outcome.Reason)
	}
	lostAnyway := gotypes.Mismatches(state, ownLoad, false)
	for _, path := range gotypes.Mismatches(state, outcome.State, false) {
		if !slices.Contains(lostAnyway, path) {
			return misfitf("Save does not write %s as the %s of the Go types has it", path, v.frame.format)
		}
	}
	return nil
}

// looksAlike judges by the bytes alone, for a Load that does not take the game's
// own save: Save must have written at least half of the state where the types put it.
func looksAlike(format formats.Format, root *schema.Type, trial trial) error {
	written, err := formats.DecodeSave(format, trial.saved, root)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return nil
	case err != nil:
		return misfitf("what Save writes is not the %s of the Go types (%v)", format.Name(), err)
	}
	missing, all := gotypes.Mismatches(trial.state, written, true), gotypes.Mismatches(trial.state, schema.Value{}, false)
	if 2*len(missing) > len(all) {
		return misfitf("Save does not write %s as the %s of the Go types has it", missing[0], format.Name())
	}
	return nil
}
