package damaged

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/schema"
)

// shrink looks for the smallest valid save that, damaged in the same way, fails in the same way.
func (s *search) shrink(ctx context.Context, m *mutation) (testcase.Failure, error) {
	const mostValues, costOfSlow = 400, 8
	best, source := *m.outcome.failure, s.runner.Source(m.base.version)
	if source == nil || !m.base.Value.Exists() || best.Case != nil || m.base.Save.Size() > testcase.LargeSave {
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
		seen, fails, err := s.stillFails(ctx, c, best)
		failure = err
		budget--
		if fails {
			best = seen
		}
		if m.Large || (fails && IsCostly(best.Failure)) {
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
func (s *search) stillFails(ctx context.Context, c testcase.Case, like testcase.Failure) (testcase.Failure, bool, error) {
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
	return seen, fails && s.causeOf(seen.Failure).Same(s.causeOf(like.Failure)), err
}
