package triage

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

// MostWaits is how many times a shrinker sits through a failure that takes long.
const MostWaits = 10

// A probe asks whether variations of a failing case still fail in the same way.
type probe struct {
	triage *Triage
	ctx    context.Context //nolint:containedctx // the generator's callbacks take none
	seen   testcase.Failure
	err    error
	waits  int
	// anyFatal makes every outright failure count, and failedOtherwise is set once one of another kind has.
	anyFatal, failedOtherwise bool
}

func (t *Triage) newProbe(ctx context.Context, f testcase.Failure, fresh bool) *probe {
	f.Test.Fresh = fresh
	// A second cycle doubles the cost, and only some failures need it.
	f.Test.Thorough = f.Test.Thorough && f.Family() == finding.RoundTrip && f.Rule != finding.RoundTripLost
	return &probe{triage: t, ctx: ctx, seen: f}
}

func (p *probe) stillFails(c testcase.Case) bool {
	if p.err != nil || p.waits == MostWaits {
		return p.anyFatal
	}
	ctx := p.ctx
	if slowest := p.triage.runner.Slowest(); p.seen.IsHang() && slowest > 0 {
		// Waiting out the timeout each time would take minutes. The result is confirmed in full.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, process.Allowance(max(3*slowest, 400*time.Millisecond), c.Value.Size()))
		defer cancel()
	}
	result, err := p.triage.runner.Run(ctx, c)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) && p.ctx.Err() == nil {
		p.waits++
		return true
	}
	p.err = err
	if f, isFatal := result.Fatal(); isFatal && f.TakesLong() {
		p.waits++
	}
	found, repeats := p.triage.Repeated(result, p.seen.Failure)
	// Else a crash would shrink into any simpler one with the same exception, and be lost.
	repeats = repeats && !found.Cause().IsElsewhere(p.seen.Cause())
	if p.anyFatal {
		p.failedOtherwise = p.failedOtherwise || (result.FailedOutright() && !repeats)
		return result.FailedOutright()
	}
	return repeats && (p.seen.FoundAt == "" || found.FoundAt == p.seen.FoundAt)
}

func (p *probe) failsWith(v schema.Value) bool { return p.stillFails(p.seen.Test.WithValue(v)) }

// confirmed returns the probe's case if that fails in a fresh process, and else the failure that it started from.
func (p *probe) confirmed(original testcase.Failure) (testcase.Failure, bool, error) {
	small, repeats, err := p.triage.Again(p.ctx, p.seen)
	if !repeats {
		small = original
	}
	return small, repeats, errors.Join(p.err, err)
}

// ShrinkBudget is how many times the game may be asked while one finding is shrunk.
func (t *Triage) ShrinkBudget() int {
	if t.runner.Abilities().LongLived {
		return 400
	}
	return 120
}

// IsShrinkable reports whether a case has a valid value, and a generator to make it smaller.
func (t *Triage) IsShrinkable(c testcase.Case) bool {
	v := t.runner.Versions.Find(c.Version)
	return t.runner.Source(v) != nil && c.Value.Exists() && (c.Save == nil || v.Schema.Validate(c.Value) == nil)
}

func (t *Triage) sourceOf(c testcase.Case) *testcase.Source {
	return t.runner.Source(t.runner.Versions.Find(c.Version))
}

// Shrink returns the smallest case found that fails as f does, or f itself.
func (t *Triage) Shrink(ctx context.Context, f testcase.Failure, budget int) (testcase.Failure, error) {
	if f.Test.IsScripted() {
		small, err := t.shrinkMoves(ctx, f, budget)
		if err == nil && small.Test.Check.Plays && !small.Test.Real {
			small, _, err = t.shrinkValue(t.newProbe(ctx, small, false), small, budget) // of the generated save that play starts from
		}
		return small, err
	}
	if f.Rule == finding.RoundTripLeak && t.runner.IsLearned(f.Test.Version) {
		const budgetOfRealLeak = 12 // each try starts the game twice, and a real save has too many values to get far
		budget = min(budget, budgetOfRealLeak)
	}
	// A warm process is far cheaper. If what it had served misled the search, the result does not repeat.
	small, repeats, err := t.shrinkValue(t.newProbe(ctx, f, false), f, budget)
	if err == nil && !repeats && t.runner.Abilities().LongLived && !f.IsHang() {
		small, _, err = t.shrinkValue(t.newProbe(ctx, f, true), f, budget)
	}
	return small, err
}

func (t *Triage) shrinkMoves(ctx context.Context, f testcase.Failure, budget int) (testcase.Failure, error) {
	if f.Test.Minimal || len(f.Test.Moves) == 0 {
		return f, nil
	}
	t.runner.Progress(fmt.Sprintf("shrinking the play for %s %s", f.Rule, f.Path))
	p := t.newProbe(ctx, f, false)
	if !p.stillFails(p.seen.Test) {
		p, budget = t.newProbe(ctx, f, true), budget/16 // only new processes show it, and they are slow to start
	}
	p.seen.Test.Moves = play.Shorten(f.Test.Moves, budget, func(sequence play.Moves) bool {
		c := p.seen.Test
		c.Moves = sequence
		return p.stillFails(c)
	})
	small, _, err := p.confirmed(f)
	return small, err
}

