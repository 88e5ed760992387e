package family

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

// The checks of a game in play.
var (
	World          = testcase.Declare(testcase.Check{Name: "world", Family: finding.World, Oracle: oracles.World, Plays: true})
	Incremental    = testcase.Declare(testcase.Check{Name: "incremental", Family: finding.Incremental, Oracle: oracles.Incremental, Plays: true})
	BackgroundSave = testcase.Declare(testcase.Check{Name: "background-save", Family: finding.RoundTrip, Oracle: oracles.BackgroundSave, Plays: true})

	changeDetection = testcase.Declare(testcase.Check{Name: "change-detection", Family: finding.Incremental, Oracle: oracles.ChangeDetection, Plays: true})
	interruptedSave = testcase.Declare(testcase.Check{Name: "interrupted-save", Family: finding.RoundTrip, Oracle: oracles.InterruptedSave, Plays: true})
)

func checkWorld(ctx context.Context, r *Run) error {
	a := r.Abilities()
	if !r.needs(a.Objects, "world", "Live.Objects") {
		return nil
	}
	r.needs(len(a.Actions) > 0, "world, after play", "Live.Actions")
	r.needs(a.Events, "world/load-order, hooks, untouched-saved", "Live.Observe")
	if r.needsOps("world/mod-namespace", "Live.DisableMod", target.OpDisableMod) {
		r.needs(a.Losses, "world/mod-loss-unreported", "Live.Losses")
	}
	planned := slices.Concat(
		[]play.Moves{nil, play.EveryAction(a)},
		play.ForEachAction(a, 2, func(first, _ oracles.Move) play.Moves { return play.Moves{first} }),
		play.ForEachAction(a, 1, func(first, _ oracles.Move) play.Moves { return play.Moves{first, play.SaveInFull, play.LoadLatest} }),
		play.ForEachAction(a, 2, func(_, second oracles.Move) play.Moves { return play.EveryAction(a, second) }),
	)
	if r.failsRoundTrip() {
		defer r.dropRepeats(finding.WorldLost, finding.WorldRefused)
	}
	return r.runAll(ctx, "world", r.plays(World, 16, planned...))
}

func checkIncremental(ctx context.Context, r *Run) error {
	a := r.Abilities()
	if !r.needsOps("incremental", "Live.SaveChanges", target.OpSaveChanges) || !r.needsOps("incremental", "Live.Actions", target.OpAct) {
		return nil
	}
	save, loadFirst := play.SaveChanges, oracles.Move{Op: target.OpLoad, Which: 1}
	jobs := r.plays(Incremental, 12, slices.Concat(
		[]play.Moves{nil},
		play.ForEachAction(a, 3, func(first, _ oracles.Move) play.Moves { return play.Moves{save, first} }),
		play.ForEachAction(a, 2, func(_, second oracles.Move) play.Moves { return play.EveryAction(a, save, second) }),
		// The same counter is reached again, with another state.
		play.ForEachAction(a, 2, func(first, second oracles.Move) play.Moves {
			return play.EveryAction(a, save, first, save, loadFirst, second)
		}),
	)...)
	if r.needs(a.Objects && a.Events, "incremental/skipped, clean-walked", "Live.Objects with each one's Detection, and Live.Observe") {
		r.needsOps("incremental/mark-ignored", "Live.Mark", target.OpMark)
		inNewProcess := r.Playing(changeDetection, play.EveryAction(a))
		inNewProcess.Fresh = true
		jobs = slices.Concat(jobs, testcase.Ready(inNewProcess), r.plays(changeDetection, 64, nil))
	}
	return r.runAll(ctx, "incremental", jobs)
}

// checkSlotWrites is silent about a game that does not run, since the other families say how to give one.
func checkSlotWrites(ctx context.Context, r *Run) error {
	if !r.Abilities().Can(target.OpStart) {
		return nil
	}
	everyAction := play.EveryAction(r.Abilities())
	var jobs []testcase.Job
	if r.needsOps("roundtrip/torn", "Live.BeginSave", target.OpBeginSave) && r.needsOps("roundtrip/torn", "Live.Actions", target.OpAct) {
		jobs = r.plays(BackgroundSave, 100, everyAction)
	}
	if r.needsOps("roundtrip/interrupted", "Live.SaveTo and Live.LoadFrom, in a Go game on Linux or macOS", target.OpSaveToDisk) {
		jobs = append(jobs, testcase.Ready(r.Playing(interruptedSave, everyAction))...)
	}
	return r.runAll(ctx, "slots", jobs)
}
