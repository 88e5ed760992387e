package loadrules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A comparison asks what the build that wrote some saves makes of older ones.
type comparison struct {
	// reported holds the rule, path and sentence of each change, so that none is said twice.
	reported map[[3]string]bool
	version  string // the label of the old side
	old, now string // what sentences call the sides
	changes  []schema.Change
	visited  map[[2]*shape]bool
	// Each of these lists makes one finding, as samples differ in many by chance.
	unseen, added, unseenMembers, recased []string
}

func diff(old, now engine.Side) (engine.Comparison, error) {
	c := &comparison{version: old.Label, old: "the old saves", now: "the new ones"}
	c.compare(wholeSaves(old), wholeSaves(now))
	return engine.Comparison{Changes: c.changes}, nil
}

func wholeSaves(side engine.Side) []schema.Value {
	saves := side.Values()
	for i, save := range saves {
		saves[i] = whole(save)
	}
	return saves
}

func (c *comparison) report(level schema.Level, rule finding.Rule, path, fix, format string, args ...any) {
	change := schema.Change{Rule: rule, Level: level, Version: c.version, Path: path, Message: fmt.Sprintf(format, args...), Fix: fix}
	said := [3]string{string(rule), path, change.Message}
	i := slices.IndexFunc(c.changes, func(other schema.Change) bool { return other.Rule == change.Rule && other.Path == path })
	switch {
	case i < 0:
		c.changes = append(c.changes, change)
	case !c.reported[said]:
		c.changes[i].Level = max(c.changes[i].Level, level)
		c.changes[i].Message += " " + change.Message
	}
	c.reported[said] = true
}

// compare takes each class by itself, since a game keeps its settings and its progress in different ones.
func (c *comparison) compare(old, now []schema.Value) {
	c.visited, c.reported = map[[2]*shape]bool{}, map[[3]string]bool{}
	oldClasses := byClass(old)
	anyShared := slices.ContainsFunc(old, func(save schema.Value) bool { return len(ofClass(now, classOf(save))) > 0 })
	for _, saves := range oldClasses {
		class := classOf(saves[0])
		successors := ofClass(now, class)
		switch {
		case len(successors) == 0 && anyShared:
			c.report(schema.Harmless, finding.SchemaClassUnseen, "/header/class", "", "No new save is of the class %s, so its saves were not compared.", class)
		case len(successors) == 0 && len(now) > 0:
			c.report(schema.Breaking, ruleClassChanged, "/header/class", "keep the old class, or add a ClassRedirects entry and test it in the packaged game",
				"The old saves are of the class %s, and the new of %s. If the old class was renamed or moved, loading gives null. "+
					"Likely, unless these are two kinds of save.", class, classOf(now[0]))
			if len(oldClasses) == 1 && sameClass(bareName(class), classOf(now[0])) {
				successors = now
			}
		}
		if len(successors) > 0 {
			if spelt := classOf(successors[0]); spelt != class && strings.EqualFold(spelt, class) {
				c.recased = append(c.recased, "the class "+bareName(spelt))
			}
			c.compareHeaders(saves, successors)
			was, is := surveyOf(saves), surveyOf(successors)
			c.compareShapes(was.root, is.root, propertiesPath)
			eachShapePair(was.tail, is.tail, tailPath, c.compareShapes)
		}
	}
	c.reportChance()
	slices.SortStableFunc(c.changes, func(a, b schema.Change) int { return int(b.Level) - int(a.Level) })
}

func ofClass(saves []schema.Value, class string) []schema.Value {
	return slices.DeleteFunc(slices.Clone(saves), func(save schema.Value) bool { return !sameClass(classOf(save), class) })
}

func byClass(saves []schema.Value) (groups [][]schema.Value) {
	for _, save := range saves {
		if !slices.ContainsFunc(groups, func(group []schema.Value) bool { return sameClass(classOf(group[0]), classOf(save)) }) {
			groups = append(groups, ofClass(saves, classOf(save)))
		}
	}
	return groups
}

func (c *comparison) compareShapes(old, now *shape, path string) {
	if old == nil || now == nil || c.visited[[2]*shape{old, now}] {
		return
	}
	c.visited[[2]*shape{old, now}] = true
	m := matchOf(old, now)
	absenceShows := func(p *property) bool { return old.listed > 0 && p.listed == old.listed && now.isWrittenInFull() }
	for _, r := range m.renames {
		c.renamed(r, schema.Join(path, r.old.key), absenceShows(r.old))
	}
	var removed []string
	for _, p := range m.gone {
		if absenceShows(p) {
			removed = append(removed, p.key)
		} else {
			c.unseen = append(c.unseen, schema.Join(path, p.key))
		}
	}
	c.removed(removed, now, path)
	for _, p := range m.added {
		c.added = append(c.added, schema.Join(path, p.key))
	}
	for _, pair := range m.kept {
		if pair[0].tag.Name != pair[1].tag.Name {
			c.recased = append(c.recased, pair[1].tag.Name)
		}
		at := schema.Join(path, pair[0].key)
		if fateOf(pair[0], pair[1]) >= narrowed && (old.mayBeOfSomeClass(pair[0]) || now.mayBeOfSomeClass(pair[1])) {
			c.retypedInSomeClass(pair[0], pair[1], at)
			continue
		}
		c.compareProperties(pair[0], pair[1], at, &m)
	}
}

func (c *comparison) removed(keys []string, from *shape, path string) {
	if len(keys) == 0 {
		return
	}
	if len(keys) == 1 {
		path = schema.Join(path, keys[0])
	}
	c.report(schema.Risky, rulePropertyRemoved, path, "if players still need what it held, keep the property and convert it after loading",
		"%s no longer has %s, so the engine skips what old saves hold there. Likely: the new saves write this struct with all its members, even those that are zero.",
		from.name, listed(keys))
}