func (t *Triage) shrinkValue(p *probe, f testcase.Failure, budget int) (small testcase.Failure, repeats bool, err error) {
	const budgetWhileLarge = 24
	if f.Test.Minimal || !t.IsShrinkable(f.Test) {
		return f, true, nil
	}
	if f.Test.Save != nil && !p.failsWith(f.Test.Value) {
		return f, true, p.err // only the stored bytes show it
	}
	t.runner.Progress(fmt.Sprintf("version %s: shrinking %s %s", f.Test.Version, f.Rule, f.Path))
	source, value := t.sourceOf(f.Test), f.Test.Value
	if f.Size() > testcase.LargeSave {
		value = source.Minimize(value, min(budget, budgetWhileLarge), p.failsWith)
	}
	if value.Size() <= testcase.LargeSave {
		value = source.Minimize(value, budget, p.failsWith)
	}
	p.seen.Test = p.seen.Test.WithValue(value)
	if f.Test.BeforeValue.Exists() {
		withBefore := func(v schema.Value) testcase.Case {
			c := p.seen.Test
			c.BeforeValue, c.Before = v, nil
			return c
		}
		today := t.runner.Source(t.runner.Versions.Current())
		before := today.Minimize(f.Test.BeforeValue, budget, func(v schema.Value) bool { return p.stillFails(withBefore(v)) })
		p.seen.Test = withBefore(before)
	}
	return p.confirmed(f)
}

// Diagnose shrinks a case that the game failed outright, and finds the values that make it fail.
func (t *Triage) Diagnose(ctx context.Context, result testcase.Result) (*Group, []generators.Trigger, error) {
	result = t.asTodaysOwn(ctx, result)
	fatal, _ := result.Fatal()
	seen := result.Failure(fatal)
	if !fatal.IsHang() { // a hang is confirmed once it is small
		again, repeats, err := t.Again(ctx, seen)
		if !repeats {
			return NewGroup(seen), nil, err
		}
		seen = again
	}
	seen, err := t.Shrink(ctx, seen, t.ShrinkBudget())
	if err != nil {
		return nil, nil, err
	}
	g := NewGroup(seen)
	g.Confirmed, g.Shrunk = seen.Test.Fresh, true
	isSettled := g.Confirmed || seen.Test.Minimal
	switch {
	case seen.Test.File != "":
	case isSettled:
		triggers, err := t.blame(ctx, g)
		return g, triggers, err
	case fatal.IsHang() && seen.Size() > testcase.LargeSave:
		g.becomeSlow()
	}
	return g, nil, nil
}

// asTodaysOwn returns the failure of today's own save of the same state, if that fails too, as the fault is then not about old saves.
func (t *Triage) asTodaysOwn(ctx context.Context, result testcase.Result) testcase.Result {
	if result.Check != testcase.Forward || result.Version != t.runner.Versions.Current().Label || !t.runner.Wants(finding.RoundTrip) {
		return result
	}
	own, err := t.runner.Run(ctx, result.WithValue(result.Value).As(testcase.RoundTrip))
	if err != nil || !own.FailedOutright() {
		return result
	}
	return own
}

// blame gives a group the path of the value that its failure needs. A large save gets only a few tries.
func (t *Triage) blame(ctx context.Context, g *Group) ([]generators.Trigger, error) {
	const mostShown, triesOfLarge = 4, 3
	seen, budget := g.Best(), t.ShrinkBudget()/2
	if seen.Size() > testcase.LargeSave {
		budget, g.NeedsLargeSave = triesOfLarge, true
	}
	// A value is not to blame if the game only fails in another way without it.
	p := t.newProbe(ctx, seen, false)
	p.anyFatal = true
	triggers := t.sourceOf(seen.Test).Blame(seen.Test.Value, budget, p.failsWith)
	if len(triggers) == 0 && p.failedOtherwise {
		// The smallest save shows a second fault too, so that test blames nothing.
		p.anyFatal = false
		triggers = t.sourceOf(seen.Test).Blame(seen.Test.Value, budget, p.failsWith)
	}
	for _, trigger := range triggers[:min(len(triggers), mostShown)] {
		g.Needs = append(g.Needs, strings.TrimSpace(trigger.Path+" = "+trigger.Value.Brief()))
	}
	if len(triggers) > 0 {
		g.Path = triggers[0].Pattern
		g.needsLongText = triggers[0].IsLongText()
		g.File = formats.FileAt(t.runner.Versions.Find(seen.Test.Version).Schema.Root, triggers[0].Path)
	}
	return triggers, p.err
}

// becomeSlow rewords a hang that smaller saves show only as slowness.
func (g *Group) becomeSlow() {
	g.Rule, g.Severity, g.Confirmed = g.Family().Rule(finding.Slow), finding.Warning, true
	g.Message = fmt.Sprintf("The game did not finish a valid save of %d KB in time. It finishes smaller ones, so it seems slow and not stuck.", g.Best().Size()>>10)
	g.Fix = "look for work that grows with the square of a list's length, or bound the list with `length`"
}
