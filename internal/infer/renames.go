package infer

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/compatcheck/compatcheck/schema"
)

// inYAML quotes a name unless YAML reads it bare as the same text.
func inYAML(name string) string {
	const wordCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_-"
	lower := strings.ToLower(name)
	if lower != "" && unicode.IsLetter(rune(lower[0])) && strings.Trim(lower, wordCharacters) == "" &&
		!vocabularyOf("true false null").has(lower) {
		return name
	}
	return schema.String(name).String()
}

type renameStep struct {
	from    string
	version int
}

// findRenames pairs the names that one version has for the last time with
// those that the next has for the first. The result is by new name.
func (s *series) findRenames(g groups, versions []int, r role) map[string]renameStep {
	steps := map[string]renameStep{}
	if len(versions) < 2 || !s.guesses {
		return steps
	}
	lastIn, firstIn := map[int][]string{}, map[int][]string{}
	for _, name := range g.names {
		byVersion := func(a, b observation) int { return cmp.Compare(a.version, b.version) }
		first, last := slices.MinFunc(g.byName[name], byVersion).version, slices.MaxFunc(g.byName[name], byVersion).version
		firstIn[first], lastIn[last] = append(firstIn[first], name), append(lastIn[last], name)
	}
	for i := 1; i < len(versions); i++ {
		before, after := versions[i-1], versions[i]
		gone, added := lastIn[before], firstIn[after]
		if pairs := len(gone) * len(added); pairs == 0 || pairs > mostFields*mostFields {
			continue // so many are data, and scoring each pair would take hours
		}
		isOneVersion := s.sameStamp(before, after) && s.progressDiffers(before, after)
		score := func(from, to string) float64 {
			old, now := g.byName[from].in(before), g.byName[to].in(after)
			// Within one version, keys also come and go with a player's progress.
			if isOneVersion && (nameLikeness(from, to) < 0.6 || !sharedValues(old, now).some(isDistinctive)) {
				return respelling(from, to)
			}
			if r == armRole {
				return armScore(from, to, old, now)
			}
			return fieldScore(from, to, old, now, len(gone) == 1 && len(added) == 1)
		}
		for to, from := range bestPairs(gone, added, score) {
			steps[to] = renameStep{from, after}
		}
	}
	return steps
}

// likely is the least score of a proposal.
const likely = 1.0

// bestPairs returns the old name for each new one that has a likely match, using each once.
func bestPairs(gone, added []string, score func(from, to string) float64) map[string]string {
	type pair struct {
		from, to string
		score    float64
	}
	var pairs []pair
	for _, from := range gone {
		for _, to := range added {
			if s := score(from, to); s >= likely && from != "" && to != "" {
				pairs = append(pairs, pair{from, to, s})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	matches, used := map[string]string{}, map[string]bool{}
	for _, p := range pairs {
		if _, taken := matches[p.to]; !taken && !used[p.from] {
			matches[p.to], used[p.from] = p.from, true
		}
	}
	return matches
}

func fieldScore(from, to string, old, now observations, onlyCandidates bool) float64 {
	if a, b := old.class(), now.class(); a != b && a != 0 && b != 0 {
		return respelling(from, to)
	}
	score := respelling(from, to) + nameLikeness(from, to) + contentLikeness(old, now)
	if onlyCandidates {
		score += 0.5
	}
	return score
}

// armScore asks for more than fieldScore, as arms come and go with a player's progress.
func armScore(from, to string, old, now observations) float64 {
	if className(from) == className(to) {
		return 2 * likely
	}
	shape := overlap(outline(old), outline(now))
	if name := nameLikeness(className(from), className(to)); name >= 0.5 && shape >= 0.7 && len(outline(old)) > 3 {
		return name + shape
	}
	return respelling(from, to)
}

// respelling scores two names that differ only in style, such as maxHp and max_hp.
func respelling(from, to string) float64 {
	if plain(from) == plain(to) && plain(from) != "" {
		return 3 * likely
	}
	return 0
}

// memberScore compares two enum members, of which nothing is known but the names.
func memberScore(from, to string) float64 {
	a, b := plain(from), plain(to)
	if min(len(a), len(b)) >= 6 && levenshtein.ComputeDistance(a, b) == 1 && !strings.ContainsAny(a+b, "0123456789") {
		return likely
	}
	return respelling(from, to)
}

// nameLikeness is 0 for unrelated names and nears 1 for close ones.
func nameLikeness(from, to string) float64 {
	a, b := plain(from), plain(to)
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == "" {
		return 0
	}
	likeness := min(0.9, 1.5*overlap(sortedSet(Words(from)), sortedSet(Words(to))))
	if spelling := 1 - float64(levenshtein.ComputeDistance(a, b))/float64(len(b)); spelling > 0.6 {
		likeness = max(likeness, spelling)
	}
	if abbreviates(a, b) {
		likeness = max(likeness, 0.6)
	}
	return likeness
}

var knownAbbreviations = map[string]string{"hp": "health", "mp": "mana", "xp": "experience", "gold": "coins"}

func abbreviates(short, long string) bool {
	if knownAbbreviations[short] == long {
		return true
	}
	rest := long
	for _, letter := range short {
		var found bool
		if _, rest, found = strings.Cut(rest, string(letter)); !found {
			return false
		}
	}
	return len(short) > 1 && short[0] == long[0]
}

// contentLikeness scores the keys inside two containers, or the values that two places share.
func contentLikeness(old, now observations) float64 {
	if inside := outline(old); len(inside) > 0 {
		shape := overlap(inside, outline(now))
		if len(inside) == 1 {
			return 0.6 * shape
		}
		return 1.25 * shape
	}
	switch shared := sharedValues(old, now); {
	case shared.some(isDistinctive):
		return likely
	case shared.some(isTelling):
		return 0.6
	case len(shared) > 0:
		return 0.3
	}
	return 0
}

func sharedValues(old, now observations) observations {
	values := map[string]bool{}
	for _, s := range old {
		values[s.value.String()] = true
	}
	return now.where(func(s observation) bool { return values[s.value.String()] })
}

// isDistinctive reports whether two unrelated fields are unlikely both to hold v.
func isDistinctive(v schema.Value) bool {
	if f, ok := v.Float(); ok {
		return math.Abs(f) > 100 || f != math.Round(f*10)/10
	}
	return len(v.Text()) > 2 || v.Len() > 0
}

// isTelling reports whether v is more than what many fields start as.
func isTelling(v schema.Value) bool {
	f, _ := v.Float()
	return (f != 0 && math.Abs(f) != 1) || v.Text() != ""
}

// outline lists the keys inside the values, through lists and wrappers.
func outline(values observations) []string {
	if lists := values.only(list); len(lists) > 0 {
		return outline(lists.contents())
	}
	members := values.byMember()
	keys := slices.Clone(members.names)
	for _, key := range members.names {
		if wrapperWords.has(key) {
			for _, inner := range outline(members.byName[key]) {
				keys = append(keys, key+"/"+inner)
			}
		}
	}
	return keys
}
