package study

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// An exampleSave is a state with what Save wrote for it.
type exampleSave struct {
	state schema.Value
	saved formats.Save
}

// saveExamples saves two examples and the zero value. It is a mismatch if Save takes none.
// A save that is broken where others are whole is a bug for the oracles, so another example stands in for it.
func (v *View) saveExamples(ctx context.Context) ([]exampleSave, error) {
	var whole, broken []exampleSave
	var reason string
	for variant, examples := 0, 2; variant <= examples; variant++ {
		state := v.Schema.Root.Zero()
		if variant < examples {
			state = v.example(variant)
		}
		outcome, err := v.run(ctx, target.Request{State: state})
		if err != nil {
			return nil, err
		}
		reason = outcome.Reason
		switch {
		case outcome.Status == target.Hung:
			examples = 0
		case outcome.Status != target.Loaded:
		case v.frame.isBroken(outcome.Saved):
			broken = append(broken, exampleSave{state, outcome.Saved})
			examples = min(examples+1, mostExamples)
		default:
			whole = append(whole, exampleSave{state, outcome.Saved})
		}
	}
	switch {
	case len(whole) > 0:
		return whole, nil
	case len(broken) > 0:
		return broken, nil
	}
	return nil, mismatchf("Save failed on every example (%s)", reason)
}

const mostExamples = 8

// isBroken reports whether a save starts as the frame does, and yet is not the JSON or gob that it should be.
func (f *frame) isBroken(saved formats.Save) bool {
	isReadable := f.isJSONOrGob() && f.converted == "" && !saved.IsFolder()
	if !isReadable || !bytes.HasPrefix(saved.Data(), []byte(f.prefix)) {
		return false
	}
	plain, err := f.peel(saved.Data())
	if err != nil {
		return f.innerPrefix == ""
	}
	_, err = f.decodeAs(innermostName(f.format), plain, nil)
	return err != nil
}

// recognizableSave returns the save if its format shows, or else that of another example whose format does, if there is one.
func (v *View) recognizableSave(ctx context.Context, saved formats.Save) (formats.Save, error) {
	candidate := saved
	for variant := 1; variant <= mostExamples; variant++ {
		if _, written := locate(candidate.Data()); written.Exists() {
			return candidate, nil
		}
		outcome, err := v.run(ctx, target.Request{State: v.example(variant)})
		if err != nil || outcome.Status == target.Hung {
			return saved, err
		}
		candidate = outcome.Saved
	}
	return saved, nil
}

// read decodes what Save wrote, by the format's own account of it.
func (f *frame) read(saves []exampleSave) ([]schema.Value, error) {
	written := make([]schema.Value, len(saves))
	for i, example := range saves {
		if example.saved.IsFolder() {
			written[i] = readFolder(example.saved)
			continue
		}
		plain, err := f.peel(example.saved.Data())
		if err == nil {
			written[i], err = f.decodeAs(innermostName(f.format), plain, nil)
		}
		if err != nil {
			return nil, mismatchf("what Save writes around the %s changes from save to save (%v)", f.format, err)
		}
	}
	return written, nil
}

// readFrame finds the envelope, the headers and the stamp, and returns example saves of the schema that results.
func (v *View) readFrame(ctx context.Context, saves []exampleSave, keepAll bool) ([]exampleSave, error) {
	written, err := v.frame.read(saves)
	if err != nil {
		return nil, err
	}
	plain, _ := v.frame.peel(saves[0].saved.Data())
	v.frame.findEnvelope(saves[0].state, written[0], plain)
	v.addHeaders(written, plain, keepAll)
	return v.settleStamp(ctx, saves[0].state)
}

// framedRoot returns a copy of the root that records the frame as it is so far.
func (v *View) framedRoot() *schema.Type {
	root := *v.Schema.Root
	root.Wire += " " + v.frame.wire()
	return &root
}

// findPrefix takes what Save writes before our own encoding of the same state for a fixed prefix.
func (v *View) findPrefix(saves []exampleSave) {
	for _, example := range saves {
		ours, errEncoding := v.framed().Encode(example.state, v.framedRoot())
		ours, errOurs := v.frame.peel(ours)
		theirs, errTheirs := v.frame.peel(example.saved.Data())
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
func (v *View) findBase64Style(ctx context.Context) error {
	const tries = 16
	for variant := range tries {
		outcome, err := v.run(ctx, target.Request{State: v.exampleWith(variant*variant, strings.Repeat("?", variant))})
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
