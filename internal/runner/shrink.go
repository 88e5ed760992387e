package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

// largeSave is the size past which a save is slow to handle.
const largeSave = 128 << 10

// A probe asks whether variations of a failing case still fail in the same way.
type probe struct {
	*run
	ctx   context.Context //nolint:containedctx // the generator's callbacks take none
	seen  sighting
	err   error
	waits int
	// While blaming, to fail in another way is no cure.
	blaming, failedOtherwise bool
}

// mostWaits is how many times a probe sits through a failure that takes long.
const mostWaits = 10

func (r *run) newProbe(ctx context.Context, s sighting, fresh bool) *probe {
	s.Fresh = fresh
	// A second cycle doubles the cost, and only some failures need it.
	s.Thorough = s.Thorough && s.Family() == "roundtrip" && s.Rule != finding.RoundTripLost
	return &probe{run: r, ctx: ctx, seen: s}
}

func (p *probe) stillFails(t trial) bool {
	if p.err != nil || p.waits == mostWaits {
		return p.blaming
	}
	ctx := p.ctx
	if slowest := time.Duration(p.slowest.Load()); isHang(p.seen.Failure) && slowest > 0 {
		// Waiting out the timeout each time would take minutes. The result is confirmed in full.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, process.Allowance(max(3*slowest, 400*time.Millisecond), t.Value.Size()))
		defer cancel()
	}
	h, err := p.hear(ctx, t)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) && p.ctx.Err() == nil {
		p.waits++
		return true
	}
	if f, fatal := h.fatal(); fatal && takesLong(f) {
		p.waits++
	}
	found, ok := p.shows(h, p.seen.Failure)
	p.err = err
	if p.blaming {
		p.failedOtherwise = p.failedOtherwise || (h.endsBatch() && !ok)
		return h.endsBatch()
	}
	return ok && (p.seen.FoundAt == "" || found.FoundAt == p.seen.FoundAt)
}

func (p *probe) failsWith(v schema.Value) bool { return p.stillFails(p.seen.withValue(v)) }

// shrinkBudget is how many times the game may be asked while one finding is shrunk.
func (r *run) shrinkBudget() int {
	if r.game.Target.Abilities().LongLived {
		return 400
	}
	return 120
}

// shrink returns the smallest case found that fails as s does, or s itself.
func (r *run) shrink(ctx context.Context, s sighting, budget int) (sighting, error) {
	if s.isScripted() {
		return r.shrinkMoves(ctx, s, budget)
	}
	// A warm process is far cheaper. If what it had served misled the search, the result does not repeat.
	small, repeats, err := r.shrinkWith(ctx, r.newProbe(ctx, s, false), s, budget)
	if err == nil && !repeats && r.game.Target.Abilities().LongLived && !isHang(s.Failure) {
		small, _, err = r.shrinkWith(ctx, r.newProbe(ctx, s, true), s, budget)
	}
	return small, err
}

func (r *run) shrinkMoves(ctx context.Context, s sighting, budget int) (sighting, error) {
	if s.minimal || len(s.Moves) == 0 {
		return s, nil
	}
	r.Progress(fmt.Sprintf("shrinking the play for %s %s", s.Rule, s.Path))
	p := r.newProbe(ctx, s, false)
	p.seen.Moves = shortest(s.Moves, budget, func(sequence moves) bool {
		t := p.seen.trial
		t.Moves = sequence
		return p.stillFails(t)
	})
	small, repeats, err := r.again(ctx, p.seen)
	err = errors.Join(p.err, err)
	if !repeats {
		return s, err
	}
	return small, err
}

