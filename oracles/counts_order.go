package oracles

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// NamedOrder checks that the entries of maps and keyed lists load the same in another order.
func NamedOrder(ctx context.Context, g *Game, c Case) (Verdict, error) {
	s, _ := g.Describe(c.Version)
	patterns := slices.DeleteFunc(parts.Patterns(parts.Named(s, c.Value)), func(pattern string) bool { return !orderIsFree(g, c, pattern) })
	if len(patterns) == 0 {
		return Verdict{}, ErrNotApplicable
	}
	as, outcome, err := g.tryLoad(ctx, c)
	if err != nil {
		return as, err
	}
	first := ordering{c, as, outcome}
	// All are reversed at once, and one by one only if that fails.
	verdict, err := reorder(ctx, g, first, patterns)
	if err != nil || verdict.Failures == nil || len(patterns) == 1 {
		return verdict, err
	}
	for _, pattern := range patterns {
		if alone, err := reorder(ctx, g, first, []string{pattern}); err != nil || alone.Failures != nil {
			return alone, err
		}
	}
	return verdict, nil
}

// An ordering is a save and what came of loading it.
type ordering struct {
	Case
	verdict Verdict
	outcome target.Outcome
}

// orderIsFree reports whether the history and the tidy rules give the same result for another order.
func orderIsFree(g *Game, c Case, pattern string) bool {
	one, err := g.expectation(c)
	other, otherErr := g.expectation(reversedCase(g, c, []string{pattern}))
	return err == nil && otherErr == nil && g.root().Identity(one) == g.root().Identity(other)
}

func reversedCase(g *Game, c Case, patterns []string) Case {
	s, _ := g.Describe(c.Version)
	value := c.Value
	// What a list holds is turned round before the list is, while its pointer still holds.
	for _, p := range slices.Backward(parts.Named(s, value)) {
		if slices.Contains(patterns, p.Pattern) {
			value = value.WithAt(p.Pointer, backwards(p.Type, value.At(p.Pointer)))
		}
	}
	return c.withValue(s.Settle(value))
}

// backwards leaves in place the records that every save has, such as one that gives the version.
func backwards(t *schema.Type, v schema.Value) schema.Value {
	if t.Kind == schema.KindMap {
		members := slices.Clone(v.Members())
		slices.Reverse(members)
		return schema.Object(members...)
	}
	items := slices.Clone(v.Items())
	isConstant := func(t *schema.Type) bool { return t.Const.Exists() }
	var free []int
	for i, item := range items {
		arm := t.Elem.ChoiceOf(item)
		isFixed := arm != nil && slices.Contains(t.Always, arm.Name) && hasType(arm.Type, isConstant)
		if !isFixed {
			free = append(free, i)
		}
	}
	for n, i := range free {
		items[i] = v.Items()[free[len(free)-1-n]]
	}
	return schema.List(items...)
}

// hasType reports whether a type, or any type inside it, meets the test.
func hasType(t *schema.Type, test func(*schema.Type) bool) bool {
	return slices.ContainsFunc((&schema.Schema{Root: t}).Types(), test)
}

func reorder(ctx context.Context, g *Game, first ordering, patterns []string) (Verdict, error) {
	second := ordering{Case: reversedCase(g, first.Case, patterns)}
	var err error
	if second.verdict, second.outcome, err = g.tryLoad(ctx, second.Case); err != nil {
		return Verdict{}, err
	}
	const fix = "match each entry by its name; if the order does matter, make it a plain list in the schema"
	entries := fmt.Sprintf("the entries of %s", patterns[0])
	for _, pair := range [][2]ordering{{second, first}, {first, second}} {
		var f Failure
		switch bad, good := pair[0], pair[1]; {
		case good.outcome.Status != target.Loaded:
			continue
		case bad.outcome.Status != target.Loaded:
			f = loadFailure(finding.CountsOrder, first.Version, patterns[0], fmt.Sprintf("a version %s save that loads with %s in another order", first.Version, entries), fix, bad.outcome)
			f.Rule = finding.CountsOrder
		default:
			changed, expected := changedByOrder(g, bad, good)
			if changed, err = lessVarying(ctx, g, first, changed); err != nil {
				return Verdict{}, err
			}
			if len(changed) == 0 {
				continue
			}
			d := changed[0]
			f = g.differs(finding.CountsOrder, first.Version, d)
			f.Path, f.At, f.Fix = patterns[0], "", fix
			f.Message = fmt.Sprintf("What a version %s save loads as depends on the order of %s.", first.Version, entries)
			wasLoaded := func(other string) bool { return expected.At(other).Equal(d.Actual) }
			if d.Expected.Exists() && slices.ContainsFunc(expected.Find(d.Pattern), wasLoaded) {
				f.Message, f.CauseName = f.Message+" One entry gets another's state.", "matched by position"
			}
		}
		if s, _ := g.Describe(first.Version); s.Inferred {
			f.Severity = Warning // only samples say that the order is free
		}
		return Verdict{Save: pair[0].verdict.Save}.with(f), nil
	}
	return Verdict{}, nil
}

// changedByOrder returns the places where one order's state is neither what the history says nor what the other order gives.
func changedByOrder(g *Game, one, other ordering) (changed []schema.Difference, expected schema.Value) {
	expected, err := g.expectation(one.Case)
	if err != nil || !one.verdict.State.Exists() || !other.verdict.State.Exists() {
		return nil, expected
	}
	between := g.compare(other.verdict.State, one.verdict.State)
	return slices.DeleteFunc(g.compare(expected, one.verdict.State), func(d schema.Difference) bool { return !isAmong(d, between) }), expected
}

// lessVarying loads the first order again, and leaves out what differs even so, such as the clock.
func lessVarying(ctx context.Context, g *Game, first ordering, changed []schema.Difference) ([]schema.Difference, error) {
	if len(changed) == 0 {
		return nil, nil
	}
	again, _, err := g.tryLoad(ctx, first.Case)
	if err != nil || !again.State.Exists() {
		return nil, err
	}
	varying := g.varying(first.verdict.State, again.State)
	return slices.DeleteFunc(changed, func(d schema.Difference) bool { return isAmong(d, varying) }), nil
}

func isAmong(d schema.Difference, others []schema.Difference) bool {
	return slices.ContainsFunc(others, func(other schema.Difference) bool { return other.Pattern == d.Pattern })
}
