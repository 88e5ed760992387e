// Package study works out a Go game's schema and format from its types and from what it saves.
package study

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// Workers run the game that is studied.
type Workers interface {
	// Query makes a request that calls neither Save nor Load, so any failure is an error.
	Query(ctx context.Context, request *protocol.Message) (*protocol.Message, error)
	// Exchange saves or loads, with the game seen through a view.
	// It also reports whether a state that was saved has fields that the schema does not.
	Exchange(ctx context.Context, v *View, request target.Request) (outcome target.Outcome, hides bool, err error)
}

// Given is what is known of a game from outside it.
type Given struct {
	// Stored holds a few real saves.
	Stored []formats.Save
	// IsLent means that the test is a later commit's, whose Version may not be this one's. Version is that, if it is known.
	IsLent  bool
	Version string
}

// A learner is one study in progress.
type learner struct {
	workers Workers
	Given
	// setup holds what the game's own states have shown, and ownSaves what it wrote for each that is usable.
	setup      protocol.Setup
	ownSaves   []formats.Save
	intro      protocol.Introduction
	skipsProof bool
}

// Learn studies a game. Every call of Save and Load is an ordinary request, so a game that crashes here is still run, and reported.
func Learn(ctx context.Context, workers Workers, given Given) (*View, error) {
	return (&learner{workers: workers, Given: given}).learn(ctx)
}

// Guess is [Learn] without the proof that the game loads what the format writes.
func Guess(ctx context.Context, workers Workers, given Given) (*View, error) {
	return (&learner{workers: workers, Given: given, skipsProof: true}).learn(ctx)
}

func (l *learner) learn(ctx context.Context) (*View, error) {
	reply, err := l.workers.Query(ctx, &protocol.Message{Kind: protocol.AskIntroduction})
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(reply.Data, &l.intro); err != nil {
		return nil, err
	}
	l.intro.Version = cmp.Or(l.Version, l.intro.Version)
	l.setup.Private = l.intro.IsPrivate
	if err := l.learnOwnStates(ctx); err != nil {
		return nil, err
	}
	frames, err := l.likelyFrames(ctx)
	if err != nil {
		return nil, err
	}
	v, err := l.firstThatFits(ctx, frames)
	if err == nil && v.InJSON {
		err = l.leaveJSON(ctx, v)
	}
	if err != nil {
		return nil, err
	}
	if err := v.finish(); err != nil {
		return nil, err
	}
	if l.IsLent && l.Version == "" && v.stampField != nil {
		v.Version = v.stampField.Type.Const.Key() // what Save writes, if it writes any
	}
	v, err = l.settleOwnStates(ctx, v)
	if err != nil || v.SavesOnly {
		return v, err
	}
	return v, v.findMirrors(ctx)
}

// A mismatch is the reason why a format cannot stand in for the game's Save.
type mismatch string

func (m mismatch) Error() string { return string(m) }

func mismatchf(format string, args ...any) error { return mismatch(fmt.Sprintf(format, args...)) }

func (v *View) finish() error {
	gotypes.AddWord(v.Schema.Root, v.frame.wire())
	v.layouts.Clear()
	if v.stampField != nil && !v.stampField.Type.Const.Exists() {
		v.Note("%s cannot hold the version %q, so it is tested as an ordinary field: give it a const tag if it is the stamp", v.Stamp, v.Version)
		v.Stamp, v.stampField, v.stampedOnSave = "", nil, false
	}
	for _, s := range v.further {
		if !s.field.Type.Const.Exists() {
			v.Note("%s cannot hold the version %q, so it is tested as an ordinary field: give it a const tag", s.pattern, v.Version)
		}
	}
	if v.Version == "" && v.stampField != nil {
		v.Version = v.stampField.Type.Const.Key()
	}
	if v.Version == "" {
		return errors.New("the Game has no Version")
	}
	return nil
}

// likelyFrames saves something and looks at it.
func (l *learner) likelyFrames(ctx context.Context) ([]frame, error) {
	if l.setup.Private && l.intro.Format != binaryName {
		return []frame{{format: opaqueName}}, nil // no encoder sees its fields
	}
	if l.intro.Format != "" {
		format, err := formats.Parse(l.intro.Format)
		if err != nil {
			return nil, fmt.Errorf("the Game's Format: %w", err)
		}
		l.intro.Format = format.Name()
		isPositional := !formats.SelfDescribing(format) && !formats.IsOpaque(format)
		if isPositional && l.intro.Marshal == nil && !l.intro.Folder {
			return []frame{{format: format.Name()}}, nil
		}
	}
	v, saved, err := l.anySave(ctx)
	switch {
	case err != nil:
		return nil, err
	case l.intro.Folder:
		return []frame{l.folderFrame(v.Schema.Root, saved)}, nil
	case formats.IsFolder(v.Schema.Root):
		return nil, errors.New("the saved type has file tags, so the Game needs SaveFiles and LoadFiles in place of Save and Load")
	case saved == nil:
		return []frame{{format: cmp.Or(l.intro.Format, opaqueName)}}, nil
	}
	if saved, err = v.recognizableSave(ctx, saved); err != nil {
		return nil, err
	}
	return l.framesFor(saved.Data())
}

func (l *learner) likelyRules() []gotypes.Rules {
	own := cmp.Or(l.intro.Marshal, &gotypes.Rules{Encoder: gotypes.Unknown})
	return []gotypes.Rules{*own, {Encoder: gotypes.JSON}, {Encoder: gotypes.Gob}}
}

