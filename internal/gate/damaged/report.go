package damaged

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// report makes groups of the mutations that failed. Of each cause only the first is shrunk and confirmed, as only that is shown.
func (s *search) report(ctx context.Context) error {
	const mostShrunk = 12
	failed := slices.DeleteFunc(slices.Clone(s.mutations), func(m *mutation) bool {
		return m.outcome.failure == nil || s.validSaveShowed(m.outcome.failure.Failure) || s.traceShowed(m)
	})
	slices.SortStableFunc(failed, func(a, b *mutation) int {
		return cmp.Or(b.base.version.Index-a.base.version.Index, strings.Count(a.Pattern, "/")-strings.Count(b.Pattern, "/"))
	})
	s.crashesOnAll = !s.runner.IsSharded() && s.answers().CatchesNothing()
	causes := s.byCause(failed)
	firsts := make([]*triage.Group, len(causes))
	for i, alike := range causes {
		firsts[i] = alike[0].group()
	}
	_, err := parallel.Do(ctx, s.runner.Jobs, min(len(causes), mostShrunk), func(i int) error {
		isByChance, err := s.isByChance(ctx, causes[i])
		if err != nil {
			return err
		}
		if isByChance {
			makeWarnings(causes[i])
			firsts[i] = causes[i][0].group()
			return nil
		}
		small, err := s.shrink(ctx, causes[i][0])
		if err != nil {
			return err
		}
		// If the small one does not repeat, the first is confirmed with all other groups.
		small, repeats, err := s.found.Again(ctx, small)
		if repeats {
			firsts[i] = triage.NewGroup(small)
			firsts[i].Confirmed, firsts[i].Shrunk = true, true
		}
		return err
	})
	for i, alike := range causes {
		s.add(firsts[i], alike)
	}
	return err
}

// group returns a mutation's failure as it was seen.
func (m *mutation) group() *triage.Group {
	g := triage.NewGroup(*m.outcome.failure)
	g.Shrunk, g.CaseID = true, m.id()
	return g
}

// validSaveShowed reports whether a valid save has already failed in the same way.
func (s *search) validSaveShowed(f oracles.Failure) bool {
	return s.found.Any(func(g *triage.Group) bool {
		earlier := g.Best()
		switch {
		case earlier.Rule.Fault() != f.Rule.Fault():
			return false
		case earlier.Rule == finding.RoundTripFileChanged:
			return !s.found.Accepts(g)
		case !earlier.Fatal:
			return false
		case earlier.Output == f.Output && f.Output != "":
			return true
		}
		// A hang or a bare exit code could have any cause, so one that is accepted stands for no other.
		return !s.found.Accepts(g) && (f.IsHang() || earlier.Cause().Same(f.Cause()))
	})
}

// traceShowed reports whether a mix of real values runs away, where the trace has found the one value that does.
func (s *search) traceShowed(mix *mutation) bool {
	runsAway := func(m *mutation) bool {
		return m.Name == nearReal && m.outcome.failure != nil && m.outcome.failure.Rule.IsRunaway()
	}
	return mix.Blind && runsAway(mix) && slices.ContainsFunc(s.mutations, func(m *mutation) bool {
		return !m.Blind && m.base.version == mix.base.version && runsAway(m)
	})
}

func (s *search) answers() (a related.Answers) {
	for _, m := range s.mutations {
		switch f := m.outcome.failure; {
		case f != nil && m.crashedLoader(f.Failure):
			a.Add(related.Answers{Crashes: 1, CrashesOnEmpty: m.Breach == hostile.Empty})
		case f == nil && m.outcome.fits && !m.outcome.accepted:
			a.Refusals++
		}
	}
	return a
}

// causeOf makes one cause of all the crashes of a game that catches nothing.
func (s *search) causeOf(m *mutation, f oracles.Failure) finding.Cause {
	if s.isUncaught(m, f) {
		return related.Uncaught
	}
	return f.Cause()
}

func (s *search) isUncaught(m *mutation, f oracles.Failure) bool {
	return s.crashesOnAll && m.crashedLoader(f)
}

// crashedLoader reports whether a failure is a crash on damage, before any play.
func (m *mutation) crashedLoader(f oracles.Failure) bool {
	return f.Rule == finding.HostileCrash && f.Steps == nil && !m.isOrdinary
}

// leaderOf returns the ordinary save that crashes at a mutation's place, as one place has one finding. Else it returns the mutation.
func leaderOf(m *mutation, ordinary []*mutation) *mutation {
	f := m.outcome.failure
	i := slices.IndexFunc(ordinary, func(o *mutation) bool { return o.outcome.failure.Rule == f.Rule && o.outcome.failure.Path == f.Path })
	if i < 0 {
		return m
	}
	return ordinary[i]
}

