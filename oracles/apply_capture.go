package oracles

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// Capture checks the entries that a game gives once it has played a case, and
// that applying them restores each object. Entries go both ways between
// that game and a new one, one that has played half as far, and one that has loaded Case.Before.
func Capture(ctx context.Context, g *Game, c Case) (v Verdict, err error) {
	late, err := g.snapshotOf(ctx, c)
	if err != nil {
		return v.endedBy(err)
	}
	v.Failures = late.wrongEntries()
	own := "after these steps"
	if len(c.Moves) == 0 {
		own = "after a load"
	}
	for _, other := range otherCases(c) {
		early, err := g.snapshotOf(ctx, other.Case)
		if err != nil {
			return v.endedBy(err)
		}
		for _, t := range []transfer{
			{source: early, receiver: late, when: "captured " + other.when + " and applied " + own},
			{source: late, receiver: early, when: "captured " + own + " and applied " + other.when},
		} {
			failures, err := checkTransfer(ctx, g, c, t)
			v = v.with(failures...)
			if err != nil {
				return v.endedBy(err)
			}
		}
	}
	return v, nil
}

type otherCase struct {
	Case
	when string
}

// otherCases returns the games that a case's own exchanges entries with.
func otherCases(c Case) []otherCase {
	others := []otherCase{{c.withSave(nil), "in a new game"}}
	if c.Before != nil {
		others = append(others, otherCase{c.withSave(c.Before), "after the load of another save"})
	}
	c.Moves = c.Moves[:len(c.Moves)/2]
	if len(c.Moves) > 0 {
		others = append(others, otherCase{c, fmt.Sprintf("after step %d", len(describeMoves(c.Moves)))})
	}
	return others
}

func (m snapshot) wrongEntries() (failures []Failure) {
	for _, o := range m.tried {
		entry, gave := m.entries[o.ID]
		fail := func(rule finding.Rule, path, message, fix string) {
			failures = append(failures, entryFailure(m.Case, rule, path, fmt.Sprintf(message, o.ID), fix, entry.Text))
		}
		switch {
		case !gave:
		case o.Unsaved:
			fail(finding.ApplyNotSavable, "/capture", "Capture gives an entry for %q, which says that it should not be saved.", "make Capture ask what a save asks")
		case o.GUID == "" && entry.HasEnvelope() && entry.GUID() == "":
			fail(finding.ApplyNotSavable, "/capture", "Capture gives an entry for %q, which has no GUID.", "give nothing for an object without a GUID")
		case entry.HasEnvelope() && o.GUID != "" && entry.GUID() != o.GUID:
			fail(finding.ApplyEntryForm, "/guid", "The entry of %q has a GUID that is not the object's.", "write the object's own GUID")
		case entry.HasEnvelope() && !entry.IsCompact():
			fail(finding.ApplyEntryForm, "/compact", "The entry of %q is not compact, so it takes more of Apply's limit than it need.", "write it without indentation")
		}
	}
	return failures
}

func entryFailure(c Case, rule finding.Rule, path, message, fix, entry string) Failure {
	f := ruleFailure(c, rule, path, message, fix)
	f.Shown = formats.SingleFile([]byte(entry))
	return f
}

// A transfer is entries going from one snapshot of a game to another.
type transfer struct {
	source, receiver snapshot
	when             string
}

func checkTransfer(ctx context.Context, g *Game, c Case, t transfer) (failures []Failure, err error) {
	objects := slices.DeleteFunc(t.source.captured(), func(o target.Object) bool { return !t.receiver.canTake(t.source, o) })
	if len(objects) == 0 {
		return nil, nil
	}
	s := &script{}
	captureAll := func() (first, look int) {
		for _, o := range objects {
			s.capture(o.ID)
		}
		return len(s.steps) - len(objects), s.do(target.OpLook)
	}
	s.replay(t.source.steps)
	// What differs between two captures in a row is the save step's own doing.
	first, firstLook := captureAll()
	sent, sentLook := captureAll()
	saved := s.do(target.OpSave)
	s.replay(t.receiver.steps)
	applied := len(s.steps)
	for i, o := range objects {
		s.applyCaptured(o.ID, sent+i)
	}
	got, gotLook := captureAll()
	results, err := g.playEntries(ctx, c, s)
	if err != nil {
		return nil, err
	}
	var reloaded *snapshot
	for i, o := range objects {
		at := func(capture, look int) target.Object { return objectIn(results[look], o.ID, results[capture+i].Text) }
		entry, expected, actual := results[sent+i].Text, at(sent, sentLook), at(got, gotLook)
		noise := [2]schema.Value{at(first, firstLook).State, expected.State}
		refused := results[applied+i].Refused
		isRestored := !refused && len(g.steadyDifferences(expected.State, actual.State, actual.Revision, noise)) == 0
		if isRestored || (refused && g.mayRefuse(o.ID, entry)) {
			continue
		}
		if reloaded == nil {
			// Apply owes no more than a load does, which may tidy a value or have a fault of its own.
			reloaded, err = afterLoading(ctx, g, c, results[saved])
			if reloaded == nil || err != nil {
				return failures, err
			}
		}
		loaded := objectIn(target.Result{Objects: reloaded.objects}, o.ID, reloaded.entries[o.ID].Text)
		if refused {
			failures = append(failures, entryFailure(c, finding.ApplyRefused, "/entry",
				fmt.Sprintf("Apply refuses the game's own entry for %q, %s.", o.ID, t.when), "make Apply take whatever Capture gives", entry))
		} else if fields := g.steadyDifferences(expected.State, actual.State, actual.Revision, noise, [2]schema.Value{expected.State, loaded.State}); len(fields) > 0 {
			f := entryFailure(c, finding.ApplyLost, "/entry", fmt.Sprintf("The entry of %q, %s, does not restore it as a save and a load do.", o.ID, t.when),
				"have Capture run the object's save step, and Apply replace all that the object held and run its after-load step", entry)
			failures = append(failures, f.showing(fieldMismatch(o.ID, fields[0], expected.State, actual.State)))
		}
	}
	return failures, nil
}

// mayRefuse reports whether the game's own entry is one that Apply's other promises rule out.
func (g *Game) mayRefuse(id, text string) bool {
	entry := entries.Read(id, text)
	return text == "" || entry.HasPair() || entry.Classify(entries.Attempt{Text: text}, g.entryLimits()).Must == entries.Refuse
}

// afterLoading returns the snapshot of a new game that has loaded a save, or nil if that was not written or does not load.
func afterLoading(ctx context.Context, g *Game, c Case, save target.Result) (*snapshot, error) {
	if save.Refused {
		return nil, nil
	}
	c = c.withSave(save.Saved)
	s, _ := g.newScript(c)
	if results, err := g.playEntries(ctx, c, s); err != nil || results[0].Refused {
		return nil, err
	}
	m, err := g.snapshotOf(ctx, c)
	return &m, err
}
