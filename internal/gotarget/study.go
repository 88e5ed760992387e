package gotarget

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/gotypes"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A misfit is the reason why a format cannot stand in for the game's Save.
type misfit string

func (m misfit) Error() string { return string(m) }

func misfitf(format string, args ...any) error { return misfit(fmt.Sprintf(format, args...)) }

// A trial is a state with what Save wrote for it.
type trial struct {
	state schema.Value
	saved []byte
}

// study learns the game's schema and format. Every call of Save and Load is an
// ordinary request, so a game that crashes here is still run, and reported.
func (t *Target) study(ctx context.Context) error {
	reply, err := t.query(ctx, &message{kind: askIntroduction})
	if err != nil {
		return err
	}
	if err := json.Unmarshal(reply.data, &t.intro); err != nil {
		return err
	}
	frames, err := t.likelyFrames(ctx)
	if err != nil {
		return err
	}
	if t.view, err = t.firstThatFits(ctx, frames); err != nil {
		return err
	}
	return t.finish(t.view)
}

func (t *Target) finish(v *view) error {
	v.schema.Root.Wire = strings.TrimSpace(v.schema.Root.Wire + " " + v.frame.wire())
	v.layouts.Clear()
	if v.stampField != nil && !v.stampField.Type.Const.Exists() {
		v.note("%s cannot hold the version %q, so it is tested as an ordinary field: give it a const tag if it is the stamp", v.stamp, t.intro.Version)
		v.stamp, v.stampField, v.stampedOnSave = "", nil, false
	}
	if t.intro.Version == "" && v.stampField != nil {
		t.intro.Version = v.stampField.Type.Const.Key()
	}
	if t.intro.Version == "" {
		return errors.New("the Game has no Version")
	}
	return nil
}

// likelyFrames saves something, under the first rules that can describe the game, and looks at it.
func (t *Target) likelyFrames(ctx context.Context) ([]frame, error) {
	if t.intro.Format != "" {
		format, err := formats.Parse(t.intro.Format)
		if err != nil {
			return nil, fmt.Errorf("the Game's Format: %w", err)
		}
		if t.intro.Format = format.Name(); !formats.SelfDescribing(format) && t.intro.Marshal == nil && !formats.IsOpaque(format) {
			return []frame{{format: format.Name()}}, nil
		}
	}
	var firstErr error
	for _, rules := range []gotypes.Rules{*cmp.Or(t.intro.Marshal, &gotypes.Rules{Encoder: gotypes.Unknown}), {Encoder: gotypes.JSON}, {Encoder: gotypes.Gob}} {
		v, err := t.look(ctx, rules)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		trials, err := t.trials(ctx, v)
		if errors.As(err, new(misfit)) {
			return []frame{{format: cmp.Or(t.intro.Format, opaqueName)}}, nil
		} else if err != nil {
			return nil, err
		}
		return t.framesFor(trials[0].saved)
	}
	return nil, firstErr
}

func (t *Target) framesFor(saved []byte) ([]frame, error) {
	frames := framesOf(saved)
	found, stated := frames[0].format, t.intro.Format
	if t.intro.Marshal != nil {
		custom := frame{format: customName}
		if strings.Contains(found, "+") {
			custom = frame{prefix: frames[0].prefix, format: strings.TrimSuffix(found, innermostName(found)) + customName}
		}
		return append([]frame{custom}, frames...), nil
	}
	if stated != "" && innermostName(stated) != opaqueName && stated != found {
		return nil, fmt.Errorf("the Game's Format is %q, and what Save writes looks like %s", stated, found)
	}
	return frames, nil
}

// firstThatFits falls back on an opaque format, which needs the game's own Save for every save.
func (t *Target) firstThatFits(ctx context.Context, frames []frame) (*view, error) {
	var fallback *view
	var reason misfit
	for _, f := range frames {
		for _, keepAll := range []bool{false, true} {
			v, err := t.fit(ctx, f, keepAll)
			var why misfit
			if !errors.As(err, &why) {
				return v, err
			}
			if fallback == nil {
				fallback, reason = v, why
			}
			if innermostName(f.format) != jsonName && innermostName(f.format) != gobName {
				break
			}
		}
	}
	return t.withoutFormat(fallback, reason), nil
}

func (t *Target) withoutFormat(v *view, reason misfit) *view {
	if innermostName(v.frame.format) == binaryName {
		v.note("the binary layout of the Go types may not be the game's: %s. Correct it with compat:\"wire=...\" tags, or leave Game.Format empty", reason)
		return v
	}
	if innermostName(t.intro.Format) != opaqueName {
		v.note("old versions are tested with their frozen saves only, and none are generated: %s", reason)
	}
	root := v.schema.Root
	if root.Fields, v.headers = root.Fields[len(v.headers):], nil; v.fieldAt(v.stamp) == nil {
		v.stamp, v.stampField = "", nil
	}
	v.frame, v.stampedOnSave = frame{format: opaqueName}, v.stampField != nil
	return v
}

