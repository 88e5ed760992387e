package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/gate/damaged"
	"github.com/compatcheck/compatcheck/internal/gate/family"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
)

// A cutter shrinks a damaged save or entry, which no generator can: first to fewer edits, and then to fewer bytes.
type cutter struct {
	fuzzer *Fuzzer
	best   *fuzzCase
	seen   testcase.Failure
	budget int
}

const cutDown = ", and then cut down"

func (c *cutter) down(ctx context.Context) testcase.Failure {
	if c.best.strategy == intactCase {
		return c.seen
	}
	c.fuzzer.runner.Progress(fmt.Sprintf("shrinking %s %s", c.seen.Rule, c.seen.Path))
	if withEdits := c.best.withEdits; withEdits != nil {
		fuzz.Fewest(c.best.edits, func(fewer []hostile.Edit) bool { return c.fails(ctx, withEdits(fewer)) })
	}
	switch c.best.Check {
	case family.Entry:
		c.cutEntry(ctx)
	case damaged.Check:
		c.cutSave(ctx)
	}
	return c.seen
}

// fails makes a case the best so far, if it shows the cause under the same rule.
func (c *cutter) fails(ctx context.Context, candidate *fuzzCase) bool {
	if candidate == nil || c.budget <= 0 {
		return false
	}
	c.budget--
	r := c.fuzzer.runner
	result, _ := r.Run(ctx, candidate.toJudge())
	for _, f := range result.Verdict.Failures {
		if f.Rule == c.seen.Rule && f.Cause().Key() == c.seen.Cause().Key() && r.Policy.Waivers.CoverAlike(f.Finding, c.seen.Finding) {
			c.best, c.seen = candidate, result.Failure(f)
			return true
		}
	}
	return false
}

func (c *cutter) cutEntry(ctx context.Context) {
	whole, actions := c.best.attempt, c.best.Moves
	fuzz.Shorten([]byte(whole.Text), c.budget, func(text []byte) bool {
		shorter := whole
		shorter.Text = string(text)
		if len(text) < len(whole.Text) {
			shorter.What += cutDown
		}
		return c.fails(ctx, c.fuzzer.attempted(actions, shorter))
	})
}

// cutSave leaves alone a save that has to be refused, since that holds only for it as it is.
func (c *cutter) cutSave(ctx context.Context) {
	seed := c.best.seed
	record, _ := hostile.RecordIn(c.best.Detail, seed.Limits)
	index := slices.IndexFunc(c.best.Save, func(f formats.File) bool { return f.Name == record.File })
	if record.Demand != hostile.MustSurvive || index < 0 {
		return
	}
	original := seed.BaseSave
	original.Save = c.best.Save
	whole, rewrite := original.Bytes(index, true)
	fuzz.Shorten(whole, c.budget, func(data []byte) bool {
		a := rewrite(data)
		a.Mutation = record.Mutation
		if len(data) < len(whole) {
			a.What += cutDown
		}
		return c.fails(ctx, c.fuzzer.mutated(seed, a))
	})
}
