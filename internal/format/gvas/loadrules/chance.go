package loadrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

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

func listed(names []string) string {
	const most = 24
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
