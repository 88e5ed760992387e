package savediff

import (
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// summaries are the rules that are told once for a struct when many of its fields meet them.
var summaries = map[finding.Rule]string{
	finding.SchemaNoDefault:   "%d fields are new, and nothing says what they are in a version %s save: %s.",
	finding.SchemaFieldAdded:  "%d fields are new since version %s: %s.",
	finding.SchemaFieldUnseen: "%d fields that version %s sometimes had are not in the newer samples: %s.",
}

// condensed joins the lesser changes of one kind to one struct's fields.
func condensed(changes []schema.Change) []schema.Change {
	const fewest = 4
	type group struct {
		rule            finding.Rule
		version, parent string
	}
	groupOf := func(c schema.Change) group {
		return group{c.Rule, c.Version, c.Path[:max(0, strings.LastIndex(c.Path, "/"))]}
	}
	names := map[group][]string{}
	for _, c := range changes {
		if g := groupOf(c); summaries[c.Rule] != "" && c.Level != schema.Breaking {
			names[g] = append(names[g], strings.TrimPrefix(c.Path, g.parent+"/"))
		}
	}
	var kept []schema.Change
	told := map[group]bool{}
	for _, c := range changes {
		g := groupOf(c)
		if len(names[g]) >= fewest && c.Level != schema.Breaking {
			if told[g] {
				continue
			}
			told[g] = true
			c.Path = g.parent
			c.Message = fmt.Sprintf(summaries[c.Rule], len(names[g]), c.Version, strings.Join(names[g], ", "))
		}
		kept = append(kept, c)
	}
	return kept
}
