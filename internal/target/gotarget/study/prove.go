package study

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
func (l *learner) proveTwice(ctx context.Context, v *View, saves []exampleSave) error {
	if l.skipsProof {
		return nil
	}
	if err := v.prove(ctx, saves, false); !errors.As(err, new(mismatch)) {
		return err
	}
	return v.prove(ctx, saves, true)
}

// prove checks that our encoding of a state serves as well as the game's own.
// What the game's own save loses too is a bug for the oracles, and no mismatch.
func (v *View) prove(ctx context.Context, saves []exampleSave, fresh bool) error {
	format, root := v.framed(), v.framedRoot()
	for _, example := range saves {
		ours, err := formats.EncodeSave(format, example.state, root)
		if err != nil {
			return mismatchf("an example cannot be encoded as %s (%v)", format.Name(), err)
		}
		own, err := v.run(ctx, target.Request{Save: example.saved, Fresh: fresh})
		switch {
		case err != nil:
			return err
		case own.State.Exists():
			err = v.loadsAsWell(ctx, example.state, own.State, target.Request{Save: ours, Fresh: fresh})
		case own.Status == target.Hung:
			return looksAlike(format, root, example)
		default:
			err = looksAlike(format, root, saves[0])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *View) loadsAsWell(ctx context.Context, state, ownLoad schema.Value, ours target.Request) error {
	outcome, err := v.run(ctx, ours)
	if err != nil {
		return err
	}
	if !outcome.State.Exists() {
		return mismatchf("Save writes more than the %s of the Go types, as Load does not take that (%s)", v.frame.format, outcome.Reason)
	}
	lostAnyway := gotypes.Mismatches(state, ownLoad, false)
	for _, path := range gotypes.Mismatches(state, outcome.State, false) {
		if !slices.Contains(lostAnyway, path) {
			return mismatchf("Save does not write %s as the %s of the Go types has it", path, v.frame.format)
		}
	}
	return nil
}

// looksAlike judges by the bytes alone, for a Load that does not take the game's
// own save: Save must have written at least half of the state where the types put it.
func looksAlike(format formats.Format, root *schema.Type, example exampleSave) error {
	written, err := formats.DecodeSave(format, example.saved, root)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return nil
	case err != nil:
		return mismatchf("what Save writes is not the %s of the Go types (%v)", format.Name(), err)
	}
	missing, all := gotypes.Mismatches(example.state, written, true), gotypes.Mismatches(example.state, schema.Value{}, false)
	if 2*len(missing) > len(all) {
		return mismatchf("Save does not write %s as the %s of the Go types has it", missing[0], format.Name())
	}
	return nil
}

// leaveJSON ends the part of the study that sees a game through its Decode and
// Encode, and proves that the two lose nothing of the game's own bytes.
func (l *learner) leaveJSON(ctx context.Context, v *View) error {
	v.InJSON = false
	if v.frame.format == opaqueName {
		return nil
	}
	v.frame.converted = "true"
	for _, file := range v.usualFiles {
		file.Wire += " " + (&frame{converted: v.frame.converted}).wire()
	}
	v.layouts.Clear()
	saves, err := v.saveExamples(ctx)
	if err == nil {
		err = l.proveTwice(ctx, v, saves)
	}
	if why := mismatch(""); errors.As(err, &why) {
		l.withoutFormat(v, "through Game.Encode, "+why)
		return nil
	}
	return err
}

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