func (c *comparison) compareProperties(old, now *property, path string, around *match) {
	c.retyped(old, now, path)
	if fateOf(old, now) == lost {
		return
	}
	eachShapePair(old.content, now.content, path, c.compareShapes)
	for i, was := range old.parts {
		is, at := now.parts[i], partPath(old, i, path)
		if len(was.values) == 0 || len(is.values) == 0 {
			continue
		}
		c.compareShapes(was.shape, is.shape, at)
		if was.kind() == "Enum" && is.kind() == "Enum" {
			c.compareEnums(was, is, at, around)
		}
	}
}

func partPath(p *property, i int, path string) string {
	switch {
	case p.isPairs():
		return path + []string{"/*/key", "/*/value"}[i]
	case p.tag.Type.IsContainer() && p.tag.Type.Name != "Optional":
		return path + "/*"
	}
	return path
}

// newest returns the save that the latest engine wrote.
func newest(saves []schema.Value) schema.Value {
	return slices.MaxFunc(saves, func(a, b schema.Value) int { return slices.Compare(packageVersions(a), packageVersions(b)) })
}

func packageVersions(save schema.Value) []int32 {
	d := unreal.SaveDialect(save.Get("header"))
	return []int32{d.UE5, d.UE4}
}

func (c *comparison) compareHeaders(oldSaves, newSaves []schema.Value) {
	old, now := newest(oldSaves), newest(newSaves)
	was, is := unreal.SaveDialect(old.Get("header")), unreal.SaveDialect(now.Get("header"))
	var raised, lowered []string
	for _, guid := range slices.Sorted(maps.Keys(was.Custom)) {
		if version, shared := is.Custom[guid]; shared && version > was.Custom[guid] {
			raised = append(raised, guid)
		} else if shared && version < was.Custom[guid] {
			lowered = append(lowered, guid)
		}
	}
	const wrongOrder = "give the older saves first; if they are, the engine has been taken back, and its loader does not know the later layouts"
	switch {
	case slices.Compare(packageVersions(old), packageVersions(now)) > 0:
		c.report(schema.Risky, ruleEngineOlder, "/header/engine", wrongOrder,
			"The old saves are from Unreal Engine %s, which has a later package version than %s. An engine may misread a later one's saves.", engineRelease(old), engineRelease(now))
	case len(lowered) > 0:
		c.report(schema.Risky, ruleEngineOlder, "/header/customVersions", wrongOrder,
			"The old saves have a higher custom version for %s. A loader may misread what a later one wrote.", listed(lowered))
	case engineRelease(old) != engineRelease(now):
		upgrade := ""
		if is.Doubles && !was.Doubles {
			upgrade = ", and widens the vectors of old saves to 64 bits as it loads them"
		}
		c.report(schema.Harmless, ruleEngineChanged, "/header/engine", "", "Unreal Engine goes from %s to %s%s.", engineRelease(old), engineRelease(now), upgrade)
	case len(raised) > 0:
		c.report(schema.Harmless, ruleEngineChanged, "/header/customVersions", "", "The custom version is higher for %s.", listed(raised))
	}
	if !old.Get("properties").Exists() || !now.Get("properties").Exists() {
		c.report(schema.Risky, finding.SchemaNotCompared, tailPath, "run the game on the old saves with `check`", "The class writes bytes of its own and no properties, so nothing could be compared.")
	}
}

// reportChance lists what only one side shows, in one finding of each kind.
func (c *comparison) reportChance() {
	if len(c.unseen) > 0 {
		c.report(schema.Harmless, finding.SchemaFieldUnseen, placeOf(c.unseen), "",
			"Absence is no proof of removal, as the engine leaves out what is at its default. The new saves do not show %s.", properties(c.unseen))
	}
	if len(c.added) > 0 {
		c.report(schema.Harmless, finding.SchemaFieldAdded, placeOf(c.added), "",
			"What an old save lacks loads as today's default. Only the new saves show %s.", properties(c.added))
	}
	if len(c.recased) > 0 {
		c.report(schema.Harmless, ruleCaseChanged, propertiesPath, "", "The engine ignores the case of a name, which changes for %s.", listed(c.recased))
	}
	if len(c.unseenMembers) > 0 {
		c.report(schema.Harmless, finding.SchemaMemberUnseen, propertiesPath, "",
			"An enumerator that is gone loads as its enum's _MAX, but these may just not be in use. The new saves do not show %s.",
			listed(slices.Compact(slices.Sorted(slices.Values(c.unseenMembers)))))
	}
}

func placeOf(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return propertiesPath
}

// properties names those at the paths, with the members of one struct together: A, Hero/{B, C}.
func properties(paths []string) string {
	var owners []string
	members := map[string][]string{}
	for _, path := range paths {
		path = strings.TrimPrefix(path, propertiesPath+"/")
		cut := strings.LastIndex(path, "/") + 1
		if members[path[:cut]] == nil {
			owners = append(owners, path[:cut])
		}
		members[path[:cut]] = append(members[path[:cut]], path[cut:])
	}
	for i, owner := range owners {
		owners[i] = owner + listed(members[owner])
		if owner != "" && len(members[owner]) > 1 {
			owners[i] = owner + "{" + listed(members[owner]) + "}"
		}
	}
	if len(paths) == 1 {
		return owners[0]
	}
	return fmt.Sprintf("%d properties: %s", len(paths), listed(owners))
}

func listed(names []string) string { return engine.Listed(names, 24) }
