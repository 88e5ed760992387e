package oracles

import (
	"cmp"
	"context"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

// Retired checks that a save from before the oldest supported version is refused cleanly.
func Retired(ctx context.Context, g *Game, c Case) (Verdict, error) {
	return g.mustRefuse(ctx, c, Finding{
		Rule: finding.ForwardNotRefused, Path: cmp.Or(g.Stamps...),
		Fix: "refuse it with a message for the player, or lower `oldest` if it is still supported",
	}, fmt.Sprintf("a version %s save, which is older than the oldest that it supports", c.Version))
}

// mustRefuse gives the game a save that it has to turn down, and completes the finding if it does not.
func (g *Game) mustRefuse(ctx context.Context, c Case, f Finding, what string) (Verdict, error) {
	save, err := g.Encode(c)
	if err != nil {
		return Verdict{}, err
	}
	outcome, err := g.Target.Run(ctx, target.Request{Save: save, Fresh: c.Fresh})
	verdict := Verdict{Save: save}
	if err != nil || refusedCleanly(outcome) {
		return verdict, err
	}
	f.Severity, f.Version, f.Message = Error, c.Version, "The game accepts "+what+"."
	if brokeDown(outcome) {
		f.Message, f.Output = fmt.Sprintf("The game %s on %s, and did not refuse it cleanly%s", outcome.Status, what, because(outcome.Reason)), outcome.Output
	}
	return verdict.with(Failure{Finding: f}), nil
}
