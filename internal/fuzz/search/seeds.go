package search

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/entries"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/gate/damaged"
	"github.com/compatcheck/compatcheck/internal/gate/family"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// seeds are what inputs start from. An input names one of each list by a byte.
type seeds struct {
	runner  *testcase.Runner
	saves   []*saveSeed
	entries []*entrySeed
	// intact holds the stored saves and findings, which are also run as they are.
	intact []testcase.Case
	words  []fuzz.Word
}

// A saveSeed is a save to change.
type saveSeed struct {
	hostile.BaseSave
	version *project.Version
	// generated means that it is its version's fullest valid save.
	generated bool
	// base is nil if the game loads no save of the version.
	base    *damaged.Base
	leaves  func() []fuzz.Leaf
	mutants func() ([]hostile.Mutant, []hostile.Edit)
	// outer holds its files' bytes as they are, and inner those inside their wrappers.
	outer, inner func() []fileBytes
}

// fileBytes are a file's bytes, and the way to put others there.
type fileBytes struct {
	data    []byte
	rewrite func([]byte) hostile.Mutant
}

// An entrySeed is an entry to change, for an object that exists after some actions.
type entrySeed struct {
	entries.Entry
	actions play.Moves
	leaves  []fuzz.Leaf
	edits   []hostile.Edit
}

func (s *seeds) gather(ctx context.Context) error {
	r := s.runner
	if game, has := r.Game.Target.(target.Sourced); has {
		s.words = fuzz.Words(game.Dir())
	}
	for _, v := range slices.Backward(r.Versions) {
		if err := s.gatherVersion(ctx, v); err != nil {
			return err
		}
	}
	if r.Abilities().Points {
		s.words = fuzz.WordsOfAny(s.sourceFiles(ctx))
	}
	err := s.gatherEntries(ctx)
	if r.Cases > 0 {
		return err // what one shard stores must not change what the next one tries
	}
	// These come last, since the next finding must not change what the others are called.
	stored := r.StoredFindings()
	for _, v := range slices.Backward(r.Versions) {
		for _, c := range stored[v.Label] {
			s.gatherFinding(v, c)
		}
	}
	return err
}

