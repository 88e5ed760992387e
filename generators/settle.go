package generators

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// finish builds a value and makes it valid, or says why it is not.
func (g *Generator) finish(b *builder) (schema.Value, error) {
	v, whole := g.relink(b.build(g.root))
	if whole && g.sound && !b.fellShort {
		return v, nil
	}
	return g.settleLinked(v, whole)
}

// settle makes an edited value valid, or says why it is not.
func (g *Generator) settle(v schema.Value) (schema.Value, error) {
	if g.variation != nil {
		// Renumbering and relinking would rebuild a real save, and lose what the schema does not name.
		return g.checked(g.schema.Settle(v))
	}
	return g.settleLinked(g.relink(g.root.ownCopy(v)))
}

// relink makes ids unique and references lead somewhere, and reports whether all could stay.
// It writes to v, which must be a builder's or an own copy.
func (g *Generator) relink(v schema.Value) (linked schema.Value, whole bool) {
	if !g.root.linked {
		return v, true
	}
	n := g.newNumberer()
	v, _ = n.number(g.root, v)
	l := newLinker(g.root, v)
	v, _ = l.link(g.root, v)
	return v, !n.ranOut && !l.dropped
}

// settleLinked goes round again while anything changes, as what is dropped on the way may take ids with it.
func (g *Generator) settleLinked(linked schema.Value, whole bool) (schema.Value, error) {
	const mostRounds = 8
	v := g.schema.Settle(linked)
	for round := 1; round < mostRounds && (!whole || !v.Equal(linked)); round++ {
		linked, whole = g.relink(g.root.ownCopy(v))
		v = g.schema.Settle(linked)
	}
	return g.checked(v)
}

func (g *Generator) checked(v schema.Value) (schema.Value, error) {
	if g.isGraph {
		mended, sound := g.graph.Mend(v, g.schema.Root)
		if !sound {
			return v, fmt.Errorf("a %s has no %s to point at", g.graph.RefKey, g.graph.IDKey)
		}
		v = mended
	}
	return v, g.schema.Validate(v)
}

// isSound reports whether a builder can only give the site valid values, as long as it fills each container and
// finds each id. Validating takes as long as building, and is spared for a schema whose sites all are.
func (s *site) isSound() bool {
	t := s.typ
	if s.custom != nil || s.derived || t.In != "" || len(t.Always) > 0 || (t.SeenLength != nil && t.Length != nil) {
		return false
	}
	switch s.shape {
	case leaf:
		return !s.linked && !slices.ContainsFunc(s.classes, func(c class) bool {
			return c.draw == nil && (&schema.Schema{Root: t}).Validate(c.value) != nil
		})
	case record:
		return len(t.ContentIDs) == 0 && (s.id == nil || (!s.id.Omittable && isPlainKey(s.id.Type))) &&
			!slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return f.AtLeast+f.AtMost+f.Check != "" })
	case union:
		return !slices.ContainsFunc(t.Choices, func(arm schema.Choice) bool { return arm.Name == "" || arm.Type.Field(t.Tag) != nil })
	case sequence:
		return !s.linked || !s.needsDistinctItems()
	case dictionary:
		return isPlainKey(s.key.typ)
	default:
		return true
	}
}

// isPlainKey reports whether each value of a type has one spelling.
func isPlainKey(t *schema.Type) bool {
	return t.Kind.IsInteger() || t.Kind == schema.KindString || t.Kind == schema.KindEnum
}
