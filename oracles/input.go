package oracles

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// InputHarmed returns the failure of a load that did not leave its file as it was, if it did not.
// The family is [finding.Hostile] for a save that the game need not accept.
func (g *Game) InputHarmed(family finding.Family, version string, outcome target.Outcome) []Failure {
	if wasUpgradedInPlace(g, outcome) {
		return nil
	}
	f := Finding{Rule: finding.RoundTripFileChanged, Severity: Error, Version: version}
	if family == finding.Hostile {
		f.Rule = finding.HostileFileChanged
	}
	deed, result := "overwrites", "so the player's copy is gone, and no later patch can load it"
	switch outcome.Input {
	case target.InputKept:
		return nil
	case target.InputSetAside:
		f.Severity, deed, result = Warning, "moves away", "so the player no longer finds it in its slot"
	case target.InputDeleted:
		deed = "deletes"
	case target.InputChanged:
	}
	when := map[target.Status]string{target.Loaded: "loads", target.Refused: "refuses", target.Recovered: "passes over", target.Crashed: "crashes on", target.Hung: "hangs on"}[outcome.Status]
	f.Message = fmt.Sprintf("The game %s the file of a version %s save that it %s, %s.", deed, version, when, result)
	f.Fix = "open the save only to read it, and leave a save that is refused where it is; if a wrapper script moves {in}, have it copy"
	return []Failure{{Finding: f, CauseName: "file changed"}}
}

// wasUpgradedInPlace reports whether the file now holds the game that was then saved, apart from the time of saving.
func wasUpgradedInPlace(g *Game, outcome target.Outcome) bool {
	if outcome.Left == nil {
		return false
	}
	left, _ := g.stateAfter(target.Outcome{Saved: outcome.Left})
	saved, _ := g.stateAfter(target.Outcome{Saved: outcome.Saved})
	return left.Exists() && saved.Exists() && !slices.ContainsFunc(g.Current.Schema.Compare(saved, left), func(d schema.Difference) bool {
		return !isSaveTime(saved, d)
	})
}
