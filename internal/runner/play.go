package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

const (
	checkWorld       = "world"
	checkIncremental = "incremental"
	checkDetection   = "change-detection"
	checkBackground  = "background-save"
	checkInterrupted = "interrupted-save"
)

var playChecks = map[string]judge{
	checkWorld:       {"world", oracles.World},
	checkIncremental: {"incremental", oracles.Incremental},
	checkDetection:   {"incremental", oracles.ChangeDetection},
	checkBackground:  {"roundtrip", oracles.BackgroundSave},
	checkInterrupted: {"roundtrip", oracles.InterruptedSave},
}

// needs lists a check as skipped, with what to add, unless the game has the ability.
func (r *run) needs(has bool, check, toAdd string) bool {
	switch {
	case has:
	case r.config.Target.Serve != nil:
		r.skip(check, "", "it needs the adapter to give %s", forAdapter(toAdd, r.game.Target.Abilities()))
	case r.goGame == nil:
		r.skip(check, "", "it needs a running game: a serve target in place of resave")
	case !r.game.Target.Abilities().Can(target.OpStart):
		r.skip(check, "", "it needs Game.Start, with %s", toAdd)
	default:
		r.skip(check, "", "it needs %s", toAdd)
	}
	return has
}

// forAdapter rewords what to add. The adapters' hooks have the names of a Go game's fields.
func forAdapter(toAdd string, abilities target.Abilities) string {
	toAdd = strings.NewReplacer("Live.", "", "Game.", "").Replace(toAdd)
	if !abilities.Can(target.OpStart) {
		return "Start, Load and Save, with " + toAdd
	}
	return toAdd
}

func act(name string, which, amount int) oracles.Move {
	return oracles.Move{Op: target.OpAct, Name: name, Which: which, Amount: amount}
}

// forEachAction makes a sequence for each action on each of its first few targets. These are the same on every seed.
func (r *run) forEachAction(targets int, sequence func(first, second oracles.Move) moves) (all []moves) {
	for which := range targets {
		for _, name := range r.game.Target.Abilities().Actions {
			all = append(all, sequence(act(name, which, 1), act(name, which, []int{2, 0, 3}[which])))
		}
	}
	return all
}

// everyAction does each action once, and then goes on, which gives later moves something to act on.
func (r *run) everyAction(then ...oracles.Move) (sequence moves) {
	for i, name := range r.game.Target.Abilities().Actions {
		sequence = append(sequence, act(name, i, i+1))
	}
	return append(sequence, then...)
}

// plays puts a check to the planned sequences, and then to random ones, one for every so many cases.
func (r *run) plays(check string, casesEach int, planned ...moves) []job {
	const usualCases = 500
	jobs := make([]job, len(planned), len(planned)+usualCases)
	for i, sequence := range planned {
		jobs[i] = func() (trial, error) { return r.playing(check, sequence), nil }
	}
	cases := usualCases
	if r.Cases > 0 {
		cases = r.Cases
	}
	for i := range cases / casesEach {
		jobs = append(jobs, func() (trial, error) { return r.playing(check, r.moves(i)), nil })
	}
	return jobs
}

func (r *run) playing(check string, sequence moves) trial {
	return trial{check: check, Case: oracles.Case{Version: r.current().Label, Moves: sequence}}
}

var (
	saveInFull  = oracles.Move{Op: target.OpSave}
	saveChanges = oracles.Move{Op: target.OpSaveChanges}
	loadLatest  = oracles.Move{Op: target.OpLoad}
)

func (r *run) checkWorld(ctx context.Context) error {
	a := r.game.Target.Abilities()
	if !r.needs(a.Objects, "world", "Live.Objects") {
		return nil
	}
	r.needs(len(a.Actions) > 0, "world, after play", "Live.Actions")
	r.needs(a.Events, "world/load-order, hooks, untouched-saved", "Live.Observe")
	if r.needs(a.Can(target.OpDisableMod), "world/mod-namespace", "Live.DisableMod") {
		r.needs(a.Losses, "world/mod-loss-unreported", "Live.Losses")
	}
	planned := slices.Concat(
		[]moves{nil, r.everyAction()},
		r.forEachAction(2, func(first, _ oracles.Move) moves { return moves{first} }),
		r.forEachAction(1, func(first, _ oracles.Move) moves { return moves{first, saveInFull, loadLatest} }),
		r.forEachAction(2, func(_, second oracles.Move) moves { return r.everyAction(second) }),
	)
	explained := r.failsRoundTrip()
	err := r.hearAll(ctx, "world", r.plays(checkWorld, 16, planned...))
	if explained {
		r.leads = slices.DeleteFunc(r.leads, func(l *lead) bool { return l.Rule == finding.WorldLost || l.Rule == finding.WorldRefused })
		r.skip("world/lost, refused", "", "they would repeat what the round trip found; mend that first")
	}
	return err
}

// failsRoundTrip reports whether today's plain saves have already shown an error that fails the gate.
func (r *run) failsRoundTrip() bool {
	return slices.ContainsFunc(r.leads, func(l *lead) bool {
		return l.Family() == "roundtrip" && l.Version == r.current().Label && !r.excuses.acceptsLead(l)
	})
}

func (r *run) checkIncremental(ctx context.Context) error {
	a := r.game.Target.Abilities()
	if !r.needs(a.Can(target.OpSaveChanges), "incremental", "Live.SaveChanges") || !r.needs(a.Can(target.OpAct), "incremental", "Live.Actions") {
		return nil
	}
	loadFirst := oracles.Move{Op: target.OpLoad, Which: 1}
	jobs := r.plays(checkIncremental, 12, slices.Concat(
		[]moves{nil},
		r.forEachAction(3, func(first, _ oracles.Move) moves { return moves{saveChanges, first} }),
		r.forEachAction(2, func(_, second oracles.Move) moves { return r.everyAction(saveChanges, second) }),
		// The same counter is reached again, with another state.
		r.forEachAction(2, func(first, second oracles.Move) moves {
			return r.everyAction(saveChanges, first, saveChanges, loadFirst, second)
		}),
	)...)
	if r.needs(a.Objects && a.Events, "incremental/skipped, clean-walked", "Live.Objects with each one's Detection, and Live.Observe") {
		r.needs(a.Can(target.OpMark), "incremental/mark-ignored", "Live.Mark")
		inNewProcess := r.playing(checkDetection, r.everyAction())
		inNewProcess.Fresh = true
		jobs = slices.Concat(jobs, ready([]trial{inNewProcess}), r.plays(checkDetection, 64, nil))
	}
	return r.hearAll(ctx, "incremental", jobs)
}

// checkSlotWrites is silent about a game that does not run, since the other families say how to give one.
func (r *run) checkSlotWrites(ctx context.Context) error {
	a := r.game.Target.Abilities()
	if !a.Can(target.OpStart) {
		return nil
	}
	var jobs []job
	if r.needs(a.Can(target.OpBeginSave), "roundtrip/torn", "Live.BeginSave") && r.needs(a.Can(target.OpAct), "roundtrip/torn", "Live.Actions") {
		jobs = r.plays(checkBackground, 100, r.everyAction())
	}
	if r.config.Target.Serve == nil && r.needs(a.Can(target.OpSaveToDisk), "roundtrip/interrupted", "Live.SaveTo and Live.LoadFrom, in a Go game on Linux or macOS") {
		jobs = append(jobs, ready([]trial{r.playing(checkInterrupted, r.everyAction())})...)
	}
	return r.hearAll(ctx, "slots", jobs)
}
