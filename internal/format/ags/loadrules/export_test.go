package loadrules

import "github.com/compatcheck/compatcheck/schema"

type (
	Game    = game
	Verdict = verdict
)

const Loads, NeedsValidator = loads, needsValidator

var Read = read

// Judge gives the verdict of one release of the engine.
func Judge(old, now *Game, release string) (Verdict, []schema.Change) {
	t := judge(old, now, loader{release, formatOf(release)})
	return t.verdict, t.changes
}