// sourceFiles names those that a load runs. A game that cannot say is fuzzed without their constants.
func (s *seeds) sourceFiles(ctx context.Context) (paths []string) {
	game, counts := s.runner.Game.Target.(target.LineCounter)
	if !counts {
		return nil
	}
	var saves []formats.Save
	for _, v := range s.runner.Versions {
		if seed := s.firstSaveOf(v); seed != nil && seed.Save != nil {
			saves = append(saves, seed.Save)
		}
	}
	files, _ := game.LinesRun(ctx, saves)
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

func (s *seeds) gatherVersion(ctx context.Context, v *project.Version) error {
	const mostStored = 3
	source, err := s.runner.OpenSource(ctx, v)
	if err == nil {
		err = s.runner.Calibrate(ctx, v)
	}
	stored := s.runner.StoredCases(v)
	slices.SortStableFunc(stored, func(a, b testcase.Case) int { return a.Save.Size() - b.Save.Size() })
	stored = stored[:min(len(stored), mostStored)]
	s.intact = append(s.intact, stored...)
	if err != nil || v.Retired {
		return err
	}
	first := len(s.saves)
	if source != nil {
		value := source.At(testcase.Fullest)
		seed := s.addSave(v, damaged.Written(ctx, s.runner.Game, v, value))
		seed.generated, seed.Value = true, value
	}
	for _, c := range stored {
		s.addSave(v, damaged.Decoded(damaged.Of(s.runner.Game, v, c.Value, c.Save)))
	}
	return s.findBase(ctx, v, s.saves[first:])
}

// findBase gives a version's seeds the first of them that the game loads.
func (s *seeds) findBase(ctx context.Context, v *project.Version, candidates []*saveSeed) error {
	if !s.runner.Wants(finding.Hostile) {
		return nil
	}
	for _, candidate := range candidates {
		base, err := damaged.NewBase(ctx, s.runner, v, candidate.BaseSave, nil)
		if base == nil && err == nil {
			continue
		}
		for _, seed := range candidates {
			seed.base = base
		}
		return err
	}
	s.runner.Notes.Skip("hostile", v.Label, "there is no valid save that the game loads, to damage")
	return nil
}

func (s *seeds) addSave(v *project.Version, original hostile.BaseSave) *saveSeed {
	seed := &saveSeed{BaseSave: original, version: v}
	seed.leaves = sync.OnceValue(func() []fuzz.Leaf { return s.leavesOf(v, seed.Value) })
	seed.outer = sync.OnceValue(func() []fileBytes { return bytesOf(seed.BaseSave, false) })
	seed.inner = sync.OnceValue(func() []fileBytes { return bytesOf(seed.BaseSave, true) })
	seed.mutants = sync.OnceValues(func() (mutants []hostile.Mutant, edits []hostile.Edit) {
		// The gate has the large saves and the limits, of which there is nothing more to try.
		mutants = slices.DeleteFunc(original.Mutants(), func(a hostile.Mutant) bool { return a.Large || a.Demand == hostile.MustLoad })
		for _, a := range mutants {
			if a.Combines {
				edits = append(edits, *a.Edit)
			}
		}
		return mutants, edits
	})
	s.saves = append(s.saves, seed)
	return seed
}

func (s *saveSeed) canBeDamaged() bool { return s.base != nil && len(s.outer()) > 0 }

func bytesOf(original hostile.BaseSave, inside bool) (files []fileBytes) {
	for i, file := range original.Save {
		if !file.IsFolder() {
			data, rewrite := original.Bytes(i, inside)
			files = append(files, fileBytes{data, rewrite})
		}
	}
	return files
}

// leavesOf leaves alone the types that the user's own generators make.
func (s *seeds) leavesOf(v *project.Version, value schema.Value) []fuzz.Leaf {
	if v.Schema == nil {
		return fuzz.Leaves(nil, value, nil)
	}
	sampler, hasSamples := s.runner.Game.Target.(target.Sampler)
	return fuzz.Leaves(v.Schema.Root, value, func(name string) bool { return hasSamples && sampler.Samples()[name] != nil })
}

func (s *seeds) firstSaveOf(v *project.Version) *saveSeed {
	if i := slices.IndexFunc(s.saves, func(seed *saveSeed) bool { return seed.version == v }); i >= 0 {
		return s.saves[i]
	}
	return nil
}

func (s *seeds) gatherFinding(v *project.Version, c testcase.Case) {
	s.intact = append(s.intact, c)
	attempt, err := entries.FromDetail(c.Detail)
	isEntry := c.Check == family.Entry && err == nil && c.Save == nil
	isSave := c.Check.Family != finding.Apply && c.Save != nil
	switch sibling := s.firstSaveOf(v); {
	case isEntry && len(attempt.Text) <= testcase.LargeSave && len(s.entries) > 0:
		s.addEntry(entries.Read(attempt.Object, attempt.Text), c.Moves)
	case isSave && c.Save.Size() <= testcase.LargeSave && sibling != nil:
		s.addSave(v, damaged.Of(s.runner.Game, v, schema.Value{}, c.Save)).base = sibling.base
	}
}

// CanApply reports whether the game has what it takes to fuzz its Apply.
func (s *seeds) CanApply() bool { return family.CanApply(s.runner.Abilities()) }

// gatherEntries takes one entry of each shape, from a game that has done everything once, and from a new one.
func (s *seeds) gatherEntries(ctx context.Context) error {
	const mostShapes = 16
	if !s.runner.Wants(finding.Apply) || !s.CanApply() {
		return nil
	}
	everyAction := play.EveryAction(s.runner.Abilities())
	fresh, errFresh := captures(ctx, s.runner.Game.Target, nil)
	played, errPlayed := captures(ctx, s.runner.Game.Target, everyAction)
	for _, e := range slices.Concat(played, fresh) {
		if len(s.entries) == mostShapes || slices.ContainsFunc(s.entries, func(seed *entrySeed) bool { return seed.Shape() == e.Shape() }) {
			continue
		}
		if slices.ContainsFunc(fresh, func(f entries.Entry) bool { return f.Object == e.Object }) {
			s.addEntry(e, nil)
		} else {
			s.addEntry(e, everyAction)
		}
	}
	if len(s.entries) == 0 {
		s.runner.Notes.Skip("apply", "", "no object gives an entry to start from")
	}
	return errors.Join(errFresh, errPlayed)
}

func captures(ctx context.Context, game target.Target, actions play.Moves) (all []entries.Entry, err error) {
	steps := play.Actions(actions)
	look := len(steps)
	outcome, err := game.Run(ctx, target.Request{Script: append(steps, target.Step{Op: target.OpLook})})
	if outcome.Status != target.Loaded || len(outcome.Results) <= look || len(outcome.Results[look].Objects) == 0 {
		return nil, err
	}
	for _, o := range outcome.Results[look].Objects {
		steps = append(steps, target.Step{Op: target.OpCapture, Name: o.ID})
	}
	outcome, err = game.Run(ctx, target.Request{Script: steps})
	for i, result := range outcome.Results {
		if steps[i].Op == target.OpCapture && result.Text != "" {
			all = append(all, entries.Read(steps[i].Name, result.Text))
		}
	}
	return all, err
}

func (s *seeds) addEntry(e entries.Entry, actions play.Moves) {
	seed := &entrySeed{Entry: e, actions: actions}
	if e.Value.Exists() {
		// With another GUID nothing is read, so the edits alone change that.
		isGUID := func(l fuzz.Leaf) bool { return e.HasEnvelope() && strings.EqualFold(l.Pointer, "/GUID") }
		seed.leaves = slices.DeleteFunc(fuzz.Leaves(nil, e.Value, nil), isGUID)
		seed.edits = slices.Concat(hostile.Edits(nil, e.Value), hostile.Smuggling(nil, e.Value, s.runner.Abilities().Canary))
	}
	s.entries = append(s.entries, seed)
}
