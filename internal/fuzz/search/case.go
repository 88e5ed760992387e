package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/gate/damaged"
	"github.com/compatcheck/compatcheck/internal/gate/family"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/schema"
)

// A fuzzCase is the case that an input stands for.
type fuzzCase struct {
	testcase.Case
	strategy strategy
	// seed is nil unless it is made of a save, and given is then what the game gets.
	seed  *saveSeed
	given formats.Save
	// attempt is set for an entry.
	attempt entries.Attempt
	// edits made it, and withEdits makes it again of others.
	edits     []hostile.Edit
	withEdits func([]hostile.Edit) *fuzzCase
}

// caseOf returns nil for an input that stands for no case.
func (s *seeds) caseOf(ctx context.Context, scope Scope, in fuzz.Input) *fuzzCase {
	r, how, change := s.runner, scope.strategyOf(in), in.Change(s.words)
	_, index, rest := in.Parts()
	var c *fuzzCase
	switch {
	case len(rest) > 2*testcase.LargeSave:
	case how == intactCase:
		if index < len(s.intact) && scope.has(s.intact[index]) {
			c = &fuzzCase{Case: s.intact[index]}
		}
	case how == playedMoves:
		if check := playChecks[index%len(playChecks)]; s.canPlay(check) {
			c = &fuzzCase{Case: r.Playing(check, play.Draw(r.Abilities(), r.Seed, caseNumber(rest+in.Focus)))}
		}
	case how == editedEntry || how == entryBytes:
		if len(s.entries) > 0 {
			c = s.changedEntry(how, s.entries[index%len(s.entries)], change, rest)
		}
	case len(s.saves) == 0:
	case how == validSave || how == carriedEntry:
		c = s.validCase(ctx, how, s.saves[index%len(s.saves)], change, rest)
	default:
		c = s.damagedCase(how, s.saves[index%len(s.saves)], change, rest)
	}
	if c == nil || !r.Wants(c.Check.Family) {
		return nil
	}
	c.strategy = how
	return c
}

func caseNumber(text string) int { return int(fuzz.Dial(text) >> 34) }

// validCase starts from the seed's own value, or if the plan goes on, from another generated one.
func (s *seeds) validCase(ctx context.Context, how strategy, seed *saveSeed, change fuzz.Change, rest string) *fuzzCase {
	const thoroughEvery = 8
	r, v := s.runner, seed.version
	canCarry := v.IsCurrent && len(s.entries) > 0
	if !seed.generated || (how == carriedEntry && !canCarry) {
		return nil
	}
	value, leaves := seed.Value, seed.leaves()
	if rest != "" {
		var err error
		if value, err = r.Source(v).Cases.At(caseNumber(rest)); err != nil {
			return nil
		}
		leaves = s.leavesOf(v, value)
	}
	// Of a real save's values, only the generator knows which may vary.
	if edits := change.Edits(leaves, true); len(edits) > 0 && r.Source(v).RealSize == 0 {
		value = v.Schema.Settle(applied(edits, value))
		hasLimit := !v.IsOpaque() && r.Game.MaxSize > 0
		if v.Schema.Validate(value) != nil || (hasLimit && !r.Fits(v, value)) {
			return nil
		}
	}
	c := &fuzzCase{Case: testcase.Of(family.Capture, v, value), seed: seed, given: damaged.Written(ctx, r.Game, v, value).Save}
	if c.given == nil && (how == carriedEntry || !v.IsOpaque()) {
		return nil
	}
	if how == validSave {
		c.Check = testcase.CheckFor(v)
		c.Thorough = r.Abilities().LongLived || caseNumber(rest)%thoroughEvery == 0
	}
	return c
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

func (s *seeds) damagedCase(how strategy, seed *saveSeed, change fuzz.Change, rest string) *fuzzCase {
	if !seed.canBeDamaged() {
		return nil
	}
	if how.takesText() {
		files := seed.outer()
		if how == innerBytes {
			files = seed.inner()
		}
		file := files[change.Place(len(files))]
		if rest != "" && len(files) == 1 {
			file.data = []byte(rest)
		}
		return s.mutated(seed, file.rewrite(change.Bytes(file.data)))
	}
	mutants, edits := seed.mutants()
	if how == editedSave && !formats.IsOpaque(seed.Format) {
		return s.edited(seed, fuzz.Drawn(change.Edits(seed.leaves(), false), edits, rest))
	}
	if choices := hostile.Choices(rest); len(mutants) > 0 {
		return s.mutated(seed, seed.Draw(mutants, &choices))
	}
	return nil
}

func (s *seeds) edited(seed *saveSeed, edits []hostile.Edit) *fuzzCase {
	if len(edits) == 0 {
		return nil
	}
	a := hostile.Mutant{Mutation: together(edits), Make: func() (formats.Save, error) { return seed.With(edits...) }}
	if seed.Schema != nil {
		a.File = formats.FileAt(seed.Schema.Root, edits[len(edits)-1].Pointer)
	}
	c := s.mutated(seed, a)
	if c != nil {
		c.edits = edits
		c.withEdits = func(edits []hostile.Edit) *fuzzCase { return s.edited(seed, edits) }
	}
	return c
}

func (s *seeds) mutated(seed *saveSeed, a hostile.Mutant) *fuzzCase {
	save, err := a.Make()
	if err != nil {
		return nil
	}
	c := &fuzzCase{Case: seed.base.Case(a, save), seed: seed, given: save}
	c.Thorough = s.runner.Abilities().LongLived
	// A seed with no value may be a finding, which the game does not load.
	if seed.Value.Exists() || a.Demand != hostile.MustSurvive {
		c.Before = seed.Save
	}
	return c
}

func (s *seeds) changedEntry(how strategy, seed *entrySeed, change fuzz.Change, rest string) *fuzzCase {
	if how == editedEntry {
		return s.editedEntry(seed, fuzz.Drawn(change.Edits(seed.leaves, false), seed.edits, rest))
	}
	text := change.Bytes([]byte(cmp.Or(rest, seed.Text)))
	return s.attempted(seed.actions, entries.Attempt{Object: seed.Object, Text: string(text), Path: "/damage", What: "with some bytes changed"})
}

func (s *seeds) editedEntry(seed *entrySeed, edits []hostile.Edit) *fuzzCase {
	if len(edits) == 0 {
		return nil
	}
	last := len(edits) - 1
	text := edits[last].JSON(applied(edits[:last], seed.Value))
	c := s.attempted(seed.actions, entries.Attempt{Object: seed.Object, Text: string(text), Path: "/damage", What: together(edits).What})
	c.edits = edits
	c.withEdits = func(edits []hostile.Edit) *fuzzCase { return s.editedEntry(seed, edits) }
	return c
}

func (s *seeds) attempted(actions play.Moves, a entries.Attempt) *fuzzCase {
	return &fuzzCase{Case: s.runner.Playing(family.Entry, actions), attempt: a}
}

// toJudge packs an entry only now, as that can cost more than running it.
func (c *fuzzCase) toJudge() testcase.Case {
	packed := c.Case
	if c.attempt.Object != "" {
		packed.Detail = c.attempt.Detail()
	}
	return packed
}

// digest is the same for cases that give the game the same.
func (c *fuzzCase) digest() string {
	all := fmt.Append(nil, c.Check.Name, c.Version, c.File, c.Moves, c.attempt.Object, c.attempt.Text)
	for _, file := range slices.Concat(c.given, c.Save) {
		all = append(all, file.Data...)
	}
	return fuzz.Digest(all)
}
