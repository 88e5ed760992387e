package gotarget

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A trial is a state with what Save wrote for it.
type trial struct {
	state schema.Value
	saved formats.Save
}

// trials saves two examples and the zero value. It is a misfit if Save takes none.
// A save that is broken where others are whole is a bug for the oracles, so another example stands in for it.
func (t *Target) trials(ctx context.Context, v *view) ([]trial, error) {
	var whole, broken []trial
	var reason string
	for variant, examples := 0, 2; variant <= examples; variant++ {
		state := v.schema.Root.Zero()
		if variant < examples {
			state = v.example(variant)
		}
		outcome, err := t.run(ctx, v, target.Request{State: state})
		if err != nil {
			return nil, err
		}
		reason = outcome.Reason
		switch {
		case outcome.Status == target.Hung:
			examples = 0
		case outcome.Status != target.Loaded:
		case v.frame.isBroken(outcome.Saved):
			broken, examples = append(broken, trial{state, outcome.Saved}), min(examples+1, mostExamples)
		default:
			whole = append(whole, trial{state, outcome.Saved})
		}
	}
	switch {
	case len(whole) > 0:
		return whole, nil
	case len(broken) > 0:
		return broken, nil
	}
	return nil, misfitf("Save failed on every example (%s)", reason)
}

const mostExamples = 8

// isBroken reports whether a save starts as the frame does, and yet is not the JSON or gob that it should be.
func (f *frame) isBroken(saved formats.Save) bool {
	name := innermostName(f.format)
	if (name != jsonName && name != gobName) || f.converted != "" || saved.IsFolder() || !bytes.HasPrefix(saved.Data(), []byte(f.prefix)) {
		return false
	}
	plain, err := f.peel(saved.Data())
	if err != nil {
		return f.innerPrefix == ""
	}
	_, err = f.decodeAs(name, plain, nil)
	return err != nil
}

// telling returns the save if its format shows, or else that of another example whose format does, if there is one.
func (t *Target) telling(ctx context.Context, v *view, saved formats.Save) (formats.Save, error) {
	candidate := saved
	for variant := 1; variant <= mostExamples; variant++ {
		if _, written := locate(candidate.Data()); written.Exists() {
			return candidate, nil
		}
		outcome, err := t.run(ctx, v, target.Request{State: v.example(variant)})
		if err != nil || outcome.Status == target.Hung {
			return saved, err
		}
		candidate = outcome.Saved
	}
	return saved, nil
}

// read decodes what Save wrote, by the format's own account of it.
func (f *frame) read(trials []trial) ([]schema.Value, error) {
	written := make([]schema.Value, len(trials))
	for i, trial := range trials {
		if trial.saved.IsFolder() {
			written[i] = readFolder(trial.saved)
			continue
		}
		plain, err := f.peel(trial.saved.Data())
		if err == nil {
			written[i], err = f.decodeAs(innermostName(f.format), plain, nil)
		}
		if err != nil {
			return nil, misfitf("what Save writes around the %s changes from save to save (%v)", f.format, err)
		}
	}
	return written, nil
}

// readFrame finds the envelope, the headers and the stamp, and returns trials of the schema that results.
func (t *Target) readFrame(ctx context.Context, v *view, trials []trial, keepAll bool) ([]trial, error) {
	written, err := v.frame.read(trials)
	if err != nil {
		return nil, err
	}
	plain, _ := v.frame.peel(trials[0].saved.Data())
	v.frame.findEnvelope(trials[0].state, written[0], plain)
	v.addHeaders(written, plain, keepAll)
	return t.settleStamp(ctx, v, trials[0].state)
}

// framedRoot returns a copy of the root that records the frame as it is so far.
func (v *view) framedRoot() *schema.Type {
	root := *v.schema.Root
	root.Wire += " " + v.frame.wire()
	return &root
}

// findPrefix takes what Save writes before our own encoding of the same state for a fixed prefix.
func (t *Target) findPrefix(v *view, trials []trial) {
	for _, trial := range trials {
		ours, errEncoding := t.framed(v).Encode(trial.state, v.framedRoot())
		ours, errOurs := v.frame.peel(ours)
		theirs, errTheirs := v.frame.peel(trial.saved.Data())
		if prefix, found := bytes.CutSuffix(theirs, ours); found && cmp.Or(errEncoding, errOurs, errTheirs) == nil {
			if strings.Contains(v.frame.format, "+") {
				v.frame.innerPrefix = string(prefix)
			} else {
				v.frame.prefix = string(prefix)
			}
			return
		}
	}
}

// findBase64Style saves states of several lengths, with text whose base64 has the characters in which the styles differ.
func (t *Target) findBase64Style(ctx context.Context, v *view) error {
	const tries = 16
	for variant := range tries {
		outcome, err := t.run(ctx, v, target.Request{State: v.exampleWith(variant*variant, strings.Repeat("?", variant))})
		if err != nil || outcome.Status == target.Hung {
			return err
		}
		text := bytes.Join(bytes.Fields(bytes.TrimPrefix(outcome.Saved.Data(), []byte(v.frame.prefix))), nil)
		if bytes.ContainsAny(text, "-_") {
			v.frame.alphabet = "url"
		}
		if len(text)%4 != 0 {
			v.frame.padding = "none"
		}
	}
	return nil
}
