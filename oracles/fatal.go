package oracles

import (
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
)

const hangFix = "end the loop, or raise the target's timeout if the game is only slow"

func brokeDown(outcome target.Outcome) bool {
	return outcome.Status == target.Crashed || outcome.Status == target.Hung
}

// refusedCleanly reports whether the game turned a save down, or loaded a backup in its place.
func refusedCleanly(outcome target.Outcome) bool {
	return (outcome.Status == target.Refused && !outcome.Saving) || outcome.Status == target.Recovered
}

// failedOutright describes a valid save that the game did not load, or a state that it did not save.
func failedOutright(family finding.Family, c Case, outcome target.Outcome) Failure {
	const shortText = 12
	version := c.Version
	doing := fmt.Sprintf("loads a valid version %s save", version)
	if outcome.Saving {
		doing = fmt.Sprintf("saves what a valid version %s save holds", version)
	}
	var fault finding.Fault
	var message, fix string
	switch {
	case outcome.Status == target.Hung:
		fault, message, fix = finding.Hang, "The game hangs when it "+doing, hangFix
	case outcome.Status == target.Crashed:
		fault, message, fix = finding.Crash, "The game crashes when it "+doing, "handle this save"
	case outcome.Saving:
		fault, message, fix = finding.SaveFailed, "The game fails when it "+doing+", so the player's progress is not kept", "make the writer handle this state"
	default:
		fault, message, fix = finding.Refused, fmt.Sprintf("The game refuses a valid version %s save, so its player cannot go on", version), "make the loader accept this save"
	}
	if !c.Real {
		fix += "; if the game never writes such a save, say so in the schema with min, max, length or values"
	}
	if !c.Real && hasLongerText(c.Value, shortText) {
		fix += ", or for all text with `limits.text`"
	}
	return fatal(family.Rule(fault), version, message+because(outcome.Reason), fix, outcome)
}

func wroteGarbage(family finding.Family, version string, err error) Failure {
	message := fmt.Sprintf("After loading a version %s save, the game writes one that cannot be read", version)
	return fatal(family.Rule(finding.Unreadable), version, message+because(err.Error()),
		"make the writer finish a whole save, or fail before it replaces the old one; check that `format` and the schema match what it writes", target.Outcome{Reason: err.Error()})
}

func fatal(rule finding.Rule, version, message, fix string, outcome target.Outcome) Failure {
	f := Finding{Rule: rule, Severity: Error, Version: version, Message: message, Fix: fix}
	if output := strings.TrimSpace(outcome.Output); strings.Contains(output, "\n") || !strings.Contains(outcome.Reason, output) {
		f.Output = output
	}
	return Failure{Finding: f, Fatal: true, Breakdown: finding.BreakdownOf(outcome.Reason, outcome.Output), Saving: outcome.Saving, CostsRestart: outcome.CostsRestart}
}

// because ends a sentence with the game's own words, if it gave any.
func because(reason string) string {
	if reason == "" {
		return "."
	}
	return ": " + strings.TrimPrefix(reason, "refused: ")
}
