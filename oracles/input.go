package oracles

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// InputHarmed returns the failure of a load that did not leave its file as it was, if it did not.
// The family is "hostile" for a save that the game need not accept.
func (g *Game) InputHarmed(family, version string, outcome Outcome) []Failure {
	if g.wasUpgradedInPlace(outcome) {
		return nil
	}
	f := Finding{Rule: "roundtrip/file-changed", Severity: Error, Version: version}
	if family == "hostile" {
		f.Rule = "hostile/file-changed"
	}
	deed, result := "overwrites", "so the player's copy is gone, and no later patch can load it"
	switch outcome.Input {
	case InputKept:
		return nil
	case InputSetAside:
		f.Severity, deed, result = Warning, "moves away", "so the player no longer finds it in its slot"
	case InputDeleted:
		deed = "deletes"
	case InputChanged:
	}
	when := map[Status]string{Loaded: "loads", Refused: "refuses", Recovered: "passes over", Crashed: "crashes on", Hung: "hangs on"}[outcome.Status]
	f.Message = fmt.Sprintf("The game %s the file of a version %s save that it %s, %s.", deed, version, when, result)
	f.Fix = "open the save only to read it, and leave a save that is refused where it is; if a wrapper script moves {in}, have it copy"
	return []Failure{{Finding: f, Cause: "file changed"}}
}

// wasUpgradedInPlace reports whether the file now holds the game that was then saved, but for when it was.
func (g *Game) wasUpgradedInPlace(outcome Outcome) bool {
	if outcome.Left == nil {
		return false
	}
	left, _ := g.stateAfter(Outcome{Saved: outcome.Left})
	saved, _ := g.stateAfter(Outcome{Saved: outcome.Saved})
	return left.Exists() && saved.Exists() && !slices.ContainsFunc(g.Current.Schema.Compare(saved, left), func(d schema.Difference) bool {
		return !isSaveTime(saved, d)
	})
}
