package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// Environment checks that a save crosses between this machine and one like a player's, which the case's Detail names.
func Environment(ctx context.Context, g *Game, c Case) (Verdict, error) {
	name := c.Detail.Get("environment").Text()
	there, err := g.other(ctx, EnvironmentPrefix+name)
	if err != nil {
		return Verdict{}, err
	}
	oracle := Forward
	c.Thorough = false
	if c.Version == g.Current.Label {
		oracle = RoundTrip
	}
	directions := []splitTarget{{Target: g.Target, writer: g.Target, reader: there, words: "is loaded and saved in the environment %q"}}
	if g.Target.Abilities().State && c.Version == g.Current.Label && c.Save == nil {
		directions = append(directions, splitTarget{Target: g.Target, writer: there, reader: g.Target, words: "is written in the environment %q and loaded outside it"})
	}
	for _, direction := range directions {
		verdict, err := direction.judge(ctx, oracle, *g, c)
		for i := range verdict.Failures {
			f := &verdict.Failures[i]
			f.Rule, f.Fatal, f.CauseName, f.Declare = finding.RoundTripEnvironment, false, name, ""
			f.Message = fmt.Sprintf("This happens only when a save "+direction.words+". ", name) + strings.TrimSpace(f.Message)
			f.Fix = "write and read numbers, dates and cases in a fixed culture, and times in UTC or with their offset"
		}
		if err != nil || verdict.Failures != nil {
			return verdict, err
		}
	}
	return Verdict{}, nil
}

// EnvironmentPrefix starts the name by which [Game.Other] knows today's build in another environment.
const EnvironmentPrefix = "environment:"

// A splitTarget writes states in one environment and loads saves in another. Its embedded Target is the game in the usual one.
type splitTarget struct {
	target.Target
	writer, reader target.Target
	words          string
}

// judge leaves out what also fails when both sides are the usual environment, since the other checks report that.
func (c splitTarget) judge(ctx context.Context, oracle Oracle, g Game, one Case) (Verdict, error) {
	g.Target = c
	split, err := oracle(ctx, &g, one)
	if err != nil {
		return split, err
	}
	g.Target = splitTarget{Target: c.Target, writer: c.Target, reader: c.Target}
	if split.Failures != nil {
		usual, err := oracle(ctx, &g, one)
		if err != nil {
			return Verdict{}, err
		}
		split.Failures = slices.DeleteFunc(split.Failures, func(f Failure) bool {
			return slices.ContainsFunc(usual.Failures, func(known Failure) bool { return known.Fatal || known.Path == f.Path })
		})
	}
	if len(split.Failures) == 0 && split.Compared && g.isLearned(one.Version) {
		split.Failures, err = c.unlikeUsual(ctx, &g, one, split)
	}
	if err != nil || len(split.Failures) == 0 {
		return Verdict{}, err
	}
	return split, nil
}

// unlikeUsual holds a learned version's result against that of g, the usual game, as no schema says what it should be.
func (c splitTarget) unlikeUsual(ctx context.Context, g *Game, one Case, split Verdict) (failures []Failure, err error) {
	stateIn := func(t target.Target) (state schema.Value) {
		var outcome target.Outcome
		if err == nil {
			outcome, err = t.Run(ctx, target.Request{Save: split.Save})
		}
		return g.afterLoad(finding.RoundTrip, one, split.Save, outcome).State
	}
	usual := stateIn(g.Target)
	if !usual.Exists() {
		return nil, err
	}
	apart := func(a, b schema.Value) []schema.Difference { return slices.Concat(g.differences(a, b)) }
	suspects := apart(usual, split.State)
	// Each side has to hold steady at a place. The rounds alternate, so that neither a clock nor a coin passes for a fault.
	const rounds = 10
	for round := 1; round < rounds && len(suspects) > 0; round++ {
		there, here := stateIn(c), stateIn(g.Target)
		if !there.Exists() || !here.Exists() {
			return nil, err
		}
		varying := slices.Concat(apart(split.State, there), apart(usual, here))
		suspects = slices.DeleteFunc(suspects, func(d schema.Difference) bool {
			return slices.ContainsFunc(varying, func(v schema.Difference) bool { return v.Pattern == d.Pattern })
		})
	}
	for _, d := range g.firstFew(finding.RoundTrip, one, suspects) {
		f := g.differs(finding.RoundTripEnvironment, one.Version, d)
		f.Message = fmt.Sprintf("A version %s save comes back with another value in %s.", one.Version, subject(d))
		failures = append(failures, f)
	}
	return failures, nil
}

// Run has the usual game load and save what the reader wrote, if the reader does not show its state.
// The reader may spell values in its own way, which is no fault if the usual game reads them.
func (c splitTarget) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	if request.State.Exists() {
		return c.writer.Run(ctx, request)
	}
	outcome, err := c.reader.Run(ctx, request)
	if err != nil || outcome.Status != target.Loaded || outcome.State.Exists() {
		return outcome, err
	}
	return c.Target.Run(ctx, target.Request{Save: outcome.Saved, Fresh: request.Fresh})
}
