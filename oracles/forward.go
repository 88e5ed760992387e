package oracles

import (
	"context"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// Forward checks that a save of any version arrives in today's build as the history says.
func Forward(ctx context.Context, g *Game, c Case) (Verdict, error) {
	if g.isLearned(c.Version) {
		return g.learned(ctx, finding.Forward, c)
	}
	var expected schema.Expectation
	if c.Value.Exists() {
		var err error
		if expected, err = g.Upgrader.Upgrade(c.Version, c.Value); err != nil {
			return Verdict{}, err
		}
	}
	verdict, err := g.load(ctx, finding.Forward, c)
	if err != nil {
		return verdict, err
	}
	if len(expected.Stranded) > 0 {
		// The history has no answer for this save, so the game may refuse it, unless a player has it.
		c.Thorough = false
		if verdict.Failures != nil && !c.Real {
			return Verdict{Save: verdict.Save}.with(failedFormulas(expected)...), nil
		}
	}
	if verdict.Failures != nil {
		return verdict, nil
	}
	verdict.Compared = expected.Value.Exists() && verdict.State.Exists()
	if verdict.Compared {
		tidied, err := g.afterTidying(expected.Value)
		if err != nil {
			return verdict, err
		}
		lost, added, err := g.lossesIn(ctx, finding.Forward, c, tidied, verdict)
		if err != nil {
			return verdict, err
		}
		verdict = verdict.with(g.breaches(finding.Forward, c.Version, tidied, verdict.State, lost)...)
		foundAt, err := g.whereabouts(ctx, c, tidied, verdict.State, lost, added)
		if err != nil {
			return verdict, err
		}
		repaired, err := g.repairsAmong(ctx, finding.Forward, c, verdict.State, lost)
		if err != nil {
			return verdict, err
		}
		for _, d := range lost {
			f := g.differs(finding.ForwardLost, c.Version, d)
			f.FoundAt = foundAt[d.Path]
			if d.Undeclared {
				verdict = verdict.with(outsideSchema(f, d))
				continue
			}
			if c.Version == g.Current.Label {
				// A tidy rule holds for every version. One that fits is offered when today's saves show the change.
				f.Declare = declaration(d, f.FoundAt, tidied)
			}
			origin := g.Upgrader.Origin(c.Version, c.Value, d.Path)
			f = blameConversion(g, explainLoss(g, f, d, origin), d, c, expected.Value, tidied)
			if origin.Event == 0 {
				f = repaired.soften(f, d)
			}
			verdict = verdict.with(f)
		}
	}
	verdict, err = g.secondCycle(ctx, c, verdict)
	return verdict.with(failedFormulas(expected)...), err
}

func explainLoss(g *Game, f Failure, d schema.Difference, origin schema.Origin) Failure {
	name := subject(d)
	if origin.Saved.Exists() {
		f.Saved = show(origin.Path, origin.Saved)
	}
	older := fmt.Sprintf("when the save is from before version %s", origin.Version)
	f.Message = fmt.Sprintf("A version %s save loses %s in today's build", f.Version, name)
	switch origin.Event {
	case schema.Added:
		f.Rule = finding.ForwardDefault
		f.Message = fmt.Sprintf("A version %s save gets the wrong start for %s in today's build", f.Version, name)
		f.Fix = "give it its default " + older
	case schema.Renamed:
		f.Message = fmt.Sprintf("A version %s save loses %q in today's build", f.Version, nameAt(origin.Path))
		f.Fix = "read it under its old name " + older + g.Current.Schema.Notation().AfterRename()
	case schema.Computed, schema.Replaced:
		f.Fix = "convert it, wherever it occurs, " + older
	default:
		f.Fix = "keep the old value as it was; if this version means it to change, bump the version and say so with `from`"
	}
	if d.Field != nil && d.Field.Type.Const.Exists() {
		f.Fix, f.Declare = "write today's value when saving, whichever version was loaded", ""
	}
	if origin.Story != "" {
		f.Message += fmt.Sprintf(": version %s %s", origin.Version, origin.Story)
	}
	f.Message += "." + diagnosis(d, f.FoundAt)
	return f
}

func failedFormulas(expected schema.Expectation) []Failure {
	var failures []Failure
	for _, stranded := range expected.Stranded {
		if stranded.Cause != "" {
			failures = append(failures, Failure{Breakdown: finding.Breakdown{Reason: stranded.Cause}, Finding: Finding{
				Rule: finding.SchemaConversionFailed, Severity: Warning, Version: stranded.Version, Path: stranded.Path, Source: stranded.Pos.String(),
				Message: fmt.Sprintf("Some version %s saves cannot be judged: %s.", stranded.Version, stranded.Cause),
				Fix:     "make `from` cover every old value, or narrow the old field to what the game could write",
			}})
		}
	}
	return failures
}
