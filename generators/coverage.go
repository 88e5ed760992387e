package generators

import (
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// Coverage says how much of a schema some cases have put to use.
type Coverage struct {
	// Choices are enum members and union arms. Edges are classes of value, such as a field's maximum.
	Choices, Edges Count
	// Missed names what no case had.
	Missed []string
}

// A Count is a part of a whole.
type Count struct{ Covered, Total int }

// A goal is a site's class.
type goal struct {
	site  *site
	class int
}

// An observer finds the goals in a finished value, so that coverage is measured and not assumed.
type observer struct {
	*linker
	met map[goal]bool
	// pointsAt holds, for each reference site, which owners point at which others.
	pointsAt map[*site]map[int]int
}

func (g *Generator) goalsMetBy(v schema.Value) map[goal]bool {
	o := &observer{newLinker(g.root, v), map[goal]bool{}, map[*site]map[int]int{}}
	o.observe(g.root, v)
	for s, next := range o.pointsAt {
		if hasCycle(next) {
			o.meet(s, toNext)
		}
	}
	return o.met
}

func (o *observer) observe(s *site, v schema.Value) {
	if s.shape == reference {
		o.observeReference(s, v)
	} else if i := slices.IndexFunc(s.classes, s.matcher(v)); i >= 0 {
		o.met[goal{s, i}] = true
	}
	if s.shape == omittable && !v.Exists() && s.field.Absent.Exists() {
		o.observe(s.parts[0], s.field.Absent)
	}
	o.inside(s, v, func() { s.eachPart(v, o.observe) })
}

func (s *site) matcher(v schema.Value) func(class) bool {
	count := v.Len()
	switch s.shape {
	case leaf:
		return func(c class) bool { return c.value.Equal(v) }
	case record:
		return func(c class) bool { return s.typ.HasID(v, c.value) }
	case union:
		count, _ = s.armOf(v)
	case nullable, omittable:
		count = boolToInt(!s.isMissing(v))
	}
	return func(c class) bool { return c.count == count && c.role != filler }
}

func (o *observer) observeReference(s *site, v schema.Value) {
	if v.Equal(s.typ.None) {
		o.meet(s, toNone)
		return
	}
	targets := o.targetsOf(s.typ.Elem.IDField())
	owner := targets.owner
	target, _ := targets.indexes.get(v)
	for kind, index := range []int{toFirst: 0, toLast: len(targets.ids) - 1, toSelf: owner} {
		// Of the structs that a ref is narrowed to, any counts as the first and the last.
		if index == target || (s.typ.In != "" && link(kind) != toSelf) {
			o.meet(s, link(kind))
		}
	}
	if owner >= 0 && owner != target {
		if o.pointsAt[s] == nil {
			o.pointsAt[s] = map[int]int{}
		}
		o.pointsAt[s][owner] = target
	}
}

func (o *observer) meet(s *site, kind link) {
	o.met[goal{s, slices.IndexFunc(s.classes, func(c class) bool { return link(c.count) == kind })}] = true
}

func hasCycle(next map[int]int) bool {
	startOf := map[int]int{}
	for _, start := range slices.Sorted(maps.Keys(next)) {
		for at, goesOn := start, true; goesOn; at, goesOn = next[at] {
			if earlier, visited := startOf[at]; visited {
				if earlier == start {
					return true
				}
				break
			}
			startOf[at] = start
		}
	}
	return false
}

// goals returns everything that a run should cover, in the schema's order.
func (g *Generator) goals() []goal {
	var goals []goal
	for _, s := range g.reachableSites() {
		for i, c := range s.classes {
			if c.role != filler && (s.shape != reference || (link(c.count) != toSelf && link(c.count) != toNext) || g.liesInsideItsTarget(s)) {
				goals = append(goals, goal{s, i})
			}
		}
	}
	return goals
}

// reachableSites leaves out what lies in a container that is always empty.
func (g *Generator) reachableSites() []*site {
	reached := map[*site]bool{nil: true}
	var reach func(*site)
	reach = func(s *site) {
		if reached[s] {
			return
		}
		reached[s] = true
		if (s.shape == sequence || s.shape == dictionary) && len(s.classes) == 1 && s.classes[0].count == 0 {
			return
		}
		reach(s.key)
		for _, part := range s.parts {
			reach(part)
		}
	}
	reach(g.root)
	return slices.DeleteFunc(slices.Clone(g.sites), func(s *site) bool { return !reached[s] })
}

func (g *Generator) liesInsideItsTarget(ref *site) bool {
	above := g.sitesAbove(func(s *site) bool { return s == ref })
	return slices.ContainsFunc(g.sites, func(s *site) bool {
		return above[s] && s.shape == record && s.typ.IDField() == ref.typ.Elem.IDField()
	})
}

// sitesAbove returns the sites whose values can contain one that matches.
func (g *Generator) sitesAbove(matches func(*site) bool) map[*site]bool {
	above := map[*site]bool{}
	leadsOn := func(s *site) bool { return s != nil && (above[s] || matches(s)) }
	for changed := true; changed; {
		changed = false
		for _, s := range slices.Backward(g.sites) {
			if !above[s] && (leadsOn(s.key) || slices.ContainsFunc(s.parts, leadsOn)) {
				above[s], changed = true, true
			}
		}
	}
	return above
}