var encoders = map[string]gotypes.Encoder{jsonName: gotypes.JSON, gobName: gotypes.Gob, binaryName: gotypes.Binary, opaqueName: gotypes.Unknown}

// fit describes the game inside a frame. With a misfit it still returns the view.
func (t *Target) fit(ctx context.Context, f frame, keepAll bool) (*view, error) {
	v, err := t.lookAs(ctx, f)
	if err != nil {
		return nil, err
	}
	trials, err := t.trials(ctx, v)
	if err != nil {
		return v, err
	}
	switch innermostName(f.format) {
	case opaqueName:
		return v, misfit("Save writes neither JSON nor gob. Set Game.Marshal to its generic encoder, or Game.Format to \"binary\"")
	case jsonName, gobName:
		if innermostName(t.intro.Format) == opaqueName {
			return v, misfit("Game.Format says so")
		}
		if trials, err = t.readFrame(ctx, v, trials, keepAll); err != nil {
			return v, err
		}
	default:
		t.findPrefix(v, trials)
	}
	return v, t.prove(ctx, v, trials)
}

// lookAs describes the game by the rules of the frame's encoder, with what its output shows of unions.
func (t *Target) lookAs(ctx context.Context, f frame) (*view, error) {
	rules := gotypes.Rules{Encoder: encoders[innermostName(cmp.Or(f.payload, f.format))]}
	if rules.Encoder == "" {
		rules = *t.intro.Marshal
	}
	v, err := t.look(ctx, rules)
	if err != nil {
		return nil, err
	}
	switch {
	case len(findLayouts(v.schema, nil)) == 0 && len(v.gobNames) == 0:
	case rules.Encoder == gotypes.Gob:
		rules.GobNames = v.gobNames
		v, err = t.look(ctx, rules)
	case rules.Encoder == gotypes.JSON:
		trials, _ := t.trials(ctx, v) // fit meets the same error
		written, _ := f.read(trials)
		for i := 0; i < len(written) && f.payload != ""; i++ {
			written[i], _ = decodeAs(f.payload, bytesIn(written[i].Get(f.envelope)), nil)
		}
		rules.Layouts = findLayouts(v.schema, written)
		v, err = t.look(ctx, rules)
	}
	if err == nil {
		v.frame = f
	}
	return v, err
}

// trials saves a few examples, or else the zero value. It is a misfit if Save takes none.
func (t *Target) trials(ctx context.Context, v *view) ([]trial, error) {
	var trials []trial
	var reason string
	for _, state := range []schema.Value{v.example(0), v.example(1), v.schema.Root.Zero()} {
		outcome, err := t.run(ctx, v, oracles.Request{State: state})
		if err != nil {
			return nil, err
		}
		if reason = outcome.Reason; outcome.Status == oracles.Hung {
			break
		}
		if outcome.Status == oracles.Loaded {
			trials = append(trials, trial{state, outcome.Saved.Data()})
		}
	}
	if len(trials) == 0 {
		return nil, misfitf("Save failed on every example (%s)", reason)
	}
	return trials, nil
}

// read decodes what Save wrote, by the format's own account of it.
func (f *frame) read(trials []trial) ([]schema.Value, error) {
	written := make([]schema.Value, len(trials))
	for i, trial := range trials {
		plain, err := f.peel(trial.saved)
		if err == nil {
			written[i], err = decodeAs(innermostName(f.format), plain, nil)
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
	plain, _ := v.frame.peel(trials[0].saved)
	v.frame.findEnvelope(trials[0].state, written[0], plain)
	v.addHeaders(written, plain, keepAll)
	if err := t.settleStamp(ctx, v, trials[0].state); err != nil {
		return nil, err
	}
	return t.trials(ctx, v)
}

// settleStamp saves a state whose stamp is zero, to see whether Save writes its own.
func (t *Target) settleStamp(ctx context.Context, v *view, state schema.Value) error {
	header := v.headerStamp(t.intro.Version)
	ownStamp := v.stampField != nil
	if ownStamp {
		outcome, err := t.run(ctx, v, oracles.Request{State: state.WithAt(v.stamp, schema.Value{})})
		if err != nil {
			return err
		}
		written, _ := t.framed(v).Decode(outcome.Saved.Data(), v.framedRoot())
		stamp := written.At(v.stamp)
		isZero := stamp.Equal(schema.Int(0)) || stamp.Equal(schema.String(""))
		v.stampedOnSave = !isZero && v.setStamp(stamp)
		ownStamp = header == "" || v.stampTagged || v.stampedOnSave || !written.At(header).Equal(v.fieldAt(header).Type.Const)
		if !ownStamp {
			v.stampField.Type = v.unstamped // it only has the name of one
		}
	}
	if !ownStamp {
		v.stamp, v.stampField = header, v.fieldAt(header)
	}
	return nil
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
		theirs, errTheirs := v.frame.peel(trial.saved)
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
