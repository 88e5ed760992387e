package runner

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A stock is what inputs start from. An input names one of each list by a byte.
type stock struct {
	saves   []*saveBase
	entries []*entryBase
	// intact holds the stored saves and findings, which are also run as they are.
	intact []trial
	words  []fuzz.Word
}

const mostBases = 256

// A saveBase is a save to change.
type saveBase struct {
	hostile.Subject
	version *version
	// generated means that the base is its version's fullest valid save.
	generated bool
	// victim is nil if the game loads no save of the version.
	victim  *victim
	leaves  func() []fuzz.Leaf
	attacks func() ([]hostile.Attack, []hostile.Edit)
	// levels holds its files' bytes as they are, and inside their wrappers.
	levels [2]func() []level
}

// A level is a file's bytes, and the way to put others there.
type level struct {
	data    []byte
	rewrite func([]byte) hostile.Attack
}

// An entryBase is an entry to change, for an object that exists after some actions.
type entryBase struct {
	entries.Entry
	actions moves
	leaves  []fuzz.Leaf
	edits   []hostile.Edit
}

func (z *Fuzzer) gather(ctx context.Context) error {
	if z.goGame != nil {
		z.words = fuzz.Words(z.goGame.Dir())
	}
	for _, v := range slices.Backward(z.versions) {
		if err := z.gatherVersion(ctx, v); err != nil {
			return err
		}
	}
	err := z.gatherEntries(ctx)
	if z.Cases > 0 {
		return err // what one shard stores must not change what the next one tries
	}
	// These come last, since the next finding must not change what the others are called.
	stored := z.storedFindings()
	for _, v := range slices.Backward(z.versions) {
		for _, t := range stored[v.Label] {
			z.gatherFinding(v, t)
		}
	}
	return err
}

func (z *Fuzzer) gatherVersion(ctx context.Context, v *version) error {
	const mostStored = 3
	s, err := z.sourceOf(v)
	if err == nil && s != nil {
		err = z.calibrate(ctx, v, s)
	}
	stored := z.storedTrials(v)
	slices.SortStableFunc(stored, func(a, b trial) int { return a.Save.Size() - b.Save.Size() })
	stored = stored[:min(len(stored), mostStored)]
	z.intact = append(z.intact, stored...)
	if err != nil || v.retired {
		return err
	}
	first := len(z.saves)
	if s != nil {
		value, _ := s.cases.At(0)
		b := z.addSave(v, z.writtenSubject(ctx, v, value))
		b.generated, b.Value = true, value
	}
	for _, t := range stored {
		z.addSave(v, withValue(z.subjectOf(v, t.Value, t.Save)))
	}
	return z.findVictim(ctx, v, z.saves[first:])
}

func (z *Fuzzer) findVictim(ctx context.Context, v *version, bases []*saveBase) error {
	if !z.wants("hostile") {
		return nil
	}
	for _, b := range bases {
		found, err := z.victimOf(ctx, v, b.Subject)
		if found == nil && err == nil {
			continue
		}
		for _, b := range bases {
			b.victim = found
		}
		return err
	}
	z.skip("hostile", v.Label, "there is no valid save that the game loads, to damage")
	return nil
}

func (z *Fuzzer) addSave(v *version, subject hostile.Subject) *saveBase {
	b := &saveBase{Subject: subject, version: v}
	b.leaves = sync.OnceValue(func() []fuzz.Leaf { return z.leavesOf(v, b.Value) })
	b.attacks = sync.OnceValues(func() (attacks []hostile.Attack, edits []hostile.Edit) {
		// The gate has the large saves and the limits, of which there is nothing more to try.
		attacks = slices.DeleteFunc(subject.Attacks(), func(a hostile.Attack) bool { return a.Large || a.Demand == hostile.MustLoad })
		for _, a := range attacks {
			if a.Combines {
				edits = append(edits, *a.Edit)
			}
		}
		return attacks, edits
	})
	for i := range b.levels {
		b.levels[i] = sync.OnceValue(func() []level { return levelsOf(b.Subject, i == 1) })
	}
	z.saves = append(z.saves, b)
	return b
}

