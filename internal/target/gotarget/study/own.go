package study

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
)

// learnOwnStates finds the game's own states that it can save, and what made-up ones must take from them.
func (l *learner) learnOwnStates(ctx context.Context) error {
	var candidates []protocol.OwnState
	for own := range l.intro.OwnStates {
		candidates = append(candidates, protocol.OwnState{Own: own + 1})
	}
	for _, save := range l.Stored {
		candidates = append(candidates, protocol.OwnState{Own: target.OwnLoaded, Save: save})
	}
	if len(candidates) == 0 && !l.intro.DrawsStates {
		return nil
	}
	v, err := l.describeAnyhow(ctx)
	if err != nil {
		return err
	}
	v.InJSON = false
	for _, own := range candidates {
		outcome, err := v.run(ctx, target.Request{Own: own.Own, Save: own.Save})
		if err != nil {
			return err
		}
		if outcome.Status == target.Loaded {
			l.setup.Usable, l.ownSaves = append(l.setup.Usable, own), append(l.ownSaves, outcome.Saved)
		}
	}
	if err := l.learnLinks(ctx, v); err != nil || l.ownSaves == nil {
		return err
	}
	// A game that saves bare states well may keep what would go stale in its hidden fields.
	bare, err := v.run(ctx, target.Request{State: v.example(0)})
	l.setup.Own.Wired = l.intro.Examples > 0 || bare.Status != target.Loaded
	return err
}

// describeAnyhow describes the game by the first rules that suit its types.
func (l *learner) describeAnyhow(ctx context.Context) (v *View, firstErr error) {
	for _, rules := range l.likelyRules() {
		v, err := l.describeUnder(ctx, rules)
		if err == nil {
			return v, nil
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	return nil, firstErr
}

func (l *learner) learnLinks(ctx context.Context, v *View) error {
	v.setup.Usable = l.setup.Usable
	v.encodeSetup()
	reply, err := l.workers.Query(ctx, &protocol.Message{Kind: protocol.AskLinks, Rules: v.Rules})
	if err != nil {
		return err
	}
	err = json.Unmarshal(reply.Data, &l.setup.Own.Links)
	v.setup.Own.Links = l.setup.Own.Links
	v.encodeSetup()
	return err
}

func (v *View) encodeSetup() {
	encoded, _ := json.Marshal(v.setup) // it is plain data
	v.Rules = string(encoded)
}

// noteDraws lets a worker make again whichever value of a generator it is asked to save.
func (v *View) noteDraws() {
	v.setup.Own.Drawn = map[string]map[string]int{}
	for name, samples := range v.Samples {
		draws := map[string]int{}
		for i, sample := range samples {
			if _, isRepeat := draws[gotypes.Digest(sample)]; !isRepeat {
				draws[gotypes.Digest(sample)] = i
			}
		}
		v.setup.Own.Drawn[name] = draws
	}
	v.encodeSetup()
}

// sharedWord marks, in the root's Wire, a version whose saves repeat a shared struct. A generated save would not.
const sharedWord = "shared"

// settleOwnStates chooses how to test a game whose types are not what it writes.
func (l *learner) settleOwnStates(ctx context.Context, v *View) (*View, error) {
	v.OwnStates = l.intro.OwnStates
	if v.frame.format != opaqueName {
		if v.showsLinks {
			gotypes.AddWord(v.Schema.Root, sharedWord)
		}
		return v, nil
	}
	_, err := v.saveExamples(ctx)
	_, takesNoMadeUp := errors.AsType[mismatch](err)
	// What keeps all its fields private keeps them in relations that only its own code knows.
	wantsOwn := l.intro.Examples > 0 || (l.setup.Private && l.intro.OwnStates > 0)
	switch {
	case err != nil && !takesNoMadeUp:
		return nil, err
	case l.ownSaves == nil:
	case wantsOwn && l.readableFrame().format != opaqueName:
		return l.bySaves(ctx, v.Version)
	case takesNoMadeUp || (wantsOwn && l.setup.Private):
		v.OwnOnly = true
		v.Note("no state is made up, so only the game's own are tested: give Game.Examples that between them use every field")
	}
	return v, nil
}

// readableFrame returns the frame of the game's own saves, if they can be read and written with no schema.
func (l *learner) readableFrame() frame {
	save := l.ownSaves[0]
	if l.intro.Converts {
		return frame{format: jsonName, converted: "true"}
	}
	format := formats.Detect(save.Data())
	_, err := format.Decode(save.Data(), nil)
	if err != nil || save.IsFolder() || innermostName(l.intro.Format) == opaqueName || innermostName(format.Name()) == gobName {
		return frame{format: opaqueName}
	}
	return frame{format: format.Name()}
}

// bySaves returns the view of a game that is known by its saves, as a command is.
func (l *learner) bySaves(ctx context.Context, version string) (*View, error) {
	l.setup.SavesOnly = true
	v, err := l.describeUnder(ctx, gotypes.Rules{Encoder: gotypes.Unknown})
	if err != nil {
		return nil, err
	}
	v.Version, v.frame, v.InJSON, v.OwnStates = version, l.readableFrame(), false, l.intro.OwnStates
	v.SavesOnly, v.OwnSaves, v.Notes = true, l.ownSaves[:min(len(l.ownSaves), l.intro.OwnStates)], nil
	return v, nil
}
