package oracles

import (
	"context"
	"fmt"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// OldBuild checks that an earlier build, which the case's Detail names, either refuses one of today's saves or keeps all of it.
// What it kept is seen by loading its own save in today's build.
func OldBuild(ctx context.Context, g *Game, c Case) (Verdict, error) {
	name := c.Detail.Get("build").Text()
	old, err := g.other(ctx, name)
	if err != nil {
		return Verdict{}, err
	}
	if c.Save, err = writtenToday(ctx, g, c); err != nil {
		return Verdict{}, err
	}
	today, err := g.load(ctx, finding.RoundTrip, c)
	if err != nil || today.Failures != nil {
		return Verdict{Save: c.Save}, err // the round trip reports that
	}
	outcome, err := old.Run(ctx, target.Request{Save: c.Save, Fresh: c.Fresh})
	verdict := Verdict{Save: c.Save, Resaved: outcome.Saved}
	if err != nil || refusedCleanly(outcome) {
		return verdict, err
	}
	const fix = "raise the save's version, so that the old build refuses it; if that build refuses no later version, waive this and warn players against going back"
	failure := func(rule finding.Rule, message string) Failure {
		return Failure{CauseName: name, Finding: Finding{Rule: rule, Severity: Error, Version: c.Version, Path: schema.Join("/builds", name), Message: message, Fix: fix}}
	}
	if outcome.Status != target.Loaded {
		f := failure(finding.HostileOldBuildCrashes, fmt.Sprintf("The build %s neither loads one of today's saves nor refuses it cleanly%s", name, because(outcome.Reason)))
		f.Output = outcome.Output
		return verdict.with(f), nil
	}
	back, err := g.load(ctx, finding.Forward, c.withSave(outcome.Saved))
	f := failure(finding.HostileOldBuildLoses, fmt.Sprintf("The build %s accepts one of today's saves and does not keep it whole, so a player who goes back to it loses progress.", name))
	switch {
	case err != nil:
		return verdict, err
	case back.Failures != nil:
		f.Message += " What it then saves, today's build does not load."
		return verdict.with(f), nil
	case g.Current.Schema == nil || !today.State.Exists():
		return verdict, nil
	}
	verdict.Compared = true
	differences := g.compare(today.State, back.State)
	if len(differences) == 0 || drifts(ctx, g, c, today) {
		return verdict, nil
	}
	d := differences[0]
	f.Saved, f.Loaded = show(d.Path, d.Expected), show(d.Path, d.Actual)
	return verdict.with(f), nil
}

// drifts reports whether today's build alone changes the state in a second cycle.
func drifts(ctx context.Context, g *Game, c Case, first Verdict) bool {
	second, err := g.load(ctx, finding.RoundTrip, c.withSave(first.Resaved))
	return err != nil || second.Failures != nil || len(g.compare(first.State, second.State)) > 0
}

func (g *Game) other(ctx context.Context, name string) (target.Target, error) {
	if g.Other == nil {
		return nil, ErrNotApplicable
	}
	return g.Other(ctx, name)
}

// writtenToday returns the case's save as today's build itself writes it.
func writtenToday(ctx context.Context, g *Game, c Case) (save formats.Save, err error) {
	request := target.Request{State: c.Value, Fresh: c.Fresh}
	if c.Save != nil || !g.Target.Abilities().State {
		request.State = schema.Value{}
		if request.Save, err = g.Encode(c); err != nil {
			return nil, err
		}
	}
	outcome, err := g.Target.Run(ctx, request)
	if err == nil && outcome.Status != target.Loaded {
		err = ErrNotApplicable
	}
	return outcome.Saved, err
}
