package infer

import (
	"maps"
	"slices"
	"strings"
)

// foldRecursion merges each struct or union that lies inside one of its own kind.
func foldRecursion(root *place) {
	const longestCycle = 8
	for _, p := range root.reachable() {
		via := p
		for range longestCycle {
			if via.parent == nil || p.mergedInto != nil {
				break
			}
			if outer := via.parent.resolved(); outer != p && recurs(outer, p, via.name) && (&matcher{}).compatible(outer, p) {
				merge(outer, p)
			}
			via = via.parent
		}
	}
}

// recurs reports whether inner, reached through the member link of outer, is of outer's kind.
func recurs(outer, inner *place, link string) bool {
	if outer.form != inner.form || outer.role == armRole || inner.role == armRole || inner.member(link) == nil {
		return false
	}
	return (outer.form == unionForm && link != "") || (outer.form == structForm && overlap(outer.memberNames(), inner.memberNames()) >= 0.6)
}

// shareShapes merges the structs that are one type used in several places.
func shareShapes(root *place) {
	const mostTried = 16
	byFields := map[string][]*place{}
	for _, p := range root.reachable() {
		if p.mergedInto != nil || (p.form != unionForm && (p.form != structForm || len(p.members) < 2)) {
			continue
		}
		fields := strings.Join(sortedSet(p.memberNames()), "\x00")
		i := slices.IndexFunc(byFields[fields], func(other *place) bool {
			return isOneType(other, p) && (&matcher{exact: true}).compatible(other, p)
		})
		if i >= 0 {
			merge(byFields[fields][i], p)
		} else if len(byFields[fields]) < mostTried {
			byFields[fields] = append(byFields[fields], p)
		}
	}
}

// isOneType guards against chance: {id, count} of items and of quests must not
// trade their values.
func isOneType(a, b *place) bool {
	const unmistakable = 5
	return len(a.members) >= unmistakable || (slices.Contains(classKeys, a.tag) && wellKnownName(a.structs()[0]) != "") || wellKnownName(a) != "" ||
		(a.name == b.name && !wrapperWords.has(plain(a.name)) && a.member("Key") == nil)
}

// A matcher finds out whether two places can share a type.
type matcher struct {
	exact   bool // structs must have the same fields in each version
	assumed map[[2]*place]bool
}

func (m *matcher) compatible(a, b *place) bool {
	a, b = a.resolved(), b.resolved()
	if a == nil || b == nil || a == b || m.assumed[[2]*place{a, b}] {
		return true
	}
	if m.assumed == nil {
		m.assumed = map[[2]*place]bool{}
	}
	m.assumed[[2]*place{a, b}] = true
	return !a.pinned && !b.pinned && sameKind(a, b) && !competeForIDs(a, b) &&
		m.compatible(a.item, b.item) && m.compatible(a.entry, b.entry) && m.membersCompatible(a, b)
}

// competeForIDs reports whether a generated collection could use up the seen
// ids that a struct outside any collection needs.
func competeForIDs(a, b *place) bool {
	hasID := slices.ContainsFunc(a.members, func(m *member) bool { return idNames.has(plain(m.name)) })
	return hasID && a.inCollection != b.inCollection
}

func sameKind(a, b *place) bool {
	classA, classB := a.seen.class(), b.seen.class()
	switch {
	case a.role == armRole || b.role == armRole:
		return a.role == b.role
	case classA == 0 || classB == 0:
		return true
	case a.shapeless || b.shapeless:
		return a.shapeless == b.shapeless
	case classA != classB || (classA.mixed() && !maps.Equal(a.seen.classByVersion(), b.seen.classByVersion())):
		return false
	case classA == number:
		return !fitsNoType(slices.Concat(a.seen, b.seen))
	}
	if a.form == unknownForm || b.form == unknownForm {
		return a.form != unionForm && b.form != unionForm
	}
	return a.form == b.form && a.tag == b.tag && a.numbered == b.numbered
}

func (m *matcher) membersCompatible(a, b *place) bool {
	if a.form == structForm && b.form == structForm {
		if (m.exact && !sameFields(a, b)) || (len(a.members)+len(b.members) > 0 && overlap(a.memberNames(), b.memberNames()) == 0) {
			return false
		}
	}
	if m.exact && a.form == unionForm && b.form == unionForm && overlap(a.memberNames(), b.memberNames()) == 0 {
		return false
	}
	return !slices.ContainsFunc(a.members, func(own *member) bool {
		other := b.member(own.name)
		return other != nil && !m.compatible(own.place, other.place)
	})
}

func sameFields(a, b *place) bool {
	if overlap(a.memberNames(), b.memberNames()) < 1 && len(a.members)+len(b.members) > 0 {
		return false
	}
	inB := b.seen.versions()
	for _, version := range a.seen.versions() {
		differs := func(m *member) bool { return m.count[version] > 0 != (b.member(m.name).count[version] > 0) }
		if slices.Contains(inB, version) && slices.ContainsFunc(a.members, differs) {
			return false
		}
	}
	return true
}

// merge makes one place stand for two compatible ones.
func merge(into, from *place) {
	into, from = into.resolved(), from.resolved()
	if from == nil || into == from {
		return
	}
	clash := !sameKind(into, from)
	from.mergedInto, into.shared = into, true
	into.inCollection = into.inCollection && from.inCollection
	if into.all != nil || from.all != nil {
		into.all = joined(into.whole(), from.whole())
	}
	into.seen = append(into.seen, from.seen...)
	if into.form == unknownForm {
		into.form, into.tag, into.numbered = from.form, from.tag, from.numbered
	}
	// Places that each suit a third need not suit one another.
	into.shapeless = into.shapeless || from.shapeless || clash
	// In a cycle the merges below come back to this place, so it must be whole first.
	var pending [][2]*place
	adopt := func(own **place, other *place) {
		if *own == nil {
			*own = other
		}
		pending = append(pending, [2]*place{*own, other})
	}
	adopt(&into.item, from.item)
	adopt(&into.entry, from.entry)
	for _, m := range from.members {
		own := into.member(m.name)
		if own == nil {
			into.addMember(m)
			continue
		}
		for version, n := range m.count {
			own.count[version] += n
		}
		maps.Copy(own.was, m.was)
		adopt(&own.place, m.place)
	}
	for _, pair := range pending {
		merge(pair[0], pair[1])
	}
}
