package content

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// A Release is a catalogue as it was frozen under a save version.
type Release struct {
	Version string
	IDs     []schema.Value
}

// A Catalogue is one kind of content, today and in every release.
type Catalogue struct {
	Source
	Today    Set
	releases []Release
	released Set
	aliases  map[string]Alias
}

// New returns a catalogue. Its releases are in the order frozen.
func New(source Source, today []schema.Value, releases []Release) *Catalogue {
	c := &Catalogue{Source: source, releases: releases, aliases: map[string]Alias{}}
	c.Today.Add(today...)
	for _, release := range releases {
		c.released.Add(release.IDs...)
	}
	for _, alias := range source.Aliases {
		c.aliases[Name(alias.From)] = alias
	}
	return c
}

// resolve follows aliases to today's id, or to the zero Value for a retired one.
// If they lead nowhere, it returns the id at which they stop.
func (c *Catalogue) resolve(id schema.Value) (schema.Value, bool) {
	for range len(c.aliases) + 1 {
		alias, has := c.aliases[Name(id)]
		if !has {
			return c.Today.spelling(id), c.Today.Has(id)
		}
		id = alias.To
		if !id.Exists() {
			return id, true
		}
	}
	return id, false
}

// Resolved returns each sound alias, leading straight to today's id.
func (c *Catalogue) Resolved() []Alias {
	var resolved []Alias
	for _, alias := range c.Aliases {
		if to, ok := c.resolve(alias.From); ok {
			resolved = append(resolved, Alias{c.released.spelling(alias.From), to, alias.Pos})
		}
	}
	return resolved
}

// FrozenUnder returns the ids of a version's releases, less those that [Catalogue.Findings] reports.
func (c *Catalogue) FrozenUnder(version string) []schema.Value {
	var ids Set
	for _, release := range c.releases {
		if release.Version == version {
			ids.Add(release.IDs...)
		}
	}
	return c.Usable(ids.List)
}

// Usable returns the ids of which it is known what the loader must make.
func (c *Catalogue) Usable(ids []schema.Value) []schema.Value {
	return slices.DeleteFunc(slices.Clone(ids), func(id schema.Value) bool {
		_, ok := c.resolve(id)
		return !ok
	})
}

// Findings returns an error for each released id that is gone without a word, and each alias that leads nowhere.
func (c *Catalogue) Findings() []finding.Finding {
	var findings []finding.Finding
	lastIn := map[string]string{}
	for _, release := range c.releases {
		for _, id := range release.IDs {
			lastIn[Name(id)] = release.Version
		}
	}
	for _, id := range c.released.List {
		if _, aliased := c.aliases[Name(id)]; !aliased && !c.Today.Has(id) {
			findings = append(findings, c.removed(id, lastIn[Name(id)]))
		}
	}
	for _, alias := range c.Aliases {
		// Of a chain that ends badly, the last link is to blame.
		_, continues := c.aliases[Name(alias.To)]
		end, ok := c.resolve(alias.From)
		if _, circular := c.aliases[Name(end)]; !ok && (circular || !continues) {
			findings = append(findings, c.broken(alias, circular))
		}
	}
	return findings
}

func (c *Catalogue) pathOf(id schema.Value) string {
	return schema.Join(schema.Join("", c.Name), Name(id))
}

func (c *Catalogue) removed(id schema.Value, version string) finding.Finding {
	f := finding.Finding{
		Rule: finding.SchemaContentRemoved, Severity: finding.Error, Version: version, Path: c.pathOf(id), Source: c.Pos.String(),
		Message: fmt.Sprintf("%s was released in the catalogue %s and is gone from it, but players' saves still hold it.", id.Brief(), c.Name),
	}
	successor := "NEW"
	if likely, ok := c.likelySuccessor(id); ok {
		f.Message += fmt.Sprintf(" It may have become %s.", likely.Brief())
		successor = inYAML(likely)
	}
	alias := fmt.Sprintf("{%s: %s}", inYAML(id), successor)
	if c.Fields != nil {
		alias = fmt.Sprintf("[{from: %s, to: %s}]", inYAML(id), successor)
	}
	f.Fix = fmt.Sprintf("put it back; or have the loader rename it, and add `aliases: %s`; or have it dropped, and add `retired: [%s]`", alias, inYAML(id))
	return f
}

