package infer

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// excuseAbsences marks the fields that a save may leave out. A field that is
// not marked, and that the next version lacks, counts as removed.
func (s *series) excuseAbsences(root *place) {
	for _, p := range root.reachable() {
		if p.form != structForm {
			continue
		}
		objects := p.seen.only(object)
		census := census{versions: objects.versions(), objects: map[int]int{}, filled: map[int]bool{}, dropsDefaults: map[int]bool{}}
		for _, o := range objects {
			census.objects[o.version]++
			census.filled[o.version] = census.filled[o.version] || o.value.Len() > 0
		}
		for i := 1; i < len(census.versions) && s.guesses; i++ {
			census.dropsDefaults[census.versions[i]] = p.dropsDefaults(census.versions[i-1], census.versions[i])
		}
		for _, m := range p.members {
			m.absentFrom, m.mayBeAbsent = s.firstAbsence(root, p, m, census)
		}
	}
}

// A census counts the objects at a place.
type census struct {
	versions      []int
	objects       map[int]int
	filled        map[int]bool // some object has a member
	dropsDefaults map[int]bool // since the version before
}

// firstAbsence returns the first version in which a field may be left out.
func (s *series) firstAbsence(root, p *place, m *member, c census) (int, bool) {
	for i, version := range c.versions {
		if m.count[version] == 0 {
			continue
		}
		if m.count[version] < c.objects[version] {
			return version, true
		}
		if !s.guesses {
			continue
		}
		if i > 0 && m.count[c.versions[i-1]] == 0 && m.was[version] == "" && s.showsLittle(root, c, c.versions[i-1], version) {
			return version, true
		}
		later := c.versions[i+1:]
		if len(later) == 0 || m.count[later[0]] > 0 || p.renamedAway(m, later[0]) {
			continue
		}
		returns := slices.ContainsFunc(later, func(v int) bool { return m.count[v] > 0 })
		if returns || m.place.resolved().seen.in(version).every(holdsNothing) || c.dropsDefaults[later[0]] ||
			s.showsLittle(root, c, later[0], version) {
			return version, true
		}
	}
	return 0, false
}

// dropsDefaults reports whether several fields went at once and none held more
// than a default, as when a game starts to leave defaults out.
func (p *place) dropsDefaults(version, next int) bool {
	const fewest = 3
	gone := 0
	for _, m := range p.membersIn(version) {
		if m.count[next] > 0 || p.renamedAway(m, next) {
			continue
		}
		if !m.place.resolved().seen.in(version).every(isLikelyDefault) {
			return false
		}
		gone++
	}
	return gone >= fewest
}

func isLikelyDefault(v schema.Value) bool {
	return holdsNothing(v) || isZeroOrOne(v) || v.Equal(schema.Bool(false)) || v.Equal(schema.String(""))
}

// renamedAway is asked only once no more places are merged.
func (p *place) renamedAway(old *member, version int) bool {
	if p.renamed == nil {
		p.renamed = map[renameStep]bool{}
		for _, m := range p.members {
			for in, from := range m.was {
				p.renamed[renameStep{from, in}] = true
			}
		}
	}
	return p.renamed[renameStep{old.name, version}]
}

// showsLittle reports whether a version's lack of a field that another has says nothing about its format.
func (s *series) showsLittle(root *place, c census, lacking, having int) bool {
	return !c.filled[lacking] || (s.sameStamp(lacking, having) && s.progressDiffers(lacking, having)) ||
		(lacking > having && isTrimmed(root, lacking, having))
}

// isTrimmed reports whether a version's saves are lists of records that leave
// out most of what another version's hold.
func isTrimmed(root *place, version, other int) bool {
	records := root.item.resolved()
	if records == nil || records.form != unionForm {
		return false
	}
	kept, missing := 0, 0
	for _, arm := range records.members {
		switch {
		case arm.place.resolved().holdsStamp():
		case arm.count[version] > 0:
			kept++
		case arm.count[other] > 0 && !records.renamedAway(arm, version):
			missing++
		}
	}
	return missing >= kept
}

func (s *series) sameStamp(a, b int) bool {
	return s.stamps[a].Exists() && s.stamps[a].Equal(s.stamps[b])
}

// progressDiffers reports whether two versions' samples come from different
// moments of play. If they do not, only the format can have made them differ.
func (s *series) progressDiffers(a, b int) bool {
	pair := [2]int{min(a, b), max(a, b)}
	differs, known := s.progress[pair]
	if !known {
		differs = !slices.EqualFunc(s.versions[a].Saves, s.versions[b].Saves, agree)
		s.progress[pair] = differs
	}
	return differs
}

// agree reports whether two values are equal wherever both have something of one class.
func agree(a, b schema.Value) bool {
	switch {
	case classOf(a) != classOf(b):
		return classOf(a) != 0 && classOf(b) != 0
	case classOf(a) == list:
		return slices.EqualFunc(a.Items(), b.Items(), agree)
	case classOf(a) != object:
		return a.Equal(b)
	}
	others, byKey := b.Members(), map[string]schema.Value(nil)
	for i, m := range a.Members() {
		if byKey == nil && (i >= len(others) || others[i].Key != m.Key) {
			byKey = valuesByKey(others)
		}
		other := byKey[m.Key]
		if byKey == nil {
			other = others[i].Value
		}
		if other.Exists() && !agree(m.Value, other) && !saveTimeNames.has(plain(m.Key)) {
			return false
		}
	}
	return true
}

func valuesByKey(members []schema.Member) map[string]schema.Value {
	byKey := make(map[string]schema.Value, len(members))
	for _, m := range members {
		byKey[m.Key] = m.Value
	}
	return byKey
}
