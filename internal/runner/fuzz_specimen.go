package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A specimen is the case that an input stands for.
type specimen struct {
	trial
	way way
	// base is nil unless it is made of a save, and file is then what the game is given.
	base *saveBase
	file formats.Save
	// attempt is set for an entry.
	attempt entries.Attempt
	// edits made it, and withEdits makes it again of others.
	edits     []hostile.Edit
	withEdits func([]hostile.Edit) *specimen
}

// specimenOf returns nil for an input that stands for no case.
func (z *Fuzzer) specimenOf(ctx context.Context, scope Scope, in fuzz.Input) *specimen {
	w, change := scope.wayOf(in), in.Change(z.words)
	_, base, rest := in.Parts()
	var s *specimen
	switch {
	case len(rest) > 2*largeSave:
	case w == intactCase:
		if base < len(z.intact) && z.isIn(scope, z.intact[base]) {
			s = &specimen{trial: z.intact[base]}
		}
	case w == play:
		if check := playsToFuzz[base%len(playsToFuzz)]; z.canPlay(check) {
			s = &specimen{trial: z.playing(check, z.moves(caseNumber(rest+in.Focus)))}
		}
	case w == editedEntry || w == entryBytes:
		if len(z.entries) > 0 {
			s = z.changedEntry(w, z.entries[base%len(z.entries)], change, rest)
		}
	case len(z.saves) == 0:
	case w == validSave || w == carriedEntry:
		s = z.validSpecimen(ctx, w, z.saves[base%len(z.saves)], change, rest)
	default:
		s = z.damagedSpecimen(w, z.saves[base%len(z.saves)], change, rest)
	}
	if s == nil || !z.wants(checks[s.check].family) {
		return nil
	}
	s.way = w
	return s
}

func caseNumber(text string) int { return int(fuzz.Dial(text) >> 34) }

// validSpecimen starts from the base's own value, or if the plan goes on, from another generated one.
func (z *Fuzzer) validSpecimen(ctx context.Context, w way, b *saveBase, change fuzz.Change, rest string) *specimen {
	v, source := b.version, z.sources[b.version]
	if !b.generated || (w == carriedEntry && (v != z.current() || len(z.entries) == 0)) {
		return nil
	}
	value, leaves := b.Value, b.leaves()
	if rest != "" {
		var err error
		if value, err = source.cases.At(caseNumber(rest)); err != nil {
			return nil
		}
		leaves = z.leavesOf(v, value)
	}
	// Of a real save's values, only the generator knows which may vary.
	if edits := change.Edits(leaves, true); len(edits) > 0 && source.realSize == 0 {
		value = v.Schema.Settle(applied(edits, value))
		if v.Schema.Validate(value) != nil || (!formats.IsOpaque(v.format) && z.game.MaxSize > 0 && !z.fits(v, value)) {
			return nil
		}
	}
	s := &specimen{base: b, file: z.writtenSubject(ctx, v, value).Save}
	if s.file == nil && (w == carriedEntry || !formats.IsOpaque(v.format)) {
		return nil
	}
	s.Case = oracles.Case{Version: v.Label, Value: value}
	s.check = checkCapture
	if w == validSave {
		s.check, s.Thorough = z.checkFor(v), z.game.Target.Abilities().LongLived || caseNumber(rest)%8 == 0
	}
	return s
}

func applied(edits []hostile.Edit, v schema.Value) schema.Value {
	for _, e := range edits {
		v = e.Apply(v)
	}
	return v
}

// together describes edits as one mutation, at the place of the last.
func together(edits []hostile.Edit) hostile.Mutation {
	const mostNamed = 3
	m := edits[len(edits)-1].Mutation
	for i := len(edits) - 2; i >= 0; i-- {
		if i < len(edits)-mostNamed {
			m.What += fmt.Sprintf(", and %d more changes", i+1)
			break
		}
		m.What += ", and " + edits[i].What
	}
	return m
}

func (z *Fuzzer) damagedSpecimen(w way, b *saveBase, change fuzz.Change, rest string) *specimen {
	if b.victim == nil || len(b.levels[0]()) == 0 {
		return nil
	}
	if w.takesText() {
		levels := b.levels[map[way]int{innerBytes: 1}[w]]()
		l := levels[change.Place(len(levels))]
		if rest != "" && len(levels) == 1 {
			l.data = []byte(rest)
		}
		return z.attacked(b, l.rewrite(change.Bytes(l.data)))
	}
	attacks, edits := b.attacks()
	if w == editedSave && !formats.IsOpaque(b.Format) {
		return z.edited(b, fuzz.Drawn(change.Edits(b.leaves(), false), edits, rest))
	}
	if choices := hostile.Choices(rest); len(attacks) > 0 {
		return z.attacked(b, b.Draw(attacks, &choices))
	}
	return nil
}

func (z *Fuzzer) edited(b *saveBase, edits []hostile.Edit) *specimen {
	if len(edits) == 0 {
		return nil
	}
	a := hostile.Attack{Mutation: together(edits), Make: func() (formats.Save, error) { return b.With(edits...) }}
	if b.Schema != nil {
		a.File = formats.FileAt(b.Schema.Root, edits[len(edits)-1].Pointer)
	}
	s := z.attacked(b, a)
	if s != nil {
		s.edits, s.withEdits = edits, func(edits []hostile.Edit) *specimen { return z.edited(b, edits) }
	}
	return s
}

func (z *Fuzzer) attacked(b *saveBase, a hostile.Attack) *specimen {
	save, err := a.Make()
	if err != nil {
		return nil
	}
	s := &specimen{trial: z.charged(b.victim, a, save), base: b, file: save}
	s.Before, s.Thorough = b.Save, z.game.Target.Abilities().LongLived
	if !b.Value.Exists() && a.Demand == hostile.MustSurvive {
		s.Before = b.victim.Save // the base may be a finding, which the game does not load
	}
	return s
}

func (z *Fuzzer) changedEntry(w way, b *entryBase, change fuzz.Change, rest string) *specimen {
	if w == editedEntry {
		return z.editedEntry(b, fuzz.Drawn(change.Edits(b.leaves, false), b.edits, rest))
	}
	return z.attempted(b.actions, entries.Attempt{
		Object: b.Object, Text: string(change.Bytes([]byte(cmp.Or(rest, b.Text)))), Path: "/damage", What: "with some bytes changed",
	})
}

func (z *Fuzzer) editedEntry(b *entryBase, edits []hostile.Edit) *specimen {
	if len(edits) == 0 {
		return nil
	}
	last := len(edits) - 1
	text := edits[last].JSON(applied(edits[:last], b.Value))
	s := z.attempted(b.actions, entries.Attempt{Object: b.Object, Text: string(text), Path: "/damage", What: together(edits).What})
	s.edits, s.withEdits = edits, func(edits []hostile.Edit) *specimen { return z.editedEntry(b, edits) }
	return s
}

func (z *Fuzzer) attempted(actions moves, a entries.Attempt) *specimen {
	return &specimen{trial: z.playing(checkEntry, actions), attempt: a}
}

// toJudge packs an entry only now, as that can cost more than running it.
func (s *specimen) toJudge() trial {
	t := s.trial
	if s.attempt.Object != "" {
		t.Detail = s.attempt.Detail()
	}
	return t
}

// digest is the same for specimens that give the game the same.
func (s *specimen) digest() string {
	all := fmt.Append(nil, s.check, s.Version, s.trial.file, s.Moves, s.attempt.Object, s.attempt.Text)
	for _, file := range slices.Concat(s.file, s.Save) {
		all = append(all, file.Data...)
	}
	return fuzz.Digest(all)
}