// likelySuccessor looks among the ids that no release had for one with a like name, or for the only one.
func (c *Catalogue) likelySuccessor(id schema.Value) (schema.Value, bool) {
	var added []string
	for _, candidate := range c.Today.List {
		isTaken := func(a Alias) bool { return a.To.Exists() && Name(a.To) == Name(candidate) }
		if !c.released.Has(candidate) && !slices.ContainsFunc(c.Aliases, isTaken) {
			added = append(added, Name(candidate))
		}
	}
	name, _ := suggest.Nearest(Name(id), added)
	if i := slices.IndexFunc(added, func(other string) bool {
		return len(added) == 1 || strings.Contains(other, Name(id)) || strings.Contains(Name(id), other)
	}); name == "" && i >= 0 {
		name = added[i]
	}
	return c.Today.byName[name], name != ""
}

func (c *Catalogue) broken(alias Alias, circular bool) finding.Finding {
	f := finding.Finding{
		Rule: finding.SchemaContentAlias, Severity: finding.Error, Path: c.pathOf(alias.From), Source: alias.Pos.String(),
		Message: fmt.Sprintf("The alias of %s leads to %s, which is not in the catalogue %s.", alias.From.Brief(), alias.To.Brief(), c.Name),
		Fix:     "point it at one of today's ids, or list it under `retired`",
	}
	names := make([]string, len(c.Today.List))
	for i, id := range c.Today.List {
		names[i] = Name(id)
	}
	if circular {
		f.Message = fmt.Sprintf("The aliases from %s go round in a circle, in the catalogue %s.", alias.From.Brief(), c.Name)
	} else if nearest, ok := suggest.Nearest(Name(alias.To), names); ok {
		f.Message += fmt.Sprintf(" The nearest is %s.", c.Today.byName[nearest].Brief())
	}
	return f
}

func inYAML(id schema.Value) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	if text := id.Text(); text != "" && text != "null" && strings.Trim(text, plain) == "" {
		return text
	}
	if id.Kind() != schema.ObjectValue {
		return id.String()
	}
	var parts []string
	for _, m := range id.Members() {
		parts = append(parts, m.Key+": "+inYAML(m.Value))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// IsFrozen reports whether any release has recorded the catalogue.
func (c *Catalogue) IsFrozen() bool { return len(c.released.List) > 0 }

// A Set holds ids in the order that they came. The number 7 and the text "7" are one id, as a map's key does not tell them apart.
type Set struct {
	List   []schema.Value
	byName map[string]schema.Value
}

// Add adds the ids that the set lacks.
func (s *Set) Add(ids ...schema.Value) {
	if s.byName == nil {
		s.byName = map[string]schema.Value{}
	}
	for _, id := range ids {
		if !s.Has(id) {
			s.List, s.byName[Name(id)] = append(s.List, id), id
		}
	}
}

// Has reports whether the id is in the set.
func (s *Set) Has(id schema.Value) bool { return s.byName[Name(id)].Exists() }

// spelling returns the id as the set has it.
func (s *Set) spelling(id schema.Value) schema.Value {
	if s.Has(id) {
		return s.byName[Name(id)]
	}
	return id
}

// Name spells an id as one segment of a path would: sword, 7, or group=A,index=1.
func Name(id schema.Value) string {
	if id.Kind() != schema.ObjectValue {
		return id.Key()
	}
	var parts []string
	for _, m := range id.Members() {
		parts = append(parts, m.Key+"="+m.Value.Key())
	}
	return strings.Join(parts, ",")
}
