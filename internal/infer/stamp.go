package infer

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

var (
	// Names of a stamp, the surest first.
	stampNames = vocabularyOf("saveversion saveformatversion savefileversion savegameversion savedataversion schemaversion " +
		"formatversion fileversion dataversion serializedversion version versionnumber versionsave savever ver saveformat schema " +
		"gameversion appversion buildversion v format revision")
	// Objects that describe the save and not the game's world.
	headerWords   = vocabularyOf("meta metadata header head info save savedata data file format game manifest state")
	saveTimeNames = vocabularyOf("savedat savedon savedatutc savetime savedtime savedate saveddate savedatetime savetimestamp " +
		"timesaved datesaved lastsaved lastsavedat lastsavetime lastsavedtime writtenat updatedat modifiedat lastmodified")
	// These may as well name the time played, or a slot.
	doubtfulTimeNames = vocabularyOf("lastsave realtime")
)

// FindStamp returns a JSON pointer to where the saves name their version, or "".
// Each group holds saves that are thought to be of one version.
func FindStamp(groups [][]schema.Value) string {
	var candidates []stampCandidate
	for _, save := range slices.Concat(groups...) {
		candidates = append(candidates, stampCandidates(save, "", deepestStamp)...)
	}
	return bestStamp(candidates, groups)
}

const deepestStamp = 3

func bestStamp(candidates []stampCandidate, groups [][]schema.Value) string {
	best, bestScore := "", 0
	scored := map[stampCandidate]bool{}
	for _, c := range candidates {
		if scored[c] {
			continue
		}
		scored[c] = true
		if score := c.score(groups); score > bestScore {
			best, bestScore = c.pointer, score
		}
	}
	return best
}

type stampCandidate struct {
	pointer string
	rank    int // in stampNames
}

func (c stampCandidate) score(groups [][]schema.Value) int {
	var stamps observations
	saves := 0
	for i, group := range groups {
		for _, save := range group {
			saves++
			if stamp := save.At(c.pointer); stamp.Exists() {
				stamps = append(stamps, observation{version: i, value: stamp})
			}
		}
	}
	score := 1000 + 200*len(stamps)/saves - 30*strings.Count(c.pointer, "/") - c.rank
	if len(groups) > 1 && len(stamps.distinct()) == len(groups) {
		score += 100 // it tells the groups apart
	}
	return score
}

func stampCandidates(v schema.Value, pointer string, depth int) []stampCandidate {
	var found []stampCandidate
	consider := func(name, segment string, value schema.Value) {
		at := schema.Join(pointer, segment)
		if rank := slices.Index(stampNames, plain(name)); rank >= 0 {
			if canBeStamp(value) {
				found = append(found, stampCandidate{at, rank})
			}
			for _, m := range value.Members() {
				if (wrapperWords.has(plain(m.Key)) || stampNames.has(plain(m.Key)) || plain(m.Key) == "save") && canBeStamp(m.Value) {
					found = append(found, stampCandidate{schema.Join(at, m.Key), rank})
				}
			}
		} else if depth > 1 && (headerWords.has(lastWord(name)) || lengthOf(v) == 1) {
			found = append(found, stampCandidates(value, at, depth-1)...)
		}
	}
	for _, m := range v.Members() {
		consider(m.Key, m.Key, m.Value)
	}
	for _, record := range v.Items() {
		for _, m := range record.Members() {
			if name := m.Value.Text(); name != "" && namesRecord(m.Key) {
				consider(name, m.Key+"="+name, record)
			}
		}
	}
	return found
}

func namesRecord(key string) bool {
	return tagWords.has(plain(key)) || vocabularyOf("key name id").has(plain(key))
}

func canBeStamp(v schema.Value) bool {
	const longest = 64
	return classOf(v) == number || (len(v.Text()) <= longest && strings.ContainsAny(v.Text(), "0123456789"))
}

func (s *series) leadsToStamp(p *place) bool {
	return s.stamp != "" && strings.HasPrefix(s.stamp, p.path+"/")
}

func markStamp(root *place, pointer string) {
	for _, p := range root.reachable() {
		if pointer != "" && p.path == pointer && p.role == fieldRole {
			p.isStamp = true
			p.pin()
		}
	}
}

func (p *place) holdsStamp() bool {
	return p.pinned && slices.ContainsFunc(p.reachable(), func(inner *place) bool { return inner.isStamp })
}