// anySave tries the rules of each encoder in turn, and at last Go's zero value. The save is nil if Save takes nothing.
func (l *learner) anySave(ctx context.Context) (*View, formats.Save, error) {
	var described *View
	var firstErr error
	for _, rules := range l.likelyRules() {
		v, err := l.describeUnder(ctx, rules)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		described = v
		outcome, err := v.run(ctx, target.Request{State: v.example(0)})
		if err != nil || outcome.Status == target.Loaded {
			return v, outcome.Saved, err
		}
	}
	if described == nil {
		return nil, nil, firstErr
	}
	if l.ownSaves != nil && !l.intro.Converts {
		return described, l.ownSaves[0], nil
	}
	outcome, err := described.run(ctx, target.Request{State: schema.Null()})
	return described, outcome.Saved, err
}

func (l *learner) framesFor(saved []byte) ([]frame, error) {
	frames := framesOf(saved)
	for i, f := range frames {
		if encoders[innermostName(cmp.Or(f.payload, f.format))] == "" {
			frames[i] = frame{format: opaqueName} // an engine's format, which no Go encoder writes from the types
		}
	}
	found, stated := frames[0].format, l.intro.Format
	if l.intro.Marshal != nil {
		custom := frame{format: customName}
		if strings.Contains(found, "+") {
			custom = frame{prefix: frames[0].prefix, format: rewrapped(found, customName)}
		}
		return append([]frame{custom}, frames...), nil
	}
	if stated != "" && innermostName(stated) != opaqueName && stated != found {
		return nil, fmt.Errorf("the Game's Format is %q, and what Save writes looks like %s", stated, found)
	}
	return frames, nil
}

// firstThatFits falls back on an opaque format, which needs the game's own Save for every save.
func (l *learner) firstThatFits(ctx context.Context, frames []frame) (*View, error) {
	var fallback *View
	var reason mismatch
	for _, f := range frames {
		for _, keepAll := range []bool{false, true} {
			v, err := l.fit(ctx, f, keepAll)
			var why mismatch
			if !errors.As(err, &why) {
				return v, err
			}
			if fallback == nil {
				fallback, reason = v, why
			}
			if !f.isJSONOrGob() {
				break
			}
		}
	}
	return l.withoutFormat(fallback, reason), nil
}

func (l *learner) withoutFormat(v *View, reason mismatch) *View {
	if innermostName(v.frame.format) == binaryName {
		v.Note("the binary layout of the Go types may not be the game's: %s. Correct it with compat:\"wire=...\" tags, or leave Game.Format empty", reason)
		return v
	}
	if innermostName(l.intro.Format) != opaqueName {
		v.Note("old versions are tested with their frozen saves only, and none are generated: %s", reason)
	}
	root := v.Schema.Root
	root.Fields, v.headers = root.Fields[len(v.headers):], nil
	if v.fieldAt(v.Stamp) == nil {
		v.Stamp, v.stampField = "", nil
	}
	v.frame, v.stampedOnSave = frame{format: opaqueName}, v.stampField != nil
	for _, s := range v.further {
		s.onSave = s.field.Type.Const.Exists()
	}
	return v
}

var encoders = map[string]gotypes.Encoder{jsonName: gotypes.JSON, gobName: gotypes.Gob, binaryName: gotypes.Binary, opaqueName: gotypes.Unknown}

// fit describes the game inside a frame. With a mismatch it still returns the view.
func (l *learner) fit(ctx context.Context, f frame, keepAll bool) (*View, error) {
	v, err := l.describeIn(ctx, f)
	if err != nil {
		return nil, err
	}
	saves, err := v.saveExamples(ctx)
	if err == nil && l.intro.Folder {
		return v, l.fitFolder(ctx, v, saves)
	}
	if err == nil && strings.HasPrefix(f.format, "base64+") {
		err = v.findBase64Style(ctx)
	}
	if err != nil {
		return v, err
	}
	switch innermostName(f.format) {
	case opaqueName:
		if l.setup.Private {
			return v, mismatch("the saved type has only unexported fields")
		}
		if v.InJSON {
			return v, mismatch("Game.Decode does not return a JSON object")
		}
		return v, mismatch("Save does not write the fields as JSON or gob. Set Game.Marshal to its generic encoder, Game.Format to \"binary\", or Game.Decode and Game.Encode")
	case jsonName, gobName:
		if innermostName(l.intro.Format) == opaqueName {
			return v, mismatch("Game.Format says so")
		}
		if saves, err = v.readFrame(ctx, saves, keepAll); err != nil {
			return v, err
		}
	default:
		if saves, err = v.settleStamp(ctx, saves[0].state); err != nil {
			return v, err
		}
		v.findPrefix(saves)
	}
	return v, l.proveTwice(ctx, v, saves)
}

// describeIn describes the game by the rules of the frame's encoder, with what its output shows of unions.
func (l *learner) describeIn(ctx context.Context, f frame) (*View, error) {
	rules := gotypes.Rules{Encoder: encoders[innermostName(cmp.Or(f.payload, f.format))]}
	if rules.Encoder == "" {
		rules = *l.intro.Marshal
	}
	v, err := l.describeUnder(ctx, rules)
	if err != nil {
		return nil, err
	}
	v.frame = f
	switch {
	case len(findLayouts(v.Schema, nil)) == 0 && len(v.gobNames) == 0:
	case rules.Encoder == gotypes.Gob:
		rules.GobNames = v.gobNames
		v, err = l.describeUnder(ctx, rules)
	case rules.Encoder == gotypes.JSON:
		saves, _ := v.saveExamples(ctx) // fit meets the same error
		written, _ := f.read(saves)
		for i := 0; i < len(written) && f.payload != ""; i++ {
			written[i], _ = f.decodeAs(f.payload, bytesIn(written[i].Get(f.envelope)), nil)
		}
		rules.Layouts = findLayouts(v.Schema, written)
		v, err = l.describeUnder(ctx, rules)
	}
	if err == nil {
		v.frame = f
	}
	return v, err
}
