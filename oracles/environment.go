package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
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
	crossings := []crossing{{Target: g.Target, writer: g.Target, reader: there, words: "is loaded and saved in the environment %q"}}
	if g.Target.Abilities().State && c.Version == g.Current.Label && c.Save == nil {
		crossings = append(crossings, crossing{Target: g.Target, writer: there, reader: g.Target, words: "is written in the environment %q and loaded outside it"})
	}
	for _, way := range crossings {
		verdict, err := way.judge(ctx, oracle, *g, c)
		for i := range verdict.Failures {
			f := &verdict.Failures[i]
			f.Rule, f.Fatal, f.CauseName, f.Declare = finding.RoundTripEnvironment, false, name, ""
			f.Message = fmt.Sprintf("This happens only when a save "+way.words+". ", name) + strings.TrimSpace(f.Message)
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

// A crossing is a game that writes states on one machine and loads saves on another.
type crossing struct {
	target.Target
	writer, reader target.Target
	words          string
}

// judge leaves out what also fails when the same journey is made at home, which the other checks report.
func (c crossing) judge(ctx context.Context, oracle func(context.Context, *Game, Case) (Verdict, error), g Game, one Case) (Verdict, error) {
	g.Target = c
	abroad, err := oracle(ctx, &g, one)
	if err != nil || abroad.Failures == nil {
		return abroad, err
	}
	g.Target = crossing{Target: c.Target, writer: c.Target, reader: c.Target}
	home, err := oracle(ctx, &g, one)
	if err != nil {
		return Verdict{}, err
	}
	abroad.Failures = slices.DeleteFunc(abroad.Failures, func(f Failure) bool {
		return slices.ContainsFunc(home.Failures, func(known Failure) bool { return known.Fatal || known.Path == f.Path })
	})
	if len(abroad.Failures) == 0 {
		return Verdict{}, nil
	}
	return abroad, nil
}

// Run brings what the reader saved home, where there is no other way to see its state. Its spelling may differ, and be read all the same.
func (c crossing) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	if request.State.Exists() {
		return c.writer.Run(ctx, request)
	}
	outcome, err := c.reader.Run(ctx, request)
	if err != nil || outcome.Status != target.Loaded || outcome.State.Exists() {
		return outcome, err
	}
	return c.Target.Run(ctx, target.Request{Save: outcome.Saved, Fresh: request.Fresh})
}
