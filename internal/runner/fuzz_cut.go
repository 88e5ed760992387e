package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/fuzz"
)

// A cutter shrinks a damaged save or entry, which no generator can: first to fewer edits, and then to fewer bytes.
type cutter struct {
	*Fuzzer
	cause  string
	best   *specimen
	seen   sighting
	budget int
}

const cutDown = ", and then cut down"

func (c *cutter) down(ctx context.Context) sighting {
	if c.best.way == intactCase {
		return c.seen
	}
	c.Progress(fmt.Sprintf("shrinking %s %s", c.seen.Rule, c.seen.Path))
	if withEdits := c.best.withEdits; withEdits != nil {
		fuzz.Fewest(c.best.edits, func(fewer []hostile.Edit) bool { return c.fails(ctx, withEdits(fewer)) })
	}
	switch c.best.check {
	case checkEntry:
		c.cutEntry(ctx)
	case checkHostileSave:
		c.cutSave(ctx)
	}
	return c.seen
}

// fails makes a specimen the best so far, if it shows the cause under the same rule.
func (c *cutter) fails(ctx context.Context, s *specimen) bool {
	if s == nil || c.budget <= 0 {
		return false
	}
	c.budget--
	h, _ := c.hear(ctx, s.toJudge())
	for _, f := range h.verdict.Failures {
		if f.Rule == c.seen.Rule && causeOf(f) == c.cause && c.waivedAlike(f.Finding, c.seen.Finding) {
			c.best, c.seen = s, h.sighting(f)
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
		return c.fails(ctx, c.attempted(actions, shorter))
	})
}

// cutSave leaves alone a save that has to be refused, since that holds only for it as it is.
func (c *cutter) cutSave(ctx context.Context) {
	b := c.best.base
	charge, _ := hostile.ChargeIn(c.best.Detail, b.Limits)
	index := slices.IndexFunc(c.best.Save, func(f formats.File) bool { return f.Name == charge.File })
	if charge.Demand != hostile.MustSurvive || index < 0 {
		return
	}
	damaged := b.Subject
	damaged.Save = c.best.Save
	whole, rewrite := damaged.Bytes(index, true)
	fuzz.Shorten(whole, c.budget, func(data []byte) bool {
		a := rewrite(data)
		a.Mutation = charge.Mutation
		if len(data) < len(whole) {
			a.What += cutDown
		}
		return c.fails(ctx, c.attacked(b, a))
	})
}
