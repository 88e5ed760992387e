package oracles

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// RoundTrip checks that every value of a current save survives saving and loading.
// A game that takes a state writes the save itself.
func RoundTrip(ctx context.Context, g *Game, c Case) (verdict Verdict, err error) {
	if g.isLearned(c.Version) {
		return g.learned(ctx, finding.RoundTrip, c)
	}
	var written, reloaded target.Outcome
	savesItself := c.Save == nil && g.Target.Abilities().State
	reloads := savesItself && g.Reloader != nil && !c.Thorough && !c.Fresh
	if savesItself {
		if reloads {
			written, reloaded, err = g.Reloader.Reload(ctx, c.Value)
		} else {
			written, err = g.Target.Run(ctx, target.Request{State: c.Value, Fresh: c.Fresh})
		}
		if err != nil {
			return Verdict{}, err
		}
		written.Saving = true
		if written.Impossible {
			return Verdict{}, ErrNotApplicable
		}
		if written.Status != target.Loaded {
			return Verdict{}.with(failedOutright(finding.RoundTrip, c, written)), nil
		}
		if written.State.Exists() {
			c.Value = written.State
		}
		c.Save = written.Saved
		if g.isTooLarge(c.Save) {
			return Verdict{}, ErrNotApplicable
		}
	}
	if reloads {
		verdict = g.afterLoad(finding.RoundTrip, c, c.Save, reloaded)
	} else {
		verdict, err = g.load(ctx, finding.RoundTrip, c)
	}
	if err != nil || verdict.Failures != nil {
		return verdict, err
	}
	verdict.Value, verdict.Compared = c.Value, c.Value.Exists() && verdict.State.Exists()
	if verdict.Compared {
		expected, err := g.afterTidying(c.Value)
		if err != nil {
			return verdict, err
		}
		lost, added, err := g.lossesIn(ctx, finding.RoundTrip, c, expected, verdict)
		if err != nil {
			return verdict, err
		}
		foundAt, err := g.whereabouts(ctx, c, expected, verdict.State, lost, added)
		if err != nil {
			return verdict, err
		}
		repaired, err := g.repairsAmong(ctx, finding.RoundTrip, c, verdict.State, lost)
		if err != nil {
			return verdict, err
		}
		verdict.Failures = slices.Concat(lostInRoundTrip(g, c, expected, verdict.State, lost, foundAt, repaired), addedInRoundTrip(g, c, lost, added))
	}
	verdict, err = g.secondCycle(ctx, c, verdict)
	return verdict.with(neverSaved(c.Version, written.Unsaved)...), err
}

func lostInRoundTrip(g *Game, c Case, expected, state schema.Value, declared []schema.Difference, foundAt map[string]string, repaired repairs) []Failure {
	failures := g.breaches(finding.RoundTrip, c.Version, expected, state, declared)
	for _, d := range declared {
		f := g.differs(finding.RoundTripLost, c.Version, d)
		f.FoundAt = foundAt[d.Path]
		if d.Undeclared {
			failures = append(failures, outsideSchema(f, d))
			continue
		}
		if saved := c.Value.At(d.Path); saved.Equal(d.Expected) {
			f.Saved, f.Expected = f.Expected, ""
		} else if saved.Exists() {
			f.Saved = show(d.Path, saved)
		}
		f.Declare = declaration(d, f.FoundAt, expected)
		f.Message = fmt.Sprintf("Saving and loading does not keep %s.%s", subject(d), diagnosis(d, f.FoundAt))
		f.Fix = "write it and read it back under the same key, with a type that holds all its values; if it changes on every save, mark it `" + g.Current.Schema.Notation().Volatile() + "`"
		if isInReversedList(d.Path, expected, state) {
			f.Message += " Its items come back in reverse order."
			f.Fix, f.Declare = "load the items in the order in which they were saved; a stack is written top first, so save it as a list", ""
		}
		failures = append(failures, repaired.soften(blameConversion(g, f, d, c, c.Value, expected), d))
	}
	return failures
}

func addedInRoundTrip(g *Game, c Case, declared, undeclared []schema.Difference) (failures []Failure) {
	for _, d := range undeclared {
		// A misspelt key is one fault, though it shows as a field gone and another come.
		misspelt := slices.ContainsFunc(declared, func(lost schema.Difference) bool {
			return !lost.Actual.Exists() && lost.Expected.Equal(d.Actual)
		})
		if !misspelt && g.Current.Schema != nil {
			failures = append(failures, undeclaredField(g, c.Version, d))
		}
	}
	return failures
}

// undeclaredField is how a change to the saved types shows in a game whose types cannot be read.
func undeclaredField(g *Game, version string, d schema.Difference) Failure {
	f := Finding{
		Rule: finding.SchemaUndeclared, Severity: Error, Version: version, Path: d.Pattern, File: formats.FileAt(g.Current.Schema.Root, d.Path), Loaded: show(d.Path, d.Actual),
		Message: fmt.Sprintf("The game writes %q, which the schema of version %s does not have, so nothing tests it.", nameAt(d.Path), version),
		Fix:     "if the version has shipped, bump it and describe the field in the new one; if not, add the field to its schema",
	}
	if g.Current.Schema.Inferred {
		f.Severity = Warning
	}
	return Failure{Finding: f}
}

func isInReversedList(path string, expected, state schema.Value) bool {
	for end := strings.LastIndex(path, "/"); end >= 0; end = strings.LastIndex(path[:end], "/") {
		turned := slices.Clone(state.At(path[:end]).Items())
		slices.Reverse(turned)
		if len(turned) > 1 && slices.EqualFunc(expected.At(path[:end]).Items(), turned, schema.Value.Equal) {
			return true
		}
	}
	return false
}
