package loadrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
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
	if c.reported == nil {
		c.reported = map[[3]string]bool{}
	}
	c.reported[said] = true
}

// compare takes each class by itself, since a game keeps its settings and its progress in different ones.
func (c *comparison) compare(old, now []schema.Value) {
	c.visited = map[[2]*shape]bool{}
	oldClasses := byClass(old)
	anyShared := slices.ContainsFunc(old, func(save schema.Value) bool { return len(ofClass(now, classOf(save))) > 0 })
	for _, saves := range oldClasses {
		class := classOf(saves[0])
		successors := ofClass(now, class)
		switch {
		case len(successors) == 0 && anyShared:
			c.report(schema.Harmless, finding.SchemaClassUnseen, "/header/class", "", "No new save is of the class %s, so its saves were not compared.", class)
		case len(successors) == 0 && len(now) > 0:
			c.classChanged(class, classOf(now[0]))
			if len(oldClasses) == 1 && sameClass(bareName(class), classOf(now[0])) {
				successors = now
			}
		}
		if len(successors) > 0 {
			if spelt := classOf(successors[0]); spelt != class && strings.EqualFold(spelt, class) {
				c.recased = append(c.recased, "the class "+bareName(spelt))
			}
			c.compareHeaders(saves, successors)
			c.compareShapes(surveyOf(saves).root, surveyOf(successors).root, propertiesPath)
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
		c.compareProperties(pair[0], pair[1], schema.Join(path, pair[0].key), &m)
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
