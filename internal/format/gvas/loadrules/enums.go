package loadrules

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// enumerators returns the distinct names that a part holds.
func (p *part) enumerators() (names []string) {
	met := map[string]bool{}
	for _, v := range p.values {
		if name := v.Text(); name != "" && !met[name] {
			met[name], names = true, append(names, name)
		}
	}
	return names
}

func withoutEnum(name string) string { return name[strings.LastIndex(name, ":")+1:] }

func (c *comparison) compareEnums(old, now *part, path string, around *match) {
	isMax := func(name string) bool { return strings.HasSuffix(name, "_MAX") }
	was, is := old.enumerators(), now.enumerators()
	gone := slices.DeleteFunc(slices.Clone(was), func(name string) bool {
		return slices.ContainsFunc(is, func(other string) bool { return strings.EqualFold(withoutEnum(name), withoutEnum(other)) })
	})
	switch at := slices.IndexFunc(is, isMax); {
	case len(gone) == 0:
	case at < 0 || slices.ContainsFunc(was, isMax):
		c.unseenMembers = append(c.unseenMembers, gone...)
	default:
		level, sureness := schema.Risky, "Possible: a game may also use that value to mean none."
		if around.isOneMoment(1) {
			level, sureness = schema.Breaking, "Likely: the values around it are the same on both sides."
		}
		c.report(level, finding.SchemaMemberRemoved, path, "bring the enumerator back, or map it with a value change under EnumRedirects",
			"The old saves hold %s, and the new hold %s, which is what the engine loads for an enumerator that is gone. %s", listed(gone), is[at], sureness)
	}
}
