package generators

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A Trigger is a part of a value without which a failure does not happen.
type Trigger struct {
	// Path is a JSON pointer. Pattern is the same with * for each index and map key.
	Path, Pattern string
	Value         schema.Value

	site     *site
	place    *place // in place of the site, for a variation
	harmless schema.Value
	widened  bool
}

// Blame returns the parts of a shrunk value that its failure needs, the most
// telling first. It calls fails at most the given number of times.
func (g *Generator) Blame(v schema.Value, mostCalls int, fails func(schema.Value) bool) []Trigger {
	cures := func(triggers []Trigger) bool {
		mostCalls--
		if mostCalls < 0 {
			return false
		}
		cured, ok := g.Without(v, triggers...)
		return ok && !cured.Equal(v) && !fails(cured)
	}
	// A failure can also need a value to be zero, empty or null, which shrinking cannot show.
	var search func([]Trigger) []Trigger
	search = func(group []Trigger) []Trigger {
		switch {
		case len(group) == 0 || !cures(group):
			return nil
		case len(group) == 1:
			return group
		}
		return slices.Concat(search(group[:len(group)/2]), search(group[len(group)/2:]))
	}
	if g.variation != nil {
		return search(g.variation.suspects(v))
	}
	const otherValuesTried = 4
	var bulky, plain, changed []Trigger
	for _, t := range suspects(g.root, v, "", "") {
		t.harmless = t.site.simplest
		switch {
		case t.length() > manyItems:
			bulky = append(bulky, t)
		case t.Value.Equal(t.site.simplest):
			plain = append(plain, t)
		default:
			changed = append(changed, t)
		}
	}
	// Shrinking may have run out of tries, so that a value is still there proves nothing.
	slices.SortStableFunc(bulky, func(a, b Trigger) int { return b.length() - a.length() })
	isIdle := func(t Trigger) bool { return !cures([]Trigger{t}) }
	bulky = slices.DeleteFunc(bulky, isIdle)
	needed := slices.DeleteFunc(changed, isIdle)
	for turn := 0; turn == 0 || (turn < otherValuesTried && len(needed) == 0); turn++ {
		for i, t := range plain {
			plain[i].harmless = t.site.otherThanSimplest(turn)
		}
		needed = append(needed, search(plain)...)
	}
	triggers := slices.DeleteFunc(slices.Clone(needed), func(outer Trigger) bool {
		// A choice, or a container of one, only leads the way to a trigger inside it.
		isLong := (outer.site.shape == sequence || outer.site.shape == dictionary) && outer.Value.Len() > 1
		return !isLong && slices.ContainsFunc(needed, func(inner Trigger) bool {
			return strings.HasPrefix(inner.Path, outer.Path+"/") || (inner.Path == outer.Path && slices.Contains(outer.site.parts, inner.site))
		})
	})
	slices.SortStableFunc(triggers, func(a, b Trigger) int { return cmp.Compare(strings.Count(b.Path, "/"), strings.Count(a.Path, "/")) })
	return slices.Concat(bulky, triggers)
}

func (s *site) otherThanSimplest(turn int) schema.Value {
	if s.shape == leaf && turn > 0 {
		return s.nthOrWrapped(turn)
	}
	return newPlainBuilder(&distinct{shift: turn}, 0, 0).build(s)
}

// Widened returns a trigger that takes every value at its place, where t takes only those like its own.
func (t Trigger) Widened() Trigger {
	t.widened = true
	return t
}

const manyItems = 100

// IsLongText reports whether the trigger is a text that is there for its length.
func (t Trigger) IsLongText() bool { return t.site != nil && len(t.Value.Text()) > manyItems }

// length returns how much longer a text or container is than it need be.
func (t Trigger) length() int {
	length := func(v schema.Value) int { return v.Len() + len(v.Text()) }
	return length(t.Value) - length(t.site.simplest)
}

// Without returns v with every value at the triggers' places made harmless, if that leaves it valid.
func (g *Generator) Without(v schema.Value, triggers ...Trigger) (schema.Value, bool) {
	if g.variation != nil {
		v, triggers = g.variation.without(v, triggers), nil
	}
	for _, t := range triggers {
		v = g.replaceAt(v, t.site, func(old schema.Value) schema.Value {
			if !t.widened && t.Value.Equal(t.site.simplest) && !old.Equal(t.Value) {
				return old
			}
			return t.harmless
		})
	}
	v, err := g.settle(v)
	return v, err == nil
}

// suspects lists the choices in v: each leaf, length, arm, and value that is missing.
func suspects(s *site, v schema.Value, path, pattern string) []Trigger {
	const mostItems = 4
	var found []Trigger
	// A reference has no harmless value of its own, so the optional or list around it stands for it.
	if (len(s.classes) > 1 && s.shape != reference) || s.custom != nil {
		found = append(found, Trigger{Path: path, Pattern: pattern, Value: v, site: s})
	}
	if len(found) > 0 && found[0].length() > manyItems {
		return found
	}
	switch s.shape {
	case record:
		for i, f := range s.typ.Fields {
			if f.ID && s.member(v, i).Equal(s.parts[i].simplest) {
				continue // another id would also move the references
			}
			found = append(found, suspects(s.parts[i], s.member(v, i), schema.Join(path, f.Name), schema.Join(pattern, f.Name))...)
		}
	case sequence:
		for i, item := range v.Items()[:min(len(v.Items()), mostItems)] {
			found = append(found, suspects(s.parts[0], item, path+"/"+strconv.Itoa(i), pattern+"/*")...)
		}
	case dictionary:
		for _, m := range v.Members()[:min(len(v.Members()), mostItems)] {
			at := schema.Join(path, m.Key)
			found = slices.Concat(found, suspects(s.key, s.key.typ.KeyValue(m.Key), at, pattern+"/*"), suspects(s.parts[0], m.Value, at, pattern+"/*"))
		}
	default:
		s.eachPart(v, func(part *site, content schema.Value) {
			found = append(found, suspects(part, content, path, pattern)...)
		})
	}
	return found
}