func (r *run) shrinkWith(ctx context.Context, p *probe, s sighting, budget int) (small sighting, repeats bool, err error) {
	const budgetWhileLarge = 24
	if s.minimal || !r.isShrinkable(s.trial) || (s.Save != nil && !p.failsWith(s.Value)) {
		return s, true, p.err // only the stored bytes show it
	}
	r.Progress(fmt.Sprintf("version %s: shrinking %s %s", s.trial.Version, s.Rule, s.Path))
	source, value := r.sources[r.version(s.trial.Version)], s.Value
	if s.size() > largeSave {
		value = source.Minimize(value, min(budget, budgetWhileLarge), p.failsWith)
	}
	if value.Size() <= largeSave {
		value = source.Minimize(value, budget, p.failsWith)
	}
	p.seen.trial = p.seen.withValue(value)
	if s.before.Exists() && s.beforeVersion != "" {
		withBefore := func(v schema.Value) trial {
			t := p.seen.trial
			t.before, t.Before = v, nil
			return t
		}
		p.seen.trial = withBefore(r.sources[r.version(s.beforeVersion)].Minimize(s.before, budget, func(v schema.Value) bool { return p.stillFails(withBefore(v)) }))
	}
	small, repeats, err = r.again(ctx, p.seen)
	err = errors.Join(p.err, err)
	if !repeats {
		return s, false, err
	}
	return small, true, err
}

// diagnose shrinks a case that the game failed outright, and finds the values that make it fail.
func (r *run) diagnose(ctx context.Context, s *source, h hearing) (*lead, []generators.Trigger, error) {
	failure, _ := h.fatal()
	if h.check == checkForward && h.Version == r.current().Label && r.wants("roundtrip") {
		// If today's own save of the same state fails too, the fault is not about old saves.
		t := h.withValue(h.Value)
		t.check = checkRoundTrip
		if own, err := r.hear(ctx, t); err == nil && own.endsBatch() {
			h = own
			failure, _ = h.fatal()
		}
	}
	seen, confirmed := h.sighting(failure), isHang(failure) // a hang is confirmed once it is small
	var err error
	if !confirmed {
		seen, confirmed, err = r.again(ctx, seen)
		if !confirmed {
			return &lead{Finding: failure.Finding, sightings: []sighting{h.sighting(failure)}}, nil, err
		}
	}
	budget := r.shrinkBudget()
	if seen, err = r.shrink(ctx, seen, budget); err != nil {
		return nil, nil, err
	}
	found := &lead{Finding: seen.Finding, sightings: []sighting{seen}, confirmed: seen.Fresh, shrunk: true}
	if isHang(failure) && !found.confirmed && !seen.minimal && seen.file == "" && seen.size() > largeSave {
		r.blameSize(found)
		return found, nil, nil
	}
	if seen.file != "" || (!found.confirmed && !seen.minimal) {
		return found, nil, nil
	}
	p := r.newProbe(ctx, seen, false)
	p.blaming = true
	if seen.size() > largeSave {
		budget, r.failsWhenLarge = 0, found
	}
	triggers := s.Blame(seen.Value, budget/2, p.failsWith)
	if len(triggers) == 0 && p.failedOtherwise {
		// The smallest save shows a second fault too, so a change of failure has to count as a cure.
		p.blaming = false
		triggers = s.Blame(seen.Value, budget/2, p.failsWith)
	}
	const mostShown = 4
	for _, t := range triggers[:min(len(triggers), mostShown)] {
		found.Needs = append(found.Needs, strings.TrimSpace(t.Path+" = "+t.Value.Brief()))
	}
	if len(triggers) > 0 {
		found.Path, found.File = triggers[0].Pattern, formats.FileAt(r.version(seen.trial.Version).Schema.Root, triggers[0].Path)
	}
	return found, triggers, p.err
}

// blameSize rewords a hang that smaller saves show only as slowness, and spares the run more of the kind.
func (r *run) blameSize(l *lead) {
	r.smallOnly = true
	l.Rule, l.Severity, l.confirmed = l.Family().Rule(finding.Slow), finding.Warning, true
	l.Message = fmt.Sprintf("The game did not finish a valid save of %d KB in time. It finishes smaller ones, so it seems slow and not stuck.", l.best().size()>>10)
	l.Fix = "look for work that grows with the square of a list's length, or bound the list with `length`"
	r.skip("large saves", "", "generated saves above %d KB were left out once one had timed out", largeSave>>10)
}