// byCause leaves out a blind mutation where an aimed one shows the same.
func (s *search) byCause(failed []*mutation) [][]*mutation {
	var causes [][]*mutation
	indexes := map[string]int{}
	ordinary := slices.DeleteFunc(slices.Clone(failed), func(m *mutation) bool { return !m.isOrdinary })
	others := slices.DeleteFunc(slices.Clone(failed), func(m *mutation) bool { return m.isOrdinary })
	for _, m := range slices.Concat(ordinary, others) {
		leader := m
		if s.isUncaught(m, m.outcome.failure.Failure) {
			leader = leaderOf(m, ordinary)
		}
		key := s.causeOf(leader, leader.outcome.failure.Failure).Key()
		if _, isThere := indexes[key]; !isThere {
			indexes[key] = len(causes)
			causes = append(causes, nil)
		}
		causes[indexes[key]] = append(causes[indexes[key]], m)
	}
	for i, alike := range causes {
		if aimed := slices.DeleteFunc(slices.Clone(alike), func(m *mutation) bool { return m.Blind }); len(aimed) > 0 {
			causes[i] = aimed
		}
	}
	return causes
}

// add takes in the mutations of one cause, of which the first already has its group.
func (s *search) add(first *triage.Group, alike []*mutation) {
	seen := alike[0].outcome.failure.Failure
	if s.isUncaught(alike[0], seen) {
		s.answers().SayUncaught(&first.Finding, target.AdviserFor(s.runner.Game.Target).HowToRefuse())
	}
	first.CaseID = alike[0].id()
	groups := []*triage.Group{first}
	for _, m := range alike[1:] {
		g := m.group()
		g.Confirmed = first.Confirmed
		groups = append(groups, g)
	}
	// A known cause is still the same where a new field shows it, but not on damage that the game used to stand.
	known := slices.IndexFunc(groups, s.found.IsKnown)
	for i, g := range groups {
		g.Cause = new(s.causeOf(alike[0], seen))
		g.Turn, g.IsBlind, g.IsOfLoader = alike[i].turn, alike[i].Blind, alike[0].crashedLoader(seen)
		if known >= 0 && !s.found.IsKnown(g) && !s.runner.Policy.Baseline.WasTried(g.CaseID) {
			g.SameCauseAs = groups[known]
		}
		if i == 0 || first.Confirmed || (s.found.Accepts(first) && !s.found.Accepts(g)) {
			s.found.Add(g)
		}
	}
}

// shrink looks for the smallest valid save that, damaged in the same way, fails in the same way.
func (s *search) shrink(ctx context.Context, m *mutation) (testcase.Failure, error) {
	const mostValues, costOfSlow = 400, 8
	best, source := *m.outcome.failure, s.runner.Source(m.base.version)
	if IsCostly(best.Failure) && m.Edit == nil {
		return best, nil // what makes it costly is no part of its value
	}
	if source == nil || !m.base.Value.Exists() || best.Case != nil || m.base.Save.Size() > testcase.LargeSave || s.runner.IsLate() {
		return best, nil
	}
	budget := s.found.ShrinkBudget() / 4
	var failure error
	s.runner.Progress(fmt.Sprintf("version %s: shrinking %s %s", m.base.version.Label, best.Rule, best.Path))
	source.Minimize(m.base.Value, mostValues, func(value schema.Value) bool {
		if budget <= 0 || failure != nil {
			return false
		}
		c, applies := s.sameMutation(ctx, m, value)
		if !applies {
			return false
		}
		c.Thorough = best.Test.Thorough
		seen, fails, err := s.stillFails(ctx, m, c, best)
		failure = err
		budget--
		if fails {
			best = seen
		}
		if m.Large || IsCostly(best.Failure) {
			budget -= s.found.ShrinkBudget() / 2 / costOfSlow
		}
		return fails
	})
	return best, failure
}

// sameMutation returns the case of a mutation of another value, if that has a place for it.
func (s *search) sameMutation(ctx context.Context, m *mutation, value schema.Value) (testcase.Case, bool) {
	smaller := *m.base
	smaller.BaseSave = Written(ctx, s.runner.Game, smaller.version, value)
	if smaller.Save == nil {
		return testcase.Case{}, false
	}
	list := smaller.FieldMutants
	if m.Edit == nil {
		list = smaller.FileMutants
	}
	for _, a := range list() {
		if a.Name == m.Name && a.Pattern == m.Pattern && a.Demand == m.Demand {
			save, err := a.Make()
			return smaller.Case(a, save), !errors.Is(err, hostile.ErrDoesNotFit)
		}
	}
	return testcase.Case{}, false
}

// stillFails does not wait out a hang. The result is confirmed in full.
func (s *search) stillFails(ctx context.Context, m *mutation, c testcase.Case, like testcase.Failure) (testcase.Failure, bool, error) {
	brief := ctx
	if like.IsHang() {
		var cancel context.CancelFunc
		brief, cancel = context.WithTimeout(ctx, max(3*s.runner.Slowest(), 300*time.Millisecond))
		defer cancel()
	}
	result, err := s.runner.Run(brief, c)
	if brief.Err() != nil && ctx.Err() == nil {
		like.Test, like.Input = c, c.Save
		return like, true, nil
	}
	seen, fails := s.found.Repeated(result, like.Failure)
	return seen, fails && s.causeOf(m, seen.Failure).Same(s.causeOf(m, like.Failure)), err
}
