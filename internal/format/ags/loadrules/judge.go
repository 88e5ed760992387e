package loadrules

import (
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// A verdict is what the engine does with a save. The worst of several decides.
type verdict int

const (
	loads verdict = iota
	needsValidator
	refused
)

func (v verdict) String() string { return [...]string{"loads", "needs-validator", "refused"}[v] }

// A comparison restores a save of the old game into today's.
type comparison struct {
	old, now *game
	loader   loader
	verdict  verdict
	changes  []schema.Change
}

func judge(old, now *game, l loader) *comparison {
	t := &comparison{old: old.measuredAgainst(now), now: now.measuredAgainst(old), loader: l}
	t.checkFormat()
	if old.isLegacySave() || now.isLegacySave() {
		return t
	}
	t.checkComponents()
	t.checkIdentity()
	t.compareCounts()
	t.compareScripts()
	t.checkRooms()
	t.checkSavedContent()
	if old.project != nil && now.project != nil {
		t.comparePlaces()
		t.compareVariables()
		t.compareIdentities()
	}
	t.noteUnknowns()
	return t
}

func (t *comparison) report(level schema.Level, rule finding.Rule, path, fix, format string, args ...any) {
	t.changes = append(t.changes, schema.Change{Rule: rule, Level: level, Path: path, Fix: fix, Message: fmt.Sprintf(format, args...)})
}

func (t *comparison) refuse(rule finding.Rule, path, fix, format string, args ...any) {
	t.verdict = refused
	t.report(schema.Breaking, rule, path, fix, format, args...)
}

// mismatch applies the engine's rule to a count that differs. The fact is a sentence without its full stop.
func (t *comparison) mismatch(path string, saveHasMore bool, fact string) {
	fewer := ruleSaveHasFewer
	switch {
	case saveHasMore:
		t.refuse(ruleSaveHasMore, path, "put back what was removed, if only as an unused placeholder", "%s. The engine refuses a save that has more.", fact)
	case t.loader.format < format362:
		t.refuse(fewer, path, "ship AGS 3.6.2 or later, with a validate_restored_save that sets Cancel to false", "%s. AGS %s refuses any difference.", fact, t.loader.release)
	case t.now.scripts.Validator:
		t.verdict = max(t.verdict, needsValidator)
		t.report(schema.Risky, fewer, path, "make sure that validate_restored_save lets this through", "%s. The game's validate_restored_save decides.", fact)
	default:
		t.verdict = max(t.verdict, needsValidator)
		t.report(schema.Breaking, fewer, path, "add a validate_restored_save that sets Cancel to false (AGS 3.6.2 or later)", "%s. Only a validator can let a save with fewer load.", fact)
	}
}

func (t *comparison) compare(path, what string, saved, today int) {
	if saved != today && saved != unknown && today != unknown {
		t.mismatch(path, saved > today, numbers(what, saved, today))
	}
}

func numbers(what string, saved, today int) string {
	return fmt.Sprintf("The number of %s is %d in the save and %d in the game", what, saved, today)
}

func (t *comparison) compareCounts() {
	today := map[string]int{}
	for _, c := range t.now.counts {
		today[c.path] = c.n
	}
	for _, c := range t.old.counts {
		n, known := today[c.path]
		switch {
		case !known || n == c.n:
		case c.path == "/audio_clips" && t.loader.format > format351:
		case strings.HasSuffix(c.path, "/options") && t.old.format < format363:
			t.report(schema.Harmless, ruleNotCompared, c.path, "", "%s, which a save from before 3.6.3 does not record.", numbers(c.what, c.n, n))
		case strings.HasSuffix(c.path, "/controls"):
			t.report(schema.Risky, ruleControlsDiffer, c.path, "add controls only after a GUI's last, and hide those that are no longer needed",
				"%s. A restore compares only the totals of each type, but Game.ScanSaveSlots compares this.", numbers(c.what, c.n, n))
		default:
			t.compare(c.path, c.what, c.n, n)
		}
	}
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// listed joins as many phrases as fit a message.
func listed(phrases []string) string {
	const most = 12
	if len(phrases) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(phrases[:most], ", "), len(phrases)-most)
	}
	return strings.Join(phrases, ", ")
}
