package valid

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// checkTrace traces a version, and takes in what that shows.
func (s *Saves) checkTrace(ctx context.Context, v *project.Version) error {
	r, tally := s.runner, s.tallies[v]
	if v.Retired || !r.Wants(testcase.CheckFor(v).Family) {
		return nil
	}
	result, err := r.Run(ctx, testcase.Case{Check: testcase.Traced, Case: oracles.Case{Version: v.Label}})
	if err != nil && ctx.Err() == nil {
		return err
	}
	s.found.RecordTraced(result) // of an interrupted one too
	for hash := range r.TriedByTrace(v) {
		if r.IsLearned(v.Label) && !s.given[hash] {
			s.given[hash] = true
			tally.generated++
			tally.Count(testcase.CheckFor(v).Family)
		}
	}
	if err != nil {
		return err
	}
	tally.trace, err = r.Trace(ctx, v.Label)
	if err != nil || !r.IsLearned(v.Label) {
		return err
	}
	tally.Crashes = append(tally.Crashes, tally.trace.Crashes...)
	if tally.trace.IsCutShort {
		r.Notes.Skip("trace", v.Label, "its saves are so large, or so much of them changes, that some places are left unchecked")
	}
	return nil
}

// wantsTrace reports whether a version with a hand-written schema is traced too: for its record, or to show in the report.
func (s *Saves) wantsTrace(v *project.Version) bool {
	isSlow := func(g *triage.Group) bool { return g.Best().TakesLong() }
	return s.runner.HasRecord(v) || (s.runner.ForReport && !s.tallies[v].Stopped && !s.found.Any(isSlow))
}

// noteCrash hands a changed save that the game broke down on to the hostile checks. It reports whether the result was one.
func (q *queue) noteCrash(f finished) bool {
	if !slices.ContainsFunc(f.Verdict.Failures, func(failure oracles.Failure) bool { return failure.Family() == finding.Hostile }) {
		return false
	}
	if len(q.tally.Crashes) == 0 || q.tally.Crashes[len(q.tally.Crashes)-1].Path != "" {
		q.tally.Crashes = append(q.tally.Crashes, trace.Crash{What: oracles.MixedSave, Save: f.Verdict.Save})
	}
	if slices.ContainsFunc(f.Verdict.Failures, oracles.Failure.TakesLong) {
		q.tally.isTooSlow = true
	}
	return true
}

// PlacesOf returns a trace as results give it.
func PlacesOf(t *trace.Trace) (places []reports.Place) {
	for _, p := range t.Places {
		places = append(places, reports.Place{Path: p.Path, Fate: reports.Fate(p.Fate), To: p.To, Why: p.Why})
	}
	return places
}

// coverageOfTrace counts the places whose fate is known.
func coverageOfTrace(t *trace.Trace) *reports.Coverage {
	coverage := &reports.Coverage{Fields: reports.Count{Total: len(t.Places)}}
	for _, p := range t.Places {
		if p.Fate == trace.Unchecked {
			coverage.Missed = append(coverage.Missed, p.Path+": "+p.Why)
		} else {
			coverage.Fields.Covered++
		}
	}
	return coverage
}
