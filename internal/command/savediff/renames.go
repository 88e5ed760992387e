package savediff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

// assume states the likely renames in the new schema, so that the static rules
// also look inside what was renamed. It returns those that the schema left open.
func assume(renames []infer.Rename, s *schema.Schema) []infer.Rename {
	return slices.DeleteFunc(slices.Clone(renames), func(r infer.Rename) bool {
		return !slices.ContainsFunc(typesAt(s.Root, r.Path), func(owner *schema.Type) bool { return state(owner, r) })
	})
}

func state(owner *schema.Type, r infer.Rename) bool {
	if slices.Contains(owner.Dropped, r.From) {
		return false
	}
	if r.What == "field" {
		f := owner.Field(r.To)
		isTaken := func(other *schema.Field) bool { return other.Name == r.From || other.Was == r.From }
		if f == nil || f.Was != "" || f.From != "" || slices.ContainsFunc(owner.Fields, isTaken) {
			return false
		}
		f.Was = r.From
		return true
	}
	if owner.Choice(r.To) == nil || owner.Choice(r.From) != nil || owner.Replaced[r.From] != "" {
		return false
	}
	if owner.Replaced == nil {
		owner.Replaced = map[string]string{}
	}
	owner.Replaced[r.From] = r.To
	return true
}

// typesAt returns the types that a finding's path can mean: a union and its arms share one.
func typesAt(root *schema.Type, path string) []*schema.Type {
	var found []*schema.Type
	var visit func(t *schema.Type, at string)
	visit = func(t *schema.Type, at string) {
		if !strings.HasPrefix(path+"/", at+"/") {
			return
		}
		if at == path {
			found = append(found, t)
		}
		for _, f := range t.Fields {
			visit(f.Type, schema.Join(at, f.Name))
		}
		for _, arm := range t.Choices {
			if arm.Type != nil {
				visit(arm.Type, at)
			}
		}
		switch {
		case t.Kind == schema.KindOptional:
			visit(t.Elem, at)
		case t.Elem != nil && t.Kind != schema.KindRef:
			visit(t.Elem, at+"/*")
			union := t.Elem
			if union.Kind == schema.KindOptional {
				union = union.Elem
			}
			for _, arm := range union.Choices {
				if arm.Type != nil {
					visit(arm.Type, schema.Join(at, union.Tag+"="+arm.Name))
				}
			}
		}
	}
	visit(root, "")
	return found
}

// asProposals rewords what the static rules say of assumed renames. Until the
// user confirms one, an old save loses that field.
func asProposals(changes []schema.Change, assumed []infer.Rename, oldLabel string) []schema.Change {
	for _, r := range assumed {
		proposal := schema.Change{
			Rule: finding.SchemaMemberReplaced, Level: schema.Risky, Version: oldLabel, Path: r.Path,
			Message: fmt.Sprintf("%q is gone, and seems to be renamed to %q in version %s.", r.From, r.To, r.Version),
			Fix:     fmt.Sprintf("convert it in the loader, and add `%s` to the new schema", r.Line),
		}
		isStated := func(c schema.Change) bool {
			return c.Rule == finding.SchemaMemberReplaced && slices.Contains(c.OldNames, r.From)
		}
		if r.What == "field" {
			proposal.Rule, proposal.Level, proposal.Path = finding.SchemaFieldRemoved, schema.Breaking, schema.Join(r.Path, r.From)
			proposal.Fix = fmt.Sprintf("read the old name in the loader, and add `%s` to %q in the new schema", r.Line, r.To)
			isStated = func(c schema.Change) bool {
				return c.Rule == finding.SchemaRenamed && strings.HasSuffix(c.Path, schema.Join("", r.To)) && slices.Contains(c.OldNames, r.From)
			}
		}
		changes = slices.DeleteFunc(changes, isStated)
		if i := slices.IndexFunc(changes, func(c schema.Change) bool { return c.Rule == proposal.Rule && c.Path == proposal.Path }); i >= 0 {
			changes[i].Message += " " + proposal.Message
		} else {
			changes = append(changes, proposal)
		}
	}
	return changes
}
