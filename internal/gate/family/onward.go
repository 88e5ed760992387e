package family

import (
	"cmp"
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

// The checks of play after a load.
var (
	playable      = testcase.Declare(testcase.Check{Name: "playable", Family: finding.Play, Oracle: oracles.Playable, Plays: true})
	continuation  = testcase.Declare(testcase.Check{Name: "continuation", Family: finding.Play, Oracle: oracles.Continuation, Plays: true})
	undisturbed   = testcase.Declare(testcase.Check{Name: "undisturbed", Family: finding.Play, Oracle: oracles.Undisturbed, Plays: true})
	deterministic = testcase.Declare(testcase.Check{Name: "deterministic", Family: finding.Play, Oracle: oracles.Deterministic, Plays: true})

	logged = testcase.Declare(testcase.Check{Name: "logged", Family: finding.Forward, Oracle: oracles.Logged})
)

func checkPlay(ctx context.Context, r *Run) error {
	if !r.needs(len(r.Abilities().Actions) > 0, "play", "Live.Actions", target.OpAct) {
		return nil
	}
	var jobs []testcase.Job
	for _, v := range r.responsiveVersions() {
		if !v.Retired {
			jobs = append(jobs, playableJobs(r, v)...)
		}
	}
	if r.Found.Any(func(g *triage.Group) bool { return g.Rule == finding.WorldRefused }) || r.failsRoundTrip() {
		defer r.dropRepeats(finding.PlayRefused)
	}
	return r.runAll(ctx, "play", append(jobs, testcase.Ready(continuationCases(r)...)...))
}

// playableJobs play on from each of a version's stored saves, and from a sample of its generated ones.
func playableJobs(r *Run, v *project.Version) (jobs []testcase.Job) {
	a := r.Abilities()
	orders := []play.Moves{play.AFew(a)}
	if len(a.Actions) > 1 {
		orders = append(orders, play.AFew(a))
		slices.Reverse(orders[1])
	}
	for _, moves := range orders {
		for _, stored := range v.Saves {
			jobs = append(jobs, func() (testcase.Case, error) { return r.PlayingFrom(v, stored, playable, moves), nil })
		}
		for i := range sampleSize(r, v) {
			c := r.planned(v, i).As(playable)
			c.Moves = moves
			jobs = append(jobs, testcase.Ready(c)...)
		}
	}
	return jobs
}

func sampleSize(r *Run, v *project.Version) int {
	const forCommands, forLongLived = 3, 12
	source := r.Source(v)
	switch {
	case source == nil || v.IsOpaque():
		return 0
	case !r.Abilities().LongLived || source.RealSize > testcase.LargeSave:
		return min(forCommands, source.Cases.Planned())
	}
	return min(forLongLived, source.Cases.Planned())
}

// continuationCases begin with one in new processes, which alone shows what a game keeps outside its state.
func continuationCases(r *Run) (cases []testcase.Case) {
	a, starts := r.Abilities(), r.Starts()
	if len(starts) == 0 {
		r.Notes.Skip(string(finding.PlayDiverges), "", "it needs a stored save to play on from")
		return nil
	}
	detail := oracles.PlayDetail(r.Found.UnsteadyPaths(), r.Valid.Tally(r.Versions.Current()).Varying())
	add := func(check *testcase.Check, start testcase.Case, before, after play.Moves) {
		start.Check, start.Moves = check, slices.Concat(before, play.Moves{play.SaveInFull}, after)
		start.Detail, start.Thorough, start.Fresh = detail, true, len(cases) == 0
		cases = append(cases, start)
	}
	for _, start := range starts {
		add(continuation, start, play.Rounds(a, 0, 2), play.Rounds(a, 2, 3))
	}
	first := starts[0]
	add(deterministic, first, nil, play.AtLeast(a, 24))
	add(undisturbed, first, play.Rounds(a, 0, 2), play.Rounds(a, 2, 3))
	if first.Save.Size() > testcase.LargeSave {
		return cases
	}
	add(continuation, first, play.OffBeat(a), play.AtLeast(a, 200))
	if !a.LongLived {
		return cases
	}
	add(continuation, first, nil, play.AFew(a))
	for _, pair := range play.ForEachAction(a, 2, func(first, second oracles.Move) play.Moves { return play.Moves{first, second} }) {
		add(continuation, first, pair[:1], play.OthersThen(a, pair[1]))
		add(undisturbed, first, pair[:1], play.OthersThen(a, pair[1]))
		// Each action also comes first after the load, before another can work out again what it reads.
		add(continuation, first, play.Rounds(a, pair[0].Which, 1), pair)
	}
	const casesEach, usualCases = 16, 500
	for i := range cmp.Or(r.Cases, usualCases) / casesEach {
		check := continuation
		if i%4 == 3 {
			check = undisturbed
		}
		add(check, starts[i%len(starts)], play.Acts(play.Draw(a, r.Seed, 2*i)), play.Acts(play.Draw(a, r.Seed, 2*i+1)))
	}
	return cases
}

// checkLogs gives the game a few saves of each old version.
func checkLogs(ctx context.Context, r *Run) error {
	most := 2
	if r.Abilities().LongLived {
		most = 16
	}
	var cases []testcase.Case
	for _, v := range r.responsiveVersions() {
		if v.IsCurrent || v.Retired {
			continue
		}
		// Players' saves come last, and say most.
		for _, stored := range v.Saves[max(0, len(v.Saves)-most):] {
			cases = append(cases, r.PlayingFrom(v, stored, logged, nil))
		}
		if len(v.Saves) == 0 && r.Source(v) != nil && !v.IsOpaque() {
			cases = append(cases, r.planned(v, testcase.Fullest).As(logged))
		}
	}
	return r.runAll(ctx, "logs", testcase.Ready(cases...))
}
