package oracles

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// RoundTrip checks that every value of a current save survives saving and loading.
// A game that takes a state writes the save itself.
func RoundTrip(ctx context.Context, g *Game, c Case) (Verdict, error) {
	if c.Save == nil && g.Target.Abilities().State {
		outcome, err := g.Target.Run(ctx, Request{State: c.Value, Fresh: c.Fresh})
		if err != nil {
			return Verdict{}, err
		}
		if outcome.Saving = true; outcome.Status != Loaded {
			return Verdict{}.with(failedOutright("roundtrip", c.Version, outcome)), nil
		}
		if c.Save = outcome.Saved; g.MaxSize > 0 && c.Save.Size() > g.MaxSize {
			return Verdict{}, ErrNotApplicable
		}
	}
	verdict, err := g.load(ctx, "roundtrip", c)
	if err != nil || verdict.Failures != nil {
		return verdict, err
	}
	if verdict.Compared = c.Value.Exists() && verdict.State.Exists() && g.Current.Schema != nil; verdict.Compared {
		verdict.Failures = g.lostInRoundTrip(c, verdict.State)
	}
	return g.secondCycle(ctx, c, verdict)
}

func (g *Game) lostInRoundTrip(c Case, state schema.Value) []Failure {
	var failures []Failure
	declared, undeclared := g.compare(c.Value, state)
	for _, d := range declared {
		f := differs("roundtrip/lost", c.Version, d, declared, undeclared)
		f.Saved, f.Expected = f.Expected, ""
		f.Message = fmt.Sprintf("Saving and loading does not keep %s.%s", subject(d), diagnosis(d, f.FoundAt))
		f.Fix = "write it and read it back under the same key, with a type that holds all its values; if it changes on every save, mark it `volatile: true`"
		failures = append(failures, f)
	}
	for _, d := range undeclared {
		// A misspelt key is one fault, though it shows as a field gone and another come.
		misspelt := slices.ContainsFunc(declared, func(lost schema.Difference) bool {
			return !lost.Actual.Exists() && lost.Expected.Equal(d.Actual)
		})
		if !misspelt {
			failures = append(failures, g.undeclared(c.Version, d))
		}
	}
	return failures
}

// undeclared is how a change to the saved types shows in a game whose types cannot be read.
func (g *Game) undeclared(version string, d schema.Difference) Failure {
	f := Finding{
		Rule: "schema/undeclared", Severity: Error, Version: version, Path: d.Pattern, Loaded: show(d.Path, d.Actual),
		Message: fmt.Sprintf("The game writes %q, which the schema of version %s does not have, so nothing tests it.", nameAt(d.Path), version),
		Fix:     "if the version has shipped, bump it and describe the field in the new one; if not, add the field to its schema",
	}
	if g.Current.Schema.Inferred {
		f.Severity = Warning
	}
	return Failure{Finding: f}
}
