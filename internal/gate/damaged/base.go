// Package damaged damages valid saves in every planned way, and groups the game's failures on them by their cause.
package damaged

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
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
	return base, err
}

// Case returns the case of a save that a mutant made of the base.
func (b *Base) Case(a hostile.Mutant, save formats.Save) testcase.Case {
	record := hostile.Record{Mutation: a.Mutation, File: a.File, Unsteady: b.unsteady}
	if !a.Large {
		record.Memory = b.memory
	}
	return testcase.Case{Check: Check, Case: oracles.Case{Version: b.version.Label, Save: save, Before: b.Save, Detail: record.Value(b.Limits)}}
}

// unsteadyPaths are those at which today's saves lose values, which the valid saves have already shown.
func unsteadyPaths(found *triage.Triage) []string {
	var paths []string
	for _, g := range found.All() {
		if g.Family() != finding.RoundTrip || g.Severity != finding.Error {
			continue
		}
		path := g.Path
		switch isFatal := g.Best().Fatal; {
		case g.Rule == finding.RoundTripLeak || (isFatal && !found.Accepts(g)):
			path = ""
		case isFatal || g.Rule == finding.RoundTripFileChanged:
			continue
		}
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
