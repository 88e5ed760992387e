package loadrules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/internal/format/engine"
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

// reportAny makes one finding of some phrases, if there are any. Their list is the format's last argument.
func (t *comparison) reportAny(phrases []string, level schema.Level, rule finding.Rule, path, fix, format string, args ...any) {
	if len(phrases) > 0 {
		t.report(level, rule, path, fix, format, append(args, listed(phrases))...)
	}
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
func listed(phrases []string) string { return engine.Listed(phrases, 12) }

func scriptPath(file string) string { return schema.Join("/scripts", file) }

// modulesByName reports whether the save names its modules, and today's are known by name. Otherwise they match by position.
func (t *comparison) modulesByName() bool {
	return min(t.old.format, t.loader.format) >= format362 && !slices.ContainsFunc(t.now.modules, unnamed)
}

func unnamed(m module) bool { return m.name == "" }

func (t *comparison) compareScripts() {
	if !t.old.hasScripts || !t.now.hasScripts {
		return
	}
	t.compare(scriptPath(agsproject.GlobalScript), "bytes of variables in "+agsproject.GlobalScript, t.old.globalSize, t.now.globalSize)
	if t.modulesByName() {
		t.compareNamedModules()
		return
	}
	t.compare("/modules", "script modules", len(t.old.modules), len(t.now.modules))
	for i := range min(len(t.old.modules), len(t.now.modules)) {
		saved, today := t.old.modules[i], t.now.modules[i]
		what := fmt.Sprintf("bytes of variables in script module %d", i)
		if today.name != "" {
			what += " (by position, " + today.name + " in the game)"
		}
		t.compare(scriptPath(cmp.Or(saved.name, strconv.Itoa(i))), what, saved.size, today.size)
	}
}

func (t *comparison) compareNamedModules() {
	today := map[string]int{}
	for _, m := range t.now.modules {
		today[m.name] = m.size
	}
	saved := map[string]bool{}
	for _, m := range t.old.modules {
		saved[m.name] = true
		if size, exists := today[m.name]; exists {
			t.compare(scriptPath(m.name), "bytes of variables in "+m.name, m.size, size)
		} else {
			t.mismatch(scriptPath(m.name), true, fmt.Sprintf("The save has the script module %s, and the game has none of exactly that name", m.name))
		}
	}
	for _, m := range t.now.modules {
		if !saved[m.name] {
			t.mismatch(scriptPath(m.name), false, fmt.Sprintf("The game has the script module %s, and the save does not", m.name))
		}
	}
}

// noteUnknowns says what the verdict could not take into account.
func (t *comparison) noteUnknowns() {
	rule := ruleNotCompared
	var causes []string
	for _, g := range []*game{t.old, t.now} {
		for _, file := range slices.Sorted(maps.Keys(g.scripts.ByFile)) {
			script := g.scripts.ByFile[file]
			cause := script.Unknown
			if cause == "" && len(script.Lacks) > 0 {
				cause = script.Lacks[len(script.Lacks)-1] + " is not beside the project"
			}
			if cause != "" && !slices.Contains(causes, cause) {
				causes = append(causes, cause)
			}
		}
	}
	switch {
	case len(causes) == 0:
	case t.old.lacksScripts() || t.now.lacksScripts():
		t.report(schema.Harmless, rule, "/scripts", "", "Script variables and the validator are unknown, as no .asc or .ash files are beside Game.agf. "+
			"The verdict assumes that the variables take as many bytes as before.")
	default:
		t.report(schema.Harmless, rule, "/scripts", "", "Some scripts' variables are unknown, and assumed to take as many bytes as before: %s.", listed(causes))
	}
	if t.old.component("Room States").Get("undecoded").Exists() {
		t.report(schema.Harmless, rule, "/rooms", "", "The save's room states could not be decoded: they are damaged, or of a game from AGS 2.72 or earlier.")
	}
}

func (g *game) lacksScripts() bool { return g.project != nil && len(g.scripts.Paths) == 0 }