func levelsOf(subject hostile.Subject, inside bool) (levels []level) {
	for i, file := range subject.Save {
		if !file.IsFolder() {
			data, rewrite := subject.Bytes(i, inside)
			levels = append(levels, level{data, rewrite})
		}
	}
	return levels
}

func (z *Fuzzer) leavesOf(v *version, value schema.Value) []fuzz.Leaf {
	if v.Schema == nil {
		return fuzz.Leaves(nil, value, nil)
	}
	return fuzz.Leaves(v.Schema.Root, value, func(name string) bool { return z.goGame != nil && z.goGame.Samples()[name] != nil })
}

func (z *Fuzzer) gatherFinding(v *version, t trial) {
	z.intact = append(z.intact, t)
	sibling := slices.IndexFunc(z.saves, func(b *saveBase) bool { return b.version == v })
	switch attempt, err := entries.FromDetail(t.Detail); {
	case t.check == checkEntry && err == nil && len(attempt.Text) <= largeSave && t.Save == nil && len(z.entries) > 0:
		z.addEntry(entries.Read(attempt.Object, attempt.Text), t.Moves)
	case checks[t.check].family != "apply" && t.Save != nil && t.Save.Size() <= largeSave && sibling >= 0:
		z.addSave(v, z.subjectOf(v, noValue, t.Save)).victim = z.saves[sibling].victim
	}
}

// CanApply reports whether the game has what it takes to fuzz its Apply.
func (z *Fuzzer) CanApply() bool {
	a := z.game.Target.Abilities()
	return a.Objects && a.Can(target.OpCapture, target.OpApply)
}

// gatherEntries takes one entry of each shape, from a game that has done everything once, and from a new one.
func (z *Fuzzer) gatherEntries(ctx context.Context) error {
	const mostShapes = 16
	if !z.wants("apply") || !z.CanApply() {
		return nil
	}
	fresh, errFresh := z.captures(ctx, nil)
	played, errPlayed := z.captures(ctx, z.everyAction())
	for _, e := range slices.Concat(played, fresh) {
		if len(z.entries) == mostShapes || slices.ContainsFunc(z.entries, func(b *entryBase) bool { return b.Shape() == e.Shape() }) {
			continue
		}
		if slices.ContainsFunc(fresh, func(f entries.Entry) bool { return f.Object == e.Object }) {
			z.addEntry(e, nil)
		} else {
			z.addEntry(e, z.everyAction())
		}
	}
	if len(z.entries) == 0 {
		z.skip("apply", "", "no object gives an entry to start from")
	}
	return errors.Join(errFresh, errPlayed)
}

func (z *Fuzzer) captures(ctx context.Context, actions moves) (all []entries.Entry, err error) {
	var steps []target.Step
	for _, m := range actions {
		steps = append(steps, target.Step{Op: m.Op, Name: m.Name, Which: m.Which, Amount: m.Amount})
	}
	outcome, err := z.game.Target.Run(ctx, target.Request{Script: append(steps, target.Step{Op: target.OpLook})})
	if outcome.Status != target.Loaded || len(outcome.Results) <= len(actions) || len(outcome.Results[len(actions)].Objects) == 0 {
		return nil, err
	}
	for _, o := range outcome.Results[len(actions)].Objects {
		steps = append(steps, target.Step{Op: target.OpCapture, Name: o.ID})
	}
	outcome, err = z.game.Target.Run(ctx, target.Request{Script: steps})
	for i, result := range outcome.Results {
		if steps[i].Op == target.OpCapture && result.Text != "" {
			all = append(all, entries.Read(steps[i].Name, result.Text))
		}
	}
	return all, err
}

func (z *Fuzzer) addEntry(e entries.Entry, actions moves) {
	b := &entryBase{Entry: e, actions: actions}
	if e.Value.Exists() {
		// With another GUID nothing is read, so the edits alone change that.
		b.leaves = slices.DeleteFunc(fuzz.Leaves(nil, e.Value, nil), func(l fuzz.Leaf) bool { return e.HasEnvelope() && strings.EqualFold(l.Pointer, "/GUID") })
		b.edits = slices.Concat(hostile.Edits(nil, e.Value), hostile.Smuggling(nil, e.Value, z.game.Target.Abilities().Canary))
	}
	z.entries = append(z.entries, b)
}
