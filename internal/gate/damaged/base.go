// Package damaged damages valid saves in every planned way, and groups the game's failures on them by their cause.
package damaged

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// Check judges one damaged save.
var Check = testcase.Declare(testcase.Check{Name: "hostile", Family: finding.Hostile, Oracle: oracles.Hostile})

// A Base is a valid save that the game loads, ready to be damaged.
type Base struct {
	hostile.BaseSave
	version *project.Version
	// loads is false for a stand-in, where the game loads no valid save.
	loads bool
	// memory is the most that the game may take over a damaged copy.
	memory int64
	// unsteady lists the paths that do not hold steady even in valid saves.
	unsteady []string
	// moves are played after each damaged copy that the game accepts. It is nil if the base itself does not survive them.
	moves []oracles.Move
}

// Of describes a save of a version to the package that damages it. Its value may be unknown.
func Of(game *oracles.Game, v *project.Version, value schema.Value, save formats.Save) hostile.BaseSave {
	return hostile.BaseSave{
		Format: v.SaveFormat, Schema: v.Schema, Value: value, Save: save,
		Limits: hostile.Limits{Size: game.MaxSize, Depth: game.MaxDepth}, Canaries: game.Target.Abilities().Canary,
	}
}

// Written is [Subject] for a value. It has no Save if that cannot be written.
func Written(ctx context.Context, game *oracles.Game, v *project.Version, value schema.Value) hostile.BaseSave {
	if v.IsOpaque() {
		outcome, _ := game.Target.Run(ctx, target.Request{State: value})
		return Of(game, v, schema.Value{}, outcome.Saved)
	}
	save, _ := game.Encode(oracles.Case{Version: v.Label, Value: value})
	return Of(game, v, value, save)
}

// Decoded reads a stored save, if its format needs no schema for that.
func Decoded(s hostile.BaseSave) hostile.BaseSave {
	if s.Schema == nil && !s.Save.IsFolder() && formats.SelfDescribing(s.Format) {
		s.Format = formats.Like(s.Format, s.Save.Data())
		s.Value, _ = s.Format.Decode(s.Save.Data(), nil)
	}
	return s
}

// NewBase returns nil if the game does not load the save as it is, since its damage would then prove nothing.
// Unsteady lists the paths at which valid saves are known to lose values, with "" for all.
func NewBase(ctx context.Context, r *testcase.Runner, v *project.Version, original hostile.BaseSave, unsteady []string) (*Base, error) {
	const spare, perByte = 192 << 20, 128
	if original.Save == nil {
		return nil, nil
	}
	outcome, err := r.Game.Target.Run(ctx, target.Request{Save: original.Save})
	if err != nil || outcome.Status != target.Loaded {
		return nil, err
	}
	size := max(original.Save.Size(), original.Value.Size())
	base := &Base{BaseSave: original, version: v, loads: true, memory: 2*outcome.Memory + spare + perByte*int64(size), unsteady: unsteady}
	intact := base.Case(hostile.Mutant{Mutation: hostile.Mutation{Demand: hostile.MustSurvive}}, original.Save)
	intact.Thorough = true
	result, err := r.Run(ctx, intact)
	if len(result.Verdict.Failures) > 0 || slices.Contains(unsteady, "") {
		base.unsteady = []string{""}
		r.Notes.Skip(string(finding.HostileUnstable), v.Label, "valid saves do not yet load again to the same state")
	}
	if err != nil || len(r.Abilities().Actions) == 0 {
		return base, err
	}
	return base, base.tryMoves(ctx, r)
}

func (b *Base) tryMoves(ctx context.Context, r *testcase.Runner) error {
	playing := *b
	playing.moves = play.AFew(r.Abilities())
	result, err := r.Run(ctx, playing.Case(hostile.Mutant{Mutation: hostile.Mutation{Demand: hostile.MustSurvive}}, b.Save))
	if len(result.Verdict.Failures) == 0 {
		b.moves = playing.moves
	} else {
		r.Notes.Skip("hostile, in play", b.version.Label, "a valid save cannot be played yet")
	}
	return err
}

// Case returns the case of a save that a mutant made of the base.
func (b *Base) Case(a hostile.Mutant, save formats.Save) testcase.Case {
	record := hostile.Record{Mutation: a.Mutation, File: a.File, Unsteady: b.unsteady}
	if !a.Large {
		record.Memory = b.memory
	}
	return testcase.Case{Check: Check, Case: oracles.Case{Version: b.version.Label, Save: save, Before: b.Save, Moves: b.moves, Detail: record.Value(b.Limits)}}
}
