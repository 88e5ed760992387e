package oracles

import (
	"fmt"
	"strings"
)

const unlessUnwritable = "; if the game never writes such a save, say so in the schema with min, max, length or values"

// failedOutright describes a valid save that the game did not load, or a state that it did not save.
func failedOutright(family, version string, outcome Outcome) Failure {
	doing := fmt.Sprintf("loads a valid version %s save", version)
	if outcome.Saving {
		doing = fmt.Sprintf("saves what a valid version %s save holds", version)
	}
	var name, message, fix string
	switch {
	case outcome.Status == Hung:
		name, message, fix = "hang", "The game hangs when it "+doing, "end the loop, or raise the target's timeout if the game is only slow"
	case outcome.Status == Crashed:
		name, message, fix = "crash", "The game crashes when it "+doing, "handle this save"
	case outcome.Saving:
		name, message, fix = "save-failed", "The game fails when it "+doing+", so the player's progress is not kept", "make the writer handle this state"
	default:
		name, message, fix = "refused", fmt.Sprintf("The game refuses a valid version %s save, so its player cannot go on", version), "make the loader accept this save"
	}
	return fatal(family+"/"+name, version, message+because(outcome.Reason), fix+unlessUnwritable, outcome)
}

func wroteGarbage(family, version string, err error) Failure {
	message := fmt.Sprintf("After loading a version %s save, the game writes one that cannot be read", version)
	return fatal(family+"/unreadable", version, message+because(err.Error()),
		"make the writer finish a whole save, or fail before it replaces the old one; check that `format` and the schema match what it writes", Outcome{Reason: err.Error()})
}

func fatal(rule, version, message, fix string, outcome Outcome) Failure {
	f := Finding{Rule: rule, Severity: Error, Version: version, Message: message, Fix: fix}
	if output := strings.TrimSpace(outcome.Output); strings.Contains(output, "\n") || !strings.Contains(outcome.Reason, output) {
		f.Output = output
	}
	return Failure{Finding: f, Fatal: true, Reason: outcome.Reason}
}

func because(reason string) string {
	if reason == "" {
		return "."
	}
	return ": " + strings.TrimPrefix(reason, "refused: ")
}
