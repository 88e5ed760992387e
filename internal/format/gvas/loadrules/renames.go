package loadrules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// evidence is why a property that went is taken for one that came, the strongest last.
type evidence int

const (
	noEvidence evidence = iota
	onlyPair
	similarName
	sameValue
	sameGuid
)

type rename struct {
	old, now *property
	evidence evidence
}

// A match pairs the properties of one struct in two versions.
type match struct {
	kept        [][2]*property
	gone, added []*property
	renames     []rename
	// inOnePlace means that the first to go and the first to come follow the same number of others.
	inOnePlace bool
}

func matchOf(old, now *shape) match {
	var m match
	for _, p := range old.properties {
		if successors := now.byFold[p.fold]; len(successors) == 0 {
			m.gone = append(m.gone, p)
		} else {
			m.kept = append(m.kept, [2]*property{p, slices.MinFunc(successors, func(a, b *property) int { return int(fateOf(p, a) - fateOf(p, b)) })})
		}
	}
	for _, p := range now.properties {
		if len(old.byFold[p.fold]) == 0 {
			m.added = append(m.added, p)
		}
	}
	m.inOnePlace = len(m.gone)*len(m.added) > 0 && slices.Index(old.properties, m.gone[0]) == slices.Index(now.properties, m.added[0])
	m.findRenames()
	return m
}

// findRenames takes out of gone and added each pair that has no rival with evidence as good.
func (m *match) findRenames() {
	const mostPairs = 250_000
	if len(m.gone)*len(m.added) > mostPairs {
		return
	}
	var candidates []rename
	for _, old := range m.gone {
		for _, now := range m.added {
			if e := m.evidenceFor(old, now); e != noEvidence {
				candidates = append(candidates, rename{old, now, e})
			}
		}
	}
	rivals := map[*property][]evidence{}
	for _, r := range candidates {
		rivals[r.old], rivals[r.now] = append(rivals[r.old], r.evidence), append(rivals[r.now], r.evidence)
	}
	for _, r := range candidates {
		asGood := slices.DeleteFunc(slices.Concat(rivals[r.old], rivals[r.now]), func(e evidence) bool { return e < r.evidence })
		if len(asGood) == 2 {
			m.renames = append(m.renames, r)
			m.gone = slices.DeleteFunc(m.gone, func(p *property) bool { return p == r.old })
			m.added = slices.DeleteFunc(m.added, func(p *property) bool { return p == r.now })
		}
	}
}

func (m *match) evidenceFor(old, now *property) evidence {
	sameType := fateOf(old, now) == unchanged
	alone := len(m.gone) == 1 && len(m.added) == 1
	switch {
	case old.tag.Index != now.tag.Index || old.tag.Index != 0:
		return noEvidence
	case guidOf(old) != "" && guidOf(old) == guidOf(now):
		return sameGuid
	case sameType && sameValues(old, now) && (isTelling(old.values[0]) || (alone && m.isOneMoment(0))):
		return sameValue
	case stem(old.tag.Name) == stem(now.tag.Name):
		return similarName
	case sameType && alone && old.tag.Type.Name != "Bool" && (m.inOnePlace || sameValues(old, now) || sharesWord(old.tag.Name, now.tag.Name)):
		return onlyPair
	}
	return noEvidence
}

// isOneMoment reports whether all but some spare properties that both sides have hold the same values, as in one save written twice.
func (m *match) isOneMoment(spare int) bool {
	same := 0
	for _, pair := range m.kept {
		if sameValues(pair[0], pair[1]) {
			same++
		}
	}
	// Of many properties, a stamp or a clock may differ.
	return same > 0 && same+spare >= len(m.kept)-len(m.kept)/4
}

func sameValues(a, b *property) bool { return slices.EqualFunc(a.values, b.values, schema.Value.Equal) }

// isTelling reports whether two properties are unlikely to hold v by chance.
func isTelling(v schema.Value) bool {
	const longEnough = 24
	n, _ := v.Int()
	return (n > 1000 && n%10 != 0) || (v.Kind() != schema.FloatValue && v.Size() >= longEnough && strings.ContainsAny(v.Brief(), "123456789"))
}

// A member of a Blueprint struct is named Label_12_GUID, and keeps the GUID when its label changes.
var blueprintMember = regexp.MustCompile(`^(.*)_\d+_([0-9A-Fa-f]{32})$`)

func guidOf(p *property) string {
	if parts := blueprintMember.FindStringSubmatch(p.tag.Name); parts != nil {
		return parts[2]
	}
	return p.tag.Guid
}

var (
	wordPattern    = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+|\d+|[^\x00-\x7f]+`)
	containerWords = []string{"array", "list", "set", "map", "b", "m"}
)

func wordsOf(name string) []string {
	if parts := blueprintMember.FindStringSubmatch(name); parts != nil {
		name = parts[1]
	}
	var words []string
	for _, word := range wordPattern.FindAllString(name, -1) {
		word = strings.ToLower(word)
		if !slices.Contains(containerWords, word) {
			words = append(words, strings.TrimSuffix(word, "s"))
		}
	}
	return words
}

// stem is a name less its case, underscores, plurals and words for containers.
func stem(name string) string {
	if words := wordsOf(name); len(words) > 0 {
		return strings.Join(words, "")
	}
	return name
}

func sharesWord(a, b string) bool {
	others := wordsOf(b)
	return slices.ContainsFunc(wordsOf(a), func(word string) bool { return slices.Contains(others, word) })
}

func (c *comparison) renamed(r rename, path string, absenceShows bool) {
	level, sureness := schema.Risky, "Possible: it is the only one that went and the only one that came, but each may just be at its default on the other side."
	switch {
	case r.evidence == sameGuid:
		level, sureness = schema.Breaking, "Certain: both have the same GUID, by which only the editor matches them."
	case r.evidence == sameValue:
		level, sureness = schema.Breaking, "Likely: the type and the value are the same."
	case absenceShows:
		sureness = "Likely: every item in the samples has one of the two, and none has both."
	case r.evidence == similarName:
		sureness = "Likely from the names, but each may just be at its default on the other side."
	}
	c.report(level, rulePropertyRenamed, path,
		"keep the old property and copy its value after loading; a redirect works in the editor, but a packaged game's stock loader ignores it",
		"%q (%s) in %s seems to be %q (%s) in %s. The engine matches by name, so a rename loses the value. %s",
		r.old.key, typeName(r.old.tag.Type), c.old, r.now.key, typeName(r.now.tag.Type), c.now, sureness)
}
