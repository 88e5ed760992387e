package loadrules

import (
	"maps"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// An absence is a property that one side has in some classes, and the other in none of them.
type absence struct {
	class            string // where most objects have it
	classes, objects int
	// Of the objects of classes whose every object has it, these are on its own side and on the other.
	always, never int
}

// absences goes by name, as many classes inherit one property. It leaves out one that the other side has in any class.
func absences(side, other *census) map[string]*absence {
	seen := map[string]bool{}
	for _, cl := range other.classes {
		for name := range cl.properties {
			seen[strings.ToLower(name)] = true // the engine ignores a name's case
		}
	}
	found := map[string]*absence{}
	for _, className := range largestFirst(side.classes, (*class).size) {
		cl, counterpart := side.classes[className], other.classes[className]
		for name, objects := range cl.properties {
			if counterpart == nil || seen[strings.ToLower(name)] {
				continue
			}
			if found[name] == nil {
				found[name] = &absence{class: shortName(className)}
			}
			a := found[name]
			a.classes, a.objects = a.classes+1, a.objects+objects
			if objects == cl.objects {
				a.always, a.never = a.always+objects, a.never+counterpart.objects
			}
		}
	}
	return found
}

func (a *absence) size() int { return a.objects }

func (a *absence) describe(name string) string {
	if a.classes == 1 {
		return a.class + "." + name
	}
	return name + " (" + counted(a.classes, "class") + ")"
}

func (c *comparison) compareProperties() {
	const convincing = 10 // objects on each side
	sameCode := c.old.build == c.now.build && maps.Equal(c.old.listed.versions, c.now.listed.versions) && len(c.old.mods) == 0
	var likelyGone, unseen, added []string
	gone, come := absences(c.old, c.now), absences(c.now, c.old)
	for _, name := range largestFirst(gone, (*absence).size) {
		if a := gone[name]; !sameCode && min(a.always, a.never) >= convincing {
			likelyGone = append(likelyGone, a.describe(name))
		} else {
			unseen = append(unseen, a.describe(name))
		}
	}
	for _, name := range largestFirst(come, (*absence).size) {
		added = append(added, come[name].describe(name))
	}
	report := func(rule finding.Rule, level schema.Level, fix, what, sureness string, names []string) {
		if names != nil {
			c.add(rule, level, "/properties", fix, "%s %s: %s.%s", counted(len(names), "property"), what, some(names), sureness)
		}
	}
	report(rulePropertyGone, schema.Risky, "if it was renamed, keep the old property and copy its value after loading",
		"that every old object of a class has and no new one", " That suggests a removal or a rename, which loses the value, but a new default would look the same.", likelyGone)
	report(finding.SchemaFieldUnseen, schema.Harmless, "", "only in the old saves", " One at its default is not saved, so this is no proof of removal.", unseen)
	report(finding.SchemaFieldAdded, schema.Harmless, "", "only in the new saves", "", added)
}
