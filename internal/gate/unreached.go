package gate

import (
	"context"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/damaged"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/coverage"
	"github.com/compatcheck/compatcheck/reports"
)

// findUnreached loads the valid saves once more, in a game that counts its lines. Nothing of that can fail the gate.
func (g *Gate) findUnreached(ctx context.Context) error {
	const longestText = 100
	r := g.Runner
	game, counts := r.Game.Target.(target.LineCounter)
	if !counts || !r.Abilities().Lines || !r.ForReport || !r.Wants(finding.Forward) || !r.ShareOf(r.Versions.Current()).Leads() {
		return nil
	}
	if r.IsLate() {
		r.Notes.HadNoTime("unreached load code", "", "it")
		return nil
	}
	r.Progress("looking for load code that no save reaches")
	// Counting lines can slow a game a hundredfold, and the list is not worth more than the gate.
	counting, cancel := context.WithTimeout(ctx, max(time.Minute, time.Since(g.began)))
	defer cancel()
	var today, old []coverage.File
	// The newest go first, or what a game does only at its first load would pass for a migration.
	for _, v := range slices.Backward(r.Versions) {
		files, err := game.LinesRun(counting, g.savesToCount(ctx, v))
		switch {
		case counting.Err() != nil:
			r.Notes.Skip("unreached load code", "", "the game is too slow while it counts its lines")
			return ctx.Err()
		case err != nil:
			r.Notes.Skip("unreached load code", "", "%v", err)
			return ctx.Err()
		case v.IsCurrent:
			today = files
		default:
			old = append(old, files...)
		}
	}
	for _, s := range coverage.Unreached(today, old) {
		g.unreached = append(g.unreached, reports.Unreached{
			Kind: r.Project.Config.Kind, Source: r.Project.Relative(s.Path), First: s.First, Last: s.Last,
			Name: s.Name, Code: termtext.Cut(s.Text, longestText), Migration: s.IsMigration,
		})
	}
	return nil
}

// savesToCount has generated saves only for a schema that was declared. A changed copy of a real save is no proof that a player has one like it.
func (g *Gate) savesToCount(ctx context.Context, v *project.Version) (saves []formats.Save) {
	const mostGenerated = 64
	r := g.Runner
	for _, c := range r.StoredCases(v) {
		saves = append(saves, c.Save)
	}
	source := r.Source(v)
	if source == nil || r.IsLearned(v.Label) {
		return saves
	}
	for i := range min(source.Cases.Planned(), mostGenerated) {
		if save := damaged.Written(ctx, r.Game, v, source.At(i)).Save; save != nil {
			saves = append(saves, save)
		}
	}
	return saves
}
