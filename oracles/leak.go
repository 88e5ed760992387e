package oracles

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// Leak checks that loading a save after another gives what loading it alone does.
func Leak(ctx context.Context, g *Game, c Case) (Verdict, error) {
	before, isConfirming := c.Before, c.Fresh
	c.Before, c.Fresh = nil, true
	alone, err := g.load(ctx, finding.RoundTrip, c)
	if err != nil || alone.Failures != nil {
		return Verdict{Save: alone.Save}, err // the other oracles report that
	}
	c.Save, c.Before = alone.Save, before
	// A game can take seconds to start, and one that is running has loaded other saves too. What only a first load leaves behind, today's saves show.
	if c.Version != g.Current.Label && g.Target.Abilities().LongLived && !isConfirming {
		c.Fresh = false
		if after, err := g.afterAnother(ctx, c, alone); err != nil || after.Failures == nil {
			return after, err
		}
		c.Fresh = true
	}
	return g.afterAnother(ctx, c, alone)
}

func (g *Game) afterAnother(ctx context.Context, c Case, alone Verdict) (Verdict, error) {
	after, err := g.load(ctx, finding.RoundTrip, c)
	const fix = "reset all state before a load, and replace the old file whole when saving"
	switch {
	case err != nil:
		return after, err
	case after.Failures != nil && after.Resaved == nil && !g.Target.Abilities().LongLived:
		return Verdict{Save: after.Save}, nil // a command need not be able to replace a file
	case after.Failures != nil:
		if first, err := g.load(ctx, finding.RoundTrip, Case{Version: c.Version, Save: c.Before, Fresh: true}); err != nil || first.Failures != nil {
			return Verdict{Save: after.Save}, err // it is the earlier save that fails
		}
		f := &after.Failures[0]
		f.Rule, f.Fix, f.Message = finding.RoundTripLeak, fix, "This save loads alone, but not after another. "+f.Message
		return after, nil
	case g.Current.Schema == nil || !alone.State.Exists():
		return after, nil
	}
	changes := g.compare(alone.State, after.State)
	if len(changes) == 0 {
		return after, nil
	}
	if changes, err = g.lessNoise(ctx, c, alone.State, changes); err != nil {
		return after, err
	}
	for _, d := range changes {
		f := g.differs(finding.RoundTripLeak, c.Version, d)
		f.Message, f.Fix = fmt.Sprintf("Loading a save after another keeps something of the first in %s.%s", subject(d), diagnosis(d, "")), fix
		after = after.with(f)
	}
	return after, nil
}

// lessNoise leaves out the changes that are not the earlier save's doing. Only for a fresh case does it start the game again to tell.
func (g *Game) lessNoise(ctx context.Context, c Case, alone schema.Value, changes []schema.Difference) (_ []schema.Difference, err error) {
	repeats := 1
	if g.isLearned(c.Version) {
		repeats = 10 // no schema says what is thrown for, and a coin often falls alike
		if changes, err = g.lessVarying(ctx, c, changes); err != nil {
			return nil, err
		}
	}
	c.Before = nil
	for ; c.Fresh && repeats > 0 && len(changes) > 0; repeats-- {
		again, err := g.load(ctx, finding.RoundTrip, c)
		if err != nil || again.Failures != nil {
			return nil, err
		}
		for _, noise := range g.compare(alone, again.State) {
			changes = slices.DeleteFunc(changes, func(d schema.Difference) bool { return d.Pattern == noise.Pattern })
		}
	}
	return changes, nil
}

// lessVarying goes by what the trace has seen to vary, as dice may fall alike in each new process.
// A leak varies too, but brings the earlier save's own values.
func (g *Game) lessVarying(ctx context.Context, c Case, changes []schema.Difference) ([]schema.Difference, error) {
	earlier := Case{Version: c.Version, Save: c.Before}
	traced, err := g.Tracer.Trace(ctx, c.Version)
	first, errFirst := g.load(ctx, finding.RoundTrip, earlier)
	if err := cmp.Or(err, errFirst); err != nil {
		return nil, err
	}
	isNoise := map[string]bool{}
	for _, d := range changes {
		isOfEarlier := d.Actual.IsContainer() || d.Actual.Equal(first.State.At(d.Path))
		isNoise[d.Pattern] = isNoise[d.Pattern] || (slices.Contains(traced.Varying, d.Pattern) && !isOfEarlier)
	}
	return slices.DeleteFunc(changes, func(d schema.Difference) bool { return isNoise[d.Pattern] }), nil
}
