package valid

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// checkLearned traces the versions that no hand-written schema describes.
func (s *Saves) checkLearned(ctx context.Context) error {
	return s.checkTraces(ctx, slices.DeleteFunc(s.tested(), func(v *project.Version) bool { return !s.runner.IsLearned(v.Label) }))
}

// checkDeclared says how far the stored saves were compared, and traces the other versions where that is wanted.
func (s *Saves) checkDeclared(ctx context.Context) error {
	var wanted []*project.Version
	for _, v := range slices.Backward(s.tested()) {
		s.noteUncompared(v)
		if !s.runner.IsLearned(v.Label) && s.wantsTrace(v) && s.runner.ShareOf(v).Leads() {
			wanted = append(wanted, v)
		}
	}
	return s.checkTraces(ctx, wanted)
}

// checkTraces runs several at once, as a trace mostly waits for one load before it chooses the next.
func (s *Saves) checkTraces(ctx context.Context, versions []*project.Version) error {
	r := s.runner
	versions = slices.DeleteFunc(versions, func(v *project.Version) bool { return v.Retired || !r.Wants(testcase.CheckFor(v).Family) })
	results, isWhole := make([]testcase.Result, len(versions)), make([]bool, len(versions))
	_, stopped := parallel.Do(ctx, r.Jobs, len(versions), func(i int) (err error) {
		results[i], err = r.Run(ctx, testcase.Case{Check: testcase.Traced, Case: oracles.Case{Version: versions[i].Label}})
		isWhole[i] = err == nil
		s.found.Preview(results[i])
		return err
	})
	for i, v := range versions {
		if !isWhole[i] && ctx.Err() == nil {
			break
		}
		if err := s.InEveryShard(v, func() error { return s.takeTrace(ctx, v, results[i], isWhole[i]) }); err != nil {
			return err
		}
	}
	return stopped
}

// takeTrace takes in what a version's trace shows.
func (s *Saves) takeTrace(ctx context.Context, v *project.Version, result testcase.Result, isWhole bool) (err error) {
	r, tally := s.runner, s.tallies[v]
	s.found.RecordTraced(result) // of an interrupted one too
	for hash := range r.TriedByTrace(v) {
		if r.IsLearned(v.Label) && !s.given[hash] {
			s.given[hash] = true
			tally.generated++
			tally.Count(testcase.CheckFor(v).Family)
		}
	}
	if !isWhole {
		return nil
	}
	tally.trace, err = r.Trace(ctx, v.Label)
	if err == nil && tally.trace.WasLate {
		r.Notes.HadNoTime("trace", v.Label, "all of it; each value of a stored save that does not come back was still looked into")
	}
	if err != nil || !r.IsLearned(v.Label) {
		return err
	}
	if r.ShareOf(v).Leads() {
		tally.Crashes = append(tally.Crashes, tally.trace.Crashes...)
	}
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

// glance shows early what the real saves lose, where the game starts once for each load and a whole trace takes minutes.
// It decides nothing: the traces find the same again.
func (s *Saves) glance(ctx context.Context) error {
	r := s.runner
	if r.Preview == nil || r.Abilities().LongLived || !r.Deadline.IsZero() {
		return nil
	}
	// The oldest have most to lose, and a fault of today's shows in them too.
	versions := slices.DeleteFunc(s.tested(), func(v *project.Version) bool { return !r.IsLearned(v.Label) || !r.Wants(testcase.CheckFor(v).Family) })
	slices.Reverse(versions)
	_, err := parallel.Do(ctx, r.Jobs, len(versions), func(i int) error {
		result, err := r.Glance(ctx, versions[i])
		if err == nil {
			s.found.Preview(result)
		}
		return err
	})
	return err
}
