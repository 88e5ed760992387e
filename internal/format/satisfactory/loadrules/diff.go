package loadrules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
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

// addAny makes one finding of some names, if there are any. The message takes their count and then their list.
func (c *comparison) addAny(names []string, noun string, rule finding.Rule, level schema.Level, path, fix, message string) {
	if len(names) > 0 {
		c.add(rule, level, path, fix, message, counted(len(names), noun), some(names))
	}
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
	for _, mod := range c.old.largestMods() {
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
	for _, mod := range c.now.largestMods() {
		if !c.old.has(mod) {
			added = append(added, mod)
		}
	}
	c.addAny(traceless, "mod", ruleModsChanged, schema.Harmless, "/mods/unused", "", "%s no longer listed, with nothing in the old saves under such a name: %s.")
	c.addAny(added, "mod", ruleModsChanged, schema.Harmless, "/mods/added", "", "%s only in the new saves: %s.")
	c.addAny(updated, "mod", ruleModsChanged, schema.Harmless, "/mods/updated", "", "%s at another version: %s.")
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
	for _, name := range side.largestClasses() {
		if cl := side.classes[name]; other.classes[name] == nil && (cl.mod == theGame || other.has(cl.mod)) {
			names, objects = append(names, shortName(name)), objects+cl.objects
		}
	}
	return names, objects
}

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
	for _, className := range side.largestClasses() {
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
	c.addAny(likelyGone, "property", rulePropertyGone, schema.Risky, "/properties", "if it was renamed, keep the old property and copy its value after loading",
		"%s that every old object of a class has and no new one: %s. That suggests a removal or a rename, which loses the value, but a new default would look the same.")
	c.addAny(unseen, "property", finding.SchemaFieldUnseen, schema.Harmless, "/properties", "",
		"%s only in the old saves: %s. One at its default is not saved, so this is no proof of removal.")
	c.addAny(added, "property", finding.SchemaFieldAdded, schema.Harmless, "/properties", "", "%s only in the new saves: %s.")
}

// A place is a property of a class or struct.
type place struct{ scope, name string }

// propertyTypes gathers the types that each property is saved with.
func (c *census) propertyTypes() map[place][]unreal.Type {
	types := map[place][]unreal.Type{}
	for _, save := range c.saves {
		for _, era := range save.Get("types").Members() {
			for _, scope := range era.Value.Members() {
				for _, m := range scope.Value.Members() {
					if tag, err := unreal.ParseTag(m.Key, m.Value.Text()); err == nil {
						at := place{scope.Key, tag.Name}
						types[at] = append(types[at], tag.Type)
					}
				}
			}
		}
	}
	return types
}

func (c *comparison) compareTypes() {
	old, now := c.old.propertyTypes(), c.now.propertyTypes()
	changed := map[string]int{}
	for at, types := range old {
		for _, before := range types {
			if now[at] != nil && !slices.ContainsFunc(now[at], func(after unreal.Type) bool { return sameType(before, after) }) {
				changed[shortName(at.scope)+"."+at.name+" from "+outline(before).String()+" to "+outline(now[at][0]).String()]++
			}
		}
	}
	names := largestFirst(changed, func(n int) int { return n })
	c.addAny(names, "property", rulePropertyRetyped, schema.Risky, "/properties", "keep the old property, add one of the new type, and convert after loading",
		"%s with another type: %s. Numbers convert among themselves; most other changes leave the default.")
}

// sameType allows for what old tags leave out: packages, and the names of structs and enums in containers.
func sameType(a, b unreal.Type) bool {
	if a.IsContainer() {
		return a.Name == b.Name && slices.EqualFunc(a.Args, b.Args, sameType)
	}
	return a.Name == b.Name && (len(a.Args) == 0 || len(b.Args) == 0 || a.Arg(0).Name == b.Arg(0).Name)
}

// outline is a type without packages and GUIDs.
func outline(t unreal.Type) unreal.Type {
	if !t.IsContainer() && len(t.Args) > 0 {
		return unreal.Type{Name: t.Name, Args: []unreal.Type{{Name: t.Args[0].Name}}}
	}
	short := unreal.Type{Name: t.Name}
	for _, arg := range t.Args {
		short.Args = append(short.Args, outline(arg))
	}
	return short
}
