package loadrules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/schema"
)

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
	t.compareSize(agsproject.GlobalScript, t.old.globalSize, t.now.globalSize)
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

func (t *comparison) compareSize(file string, saved, today int) {
	t.compare(scriptPath(file), "bytes of variables in "+file, saved, today)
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
			t.compareSize(m.name, m.size, size)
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
			if cause := doubtAbout(g.scripts.ByFile[file]); cause != "" && !slices.Contains(causes, cause) {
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

// doubtAbout returns why a script's size is unknown, or "".
func doubtAbout(script agsproject.Script) string {
	if script.Unknown == "" && len(script.Lacks) > 0 {
		return script.Lacks[len(script.Lacks)-1] + " is not beside the project"
	}
	return script.Unknown
}

func (g *game) lacksScripts() bool { return g.project != nil && len(g.scripts.Paths) == 0 }
