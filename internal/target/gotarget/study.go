package gotarget

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// A misfit is the reason why a format cannot stand in for the game's Save.
type misfit string

func (m misfit) Error() string { return string(m) }

func misfitf(format string, args ...any) error { return misfit(fmt.Sprintf(format, args...)) }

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
	t.inJSON = t.intro.Converts
	frames, err := t.likelyFrames(ctx)
	if err != nil {
		return err
	}
	if t.view, err = t.firstThatFits(ctx, frames); err != nil {
		return err
	}
	if t.inJSON {
		if err := t.leaveJSON(ctx, t.view); err != nil {
			return err
		}
	}
	if err := t.finish(t.view); err != nil {
		return err
	}
	return t.findMirrors(ctx, t.view)
}

// Expect tells the target the format in which the current version is frozen. If today's saves still look like
// that format but fail its proof, the game has changed with no new version, which is for the checks to report.
// It must be called before the target is put to any other use.
func (t *Target) Expect(ctx context.Context, format string) error {
	if t.view.frame.format != opaqueName || innermostName(format) == opaqueName || format == "" {
		return nil
	}
	opaque := t.view
	t.trusting = true
	err := t.study(ctx)
	if err != nil || t.Format().Name() != format {
		t.view = opaque
	}
	return err
}

func (t *Target) finish(v *view) error {
	v.schema.Root.Wire = strings.TrimSpace(v.schema.Root.Wire + " " + v.frame.wire())
	v.layouts.Clear()
	if v.stampField != nil && !v.stampField.Type.Const.Exists() {
		v.note("%s cannot hold the version %q, so it is tested as an ordinary field: give it a const tag if it is the stamp", v.stamp, t.intro.Version)
		v.stamp, v.stampField, v.stampedOnSave = "", nil, false
	}
	for _, s := range v.further {
		if !s.field.Type.Const.Exists() {
			v.note("%s cannot hold the version %q, so it is tested as an ordinary field: give it a const tag", s.pattern, t.intro.Version)
		}
	}
	if t.intro.Version == "" && v.stampField != nil {
		t.intro.Version = v.stampField.Type.Const.Key()
	}
	if t.intro.Version == "" {
		return errors.New("the Game has no Version")
	}
	return nil
}

// likelyFrames saves something and looks at it.
func (t *Target) likelyFrames(ctx context.Context) ([]frame, error) {
	if t.intro.Format != "" {
		format, err := formats.Parse(t.intro.Format)
		if err != nil {
			return nil, fmt.Errorf("the Game's Format: %w", err)
		}
		t.intro.Format = format.Name()
		if !formats.SelfDescribing(format) && t.intro.Marshal == nil && !formats.IsOpaque(format) && !t.intro.Folder {
			return []frame{{format: format.Name()}}, nil
		}
	}
	v, saved, err := t.anySave(ctx)
	switch {
	case err != nil:
		return nil, err
	case t.intro.Folder:
		return []frame{t.folderFrame(v.schema.Root, saved)}, nil
	case formats.IsFolder(v.schema.Root):
		return nil, errors.New("the saved type has file tags, so the Game needs SaveFiles and LoadFiles in place of Save and Load")
	case saved == nil:
		return []frame{{format: cmp.Or(t.intro.Format, opaqueName)}}, nil
	}
	if saved, err = t.telling(ctx, v, saved); err != nil {
		return nil, err
	}
	return t.framesFor(saved.Data())
}

// anySave tries the rules of each encoder in turn, and at last Go's zero value. The save is nil if Save takes nothing.
func (t *Target) anySave(ctx context.Context) (*view, formats.Save, error) {
	var described *view
	var firstErr error
	for _, rules := range []gotypes.Rules{*cmp.Or(t.intro.Marshal, &gotypes.Rules{Encoder: gotypes.Unknown}), {Encoder: gotypes.JSON}, {Encoder: gotypes.Gob}} {
		v, err := t.look(ctx, rules)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		described = v
		outcome, err := t.run(ctx, v, target.Request{State: v.example(0)})
		if err != nil || outcome.Status == target.Loaded {
			return v, outcome.Saved, err
		}
	}
	if described == nil {
		return nil, nil, firstErr
	}
	outcome, err := t.run(ctx, described, target.Request{State: schema.Null()})
	return described, outcome.Saved, err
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
	root.Fields, v.headers = root.Fields[len(v.headers):], nil
	if v.fieldAt(v.stamp) == nil {
		v.stamp, v.stampField = "", nil
	}
	v.frame, v.stampedOnSave = frame{format: opaqueName}, v.stampField != nil
	for _, s := range v.further {
		s.onSave = s.field.Type.Const.Exists()
	}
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
	if err == nil && t.intro.Folder {
		return v, t.fitFolder(ctx, v, trials)
	}
	if err == nil && strings.HasPrefix(f.format, "base64+") {
		err = t.findBase64Style(ctx, v)
	}
	if err != nil {
		return v, err
	}
	switch innermostName(f.format) {
	case opaqueName:
		if t.inJSON {
			return v, misfit("Game.Decode does not return a JSON object")
		}
		return v, misfit("Save does not write the fields as JSON or gob. Set Game.Marshal to its generic encoder, Game.Format to \"binary\", or Game.Decode and Game.Encode")
	case jsonName, gobName:
		if innermostName(t.intro.Format) == opaqueName {
			return v, misfit("Game.Format says so")
		}
		if trials, err = t.readFrame(ctx, v, trials, keepAll); err != nil {
			return v, err
		}
	default:
		if trials, err = t.settleStamp(ctx, v, trials[0].state); err != nil {
			return v, err
		}
		t.findPrefix(v, trials)
	}
	return v, t.proveTwice(ctx, v, trials)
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
	v.frame = f
	switch {
	case len(findLayouts(v.schema, nil)) == 0 && len(v.gobNames) == 0:
	case rules.Encoder == gotypes.Gob:
		rules.GobNames = v.gobNames
		v, err = t.look(ctx, rules)
	case rules.Encoder == gotypes.JSON:
		trials, _ := t.trials(ctx, v) // fit meets the same error
		written, _ := f.read(trials)
		for i := 0; i < len(written) && f.payload != ""; i++ {
			written[i], _ = f.decodeAs(f.payload, bytesIn(written[i].Get(f.envelope)), nil)
		}
		rules.Layouts = findLayouts(v.schema, written)
		v, err = t.look(ctx, rules)
	}
	if err == nil {
		v.frame = f
	}
	return v, err
}
