package doctor

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// proposals gathers the lines that a schema lacks.
type proposals struct {
	project *project.Project
	schema  *schema.Schema
	all     []reports.Proposal
}

// compare explains what differs between two saves of one state, and the lists that come back in another order.
func (p *proposals) compare(saved, first, second schema.Value) {
	for _, d := range p.schema.Compare(first, second) {
		if !p.addReordering(d, first, second) && d.Field != nil && !d.Undeclared {
			p.add(d.Pattern, d.Field, "differs between two saves of one state", p.schema.Notation().Volatile())
		}
	}
	for _, d := range p.schema.Compare(saved, first) {
		p.addReordering(d, saved, first)
	}
}

func (p *proposals) add(path string, field *schema.Field, why, line string) {
	proposal := reports.Proposal{Path: path, Why: why, Add: line, Source: p.project.Source(field.Pos.String())}
	isThere := slices.ContainsFunc(p.all, func(other reports.Proposal) bool {
		isSameField := other.Source == proposal.Source && (proposal.Source != "" || other.Path == path)
		return isSameField && other.Add == proposal.Add
	})
	if !isThere {
		p.all = append(p.all, proposal)
	}
}

// addReordering looks for the outermost list around a difference that has the same items in another order.
func (p *proposals) addReordering(d schema.Difference, a, b schema.Value) (found bool) {
	const why = "comes back in another order. Add this only if that order means nothing to the game"
	var field *schema.Field
	t := p.schema.Root
	segments, patterns := strings.Split(d.Path, "/"), strings.Split(d.Pattern, "/")
	for depth := 1; t != nil && depth < min(len(segments), len(patterns)); depth++ {
		pointer, path := strings.Join(segments[:depth], "/"), strings.Join(patterns[:depth], "/")
		t = concrete(t, a.At(pointer))
		isOrdered := t.Kind == schema.KindList && t.ItemKey == nil
		if isOrdered && field != nil && isReordered(t.Elem, a.At(pointer).Items(), b.At(pointer).Items()) {
			if id := t.Elem.IDField(); id != nil {
				p.add(path, field, why, p.schema.Notation().ItemKey(id.Name))
			} else {
				p.add(path, field, why, p.schema.Notation().Set(t.Elem))
			}
			return true
		}
		if next := t.Field(schema.Unescape(segments[depth])); next != nil {
			t, field = next.Type, next
		} else {
			t = t.Elem
		}
	}
	return false
}

// concrete looks through optionals and unions to the type that a value has.
func concrete(t *schema.Type, v schema.Value) *schema.Type {
	switch {
	case t.Kind == schema.KindOptional:
		return concrete(t.Elem, v)
	case t.Kind == schema.KindUnion && t.ChoiceOf(v) != nil:
		return t.ChoiceOf(v).Type
	}
	return t
}

func isReordered(item *schema.Type, a, b []schema.Value) bool {
	same := func(x, y schema.Value) bool {
		if id := item.IDField(); id != nil {
			return x.Get(id.Name).Equal(y.Get(id.Name))
		}
		return len((&schema.Schema{Root: item}).Compare(x, y)) == 0
	}
	const mostItems = 1000
	if len(a) != len(b) || len(a) > mostItems || slices.EqualFunc(a, b, same) {
		return false
	}
	left := slices.Clone(b)
	for _, x := range a {
		i := slices.IndexFunc(left, func(y schema.Value) bool { return same(x, y) })
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return true
}
