package loadrules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// A comparison asks what old saves would lose in the game that wrote the new ones.
type comparison struct {
	old, now *census
	label    string
	changes  []schema.Change
}

func compare(old, now *census, label string) []schema.Change {
	c := &comparison{old: old, now: now, label: label}
	c.compareVersions()
	c.compareMods()
	c.compareClasses()
	c.compareProperties()
	c.compareTypes()
	return c.changes
}

func (c *comparison) add(rule finding.Rule, level schema.Level, path, fix, message string, args ...any) {
	c.changes = append(c.changes, schema.Change{Rule: rule, Level: level, Version: c.label, Path: path, Fix: fix, Message: fmt.Sprintf(message, args...)})
}

func (c *comparison) compareVersions() {
	switch old, now := c.old.saveVersion, c.now.saveVersion; {
	case old > now:
		c.add(ruleSaveTooNew, schema.Breaking, saveVersionPath, "load it in a game of that version or later; if the two sides are the wrong way round, swap them",
			"Save version %d is newer than the %d of the game that is to load it, and a game cannot read a later layout.", old, now)
	case old < now:
		c.add(ruleGameUpdated, schema.Harmless, saveVersionPath, "", "The save version went from %d to %d, and the build from %d to %d.", old, now, c.old.build, c.now.build)
	}
}

// has reports whether there is any sign of a mod, which the other side may know by the name of one of its modules.
func (c *census) has(mod string) bool {
	one := modList{versions: map[string]string{mod: ""}}
	return c.mods[c.listed.owner(mod)] != nil ||
		slices.ContainsFunc(slices.Collect(maps.Keys(c.mods)), func(other string) bool { return !c.listed.has(other) && one.owner(other) == mod })
}

func (c *comparison) compareMods() {
	var traceless, added, updated []string
	for _, mod := range largestFirst(c.old.mods, (*footprint).size) {
		before, after := c.old.listed.versions[mod], c.now.listed.versions[mod]
		switch {
		case c.now.has(mod):
			if before != after && before != "" && after != "" {
				updated = append(updated, fmt.Sprintf("%s %s to %s", mod, before, after))
			}
		case c.old.mods[mod].size() == 0:
			traceless = append(traceless, mod)
		default:
			c.missingMod(mod)
		}
	}
	for _, mod := range largestFirst(c.now.mods, (*footprint).size) {
		if !c.old.has(mod) {
			added = append(added, mod)
		}
	}
	note := func(path, what string, mods []string) {
		if mods != nil {
			c.add(ruleModsChanged, schema.Harmless, path, "", "%s %s: %s.", counted(len(mods), "mod"), what, some(mods))
		}
	}
	note("/mods/unused", "no longer listed, with nothing in the old saves under such a name", traceless)
	note("/mods/added", "only in the new saves", added)
	note("/mods/updated", "at another version", updated)
}

func (c *comparison) missingMod(mod string) {
	level, sureness := schema.Breaking, "Certain: the new saves list their mods, and it is not one."
	switch {
	case !c.now.listed.complete:
		level, sureness = schema.Risky, "Not certain: the new saves do not list their mods, so it may only be unused."
	case len(c.now.mods) == 0:
		sureness = "Certain: the new saves have no mods."
	case !c.old.listed.has(mod) && c.old.listed.complete && !c.keepsNoListedMod():
		level, sureness = schema.Risky, "Not certain: no listed mod has this name, so it may be a part of one that is still there."
	case !c.old.listed.has(mod) && !c.old.listed.complete:
		level, sureness = schema.Risky, "Not certain: the old saves do not list their mods, so it may be a part of one that is still there."
	}
	c.add(ruleModMissing, level, schema.Join("/mods", mod), "keep the mod installed, or redirect its classes to ones that exist",
		"Without it, old saves lose %s. %s", c.old.mods[mod], sureness)
}

func (c *comparison) keepsNoListedMod() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Keys(c.old.listed.versions)), c.now.has)
}

func (c *comparison) compareClasses() {
	if names, objects := onlyIn(c.old, c.now); names != nil {
		c.add(finding.SchemaClassUnseen, schema.Harmless, "/classes", "", "%s with %s only in the old saves: %s. A world holds only what was built or visited, so this is no proof of removal.",
			counted(len(names), "class"), counted(objects, "object"), some(names))
	}
	if names, objects := onlyIn(c.now, c.old); names != nil {
		c.add(ruleClassAdded, schema.Harmless, "/classes", "", "%s with %s only in the new saves: %s.", counted(len(names), "class"), counted(objects, "object"), some(names))
	}
}

// onlyIn returns the classes that one side has alone, but for those of a mod that it has alone.
func onlyIn(side, other *census) (names []string, objects int) {
	for _, name := range largestFirst(side.classes, (*class).size) {
		if cl := side.classes[name]; other.classes[name] == nil && (cl.mod == theGame || other.has(cl.mod)) {
			names, objects = append(names, shortName(name)), objects+cl.objects
		}
	}
	return names, objects
}
