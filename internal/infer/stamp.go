package infer

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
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
	if len(groups) > 1 && len(stamps.distinctStamps()) == len(groups) {
		score += 100 // it tells the groups apart
	}
	return score
}

// stampsInContainers looks in a file that is inside the save, and at a header's first line, which often names the format and its version.
func stampsInContainers(m schema.Member, holder string, depth int) []stampCandidate {
	if wire := format.WireOf(m.Value); wire == format.InText || wire == format.InBytes {
		return stampCandidates(m.Value, schema.Join(holder, m.Key), min(depth, deepestStamp-1)+1)
	}
	if m.Key != wrapper.HeaderKey {
		return nil
	}
	if first := m.Value.Get(wrapper.FirstLine); first.Exists() && strings.ContainsAny(first.Key(), "0123456789") {
		return []stampCandidate{{schema.Join(schema.Join(holder, m.Key), wrapper.FirstLine), 0}}
	}
	return nil
}

// distinctStamps takes 1 and 1.0 for one stamp, since Godot writes either.
func (all observations) distinctStamps() (stamps []schema.Value) {
	for _, v := range all.distinct() {
		if !slices.ContainsFunc(stamps, v.Equal) {
			stamps = append(stamps, v)
		}
	}
	return stamps
}

// StampLabel spells a stamp as the name of its version. A whole float such as 2.0 is 2 if the game
// writes any of its stamps as an integer, so that the name does not depend on which save came first.
func StampLabel(stamp schema.Value, others []schema.Value) string {
	number, _ := stamp.Float()
	whole := schema.Int(int64(number))
	isInteger := func(v schema.Value) bool { return v.Kind() == schema.IntValue }
	if stamp.Kind() == schema.FloatValue && whole.Equal(stamp) && slices.ContainsFunc(others, isInteger) {
		return whole.Key()
	}
	return stamp.Key()
}

// StampsAt returns what each save has at a pointer.
func StampsAt(saves []schema.Value, pointer string) []schema.Value {
	return mapped(saves, func(save schema.Value) schema.Value { return save.At(pointer) })
}

func stampCandidates(v schema.Value, pointer string, depth int) []stampCandidate {
	var found []stampCandidate
	consider := func(name, segment string, value schema.Value) {
		if rank := slices.Index(stampNames, plain(name)); rank >= 0 {
			at := schema.Join(pointer, segment)
			if canBeStamp(value) {
				found = append(found, stampCandidate{at, rank})
			}
			for _, m := range value.Members() {
				if (wrapperWords.has(plain(m.Key)) || stampNames.has(plain(m.Key)) || plain(m.Key) == "save") && canBeStamp(m.Value) {
					found = append(found, stampCandidate{schema.Join(at, m.Key), rank})
				}
			}
		} else if depth > 1 && value.IsContainer() && (v.Len() == 1 || headerWords.ends(name)) {
			found = append(found, stampCandidates(value, schema.Join(pointer, segment), depth-1)...)
		}
	}
	for _, m := range v.Members() {
		consider(m.Key, m.Key, m.Value)
		found = append(found, stampsInContainers(m, pointer, depth)...)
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

var recordNames = slices.Concat(tagWords, vocabularyOf("key name id"))

func namesRecord(key string) bool { return recordNames.has(plain(key)) }

func canBeStamp(v schema.Value) bool {
	const longest = 64
	return classOf(v) == number || (len(v.Text()) <= longest && strings.ContainsAny(v.Text(), "0123456789"))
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

// markSaveTimes finds the fields at the top of a save or file that say when it was written.
func markSaveTimes(root *place) {
	const deepest = 3
	for _, p := range root.reachable() {
		below := strings.TrimPrefix(p.path, root.path)
		if p == root || p.role != fieldRole || strings.Contains(below, "*") || strings.Count(below, "/") > deepest {
			continue
		}
		inHeader := p.parent == root || headerWords.has(lastWord(p.parent.name))
		isTimestamp := vocabularyOf("timestamp date time").has(plain(p.name)) && inHeader && p.seen.every(isWallClock)
		if isTimestamp || p.seen.some(func(v schema.Value) bool { return IsSaveTime(p.name, v) }) {
			p.isSaveTime = true
			p.pin()
		}
	}
}

// IsSaveTime reports whether a member seems to say when its save was written.
func IsSaveTime(name string, v schema.Value) bool {
	if doubtfulTimeNames.has(plain(name)) {
		return isWallClock(v) || hasYear(v)
	}
	return saveTimeNames.has(plain(name)) && canBeTime(v)
}

// canBeTime tells when a save was made from where, which may go by the same name.
func canBeTime(v schema.Value) bool {
	switch members := v.Members(); {
	case len(members) == 1:
		return canBeTime(members[0].Value)
	case classOf(v) == text:
		return v.Text() == "" || strings.ContainsAny(v.Text(), "0123456789")
	}
	return classOf(v) == number || IsSplitTime(v)
}

// IsSplitTime reports whether v is a time that is written as an object of its parts.
func IsSplitTime(v schema.Value) bool {
	units := vocabularyOf("year month day weekday hour minute second seconds secs nanos nanoseconds ticks dst secssinceepoch nanossinceepoch")
	isUnit := func(m schema.Member) bool { return units.has(plain(m.Key)) }
	return 2*len(slices.DeleteFunc(slices.Clone(v.Members()), isUnit)) < len(v.Members())
}

// IsRestamped reports whether a time of any name came back as the time of the load, give or take a time zone.
func IsRestamped(saved, loaded schema.Value, now time.Time) bool {
	return isWallClock(saved) && IsNow(loaded, now)
}

// IsNow reports whether v is the present time, give or take a time zone.
func IsNow(v schema.Value, now time.Time) bool {
	const slack = 48 * time.Hour
	if n, isNumber := v.Float(); isNumber {
		return isWallClock(v) && (now.Sub(time.Unix(int64(n), 0)).Abs() < slack || now.Sub(time.UnixMilli(int64(n))).Abs() < slack)
	}
	date := dateStart.FindStringSubmatch(v.Text())
	if date == nil {
		return false
	}
	return slices.ContainsFunc(dateOrders, func(layout string) bool {
		day, err := time.Parse(layout, strings.Join(date[1:], " "))
		return err == nil && now.Sub(day).Abs() < slack
	})
}

var (
	dateStart  = regexp.MustCompile(`^(?:[A-Z][a-z]{2},? )?(\d{1,4}|[A-Z][a-z]{2})[-/. ] ?(\d{1,2}|[A-Z][a-z]{2}),?[-/. ](\d{1,4})`)
	dateOrders = []string{"2006 1 2", "1 2 2006", "2 1 2006", "Jan 2 2006", "2 Jan 2006"}
)

// IsStamp reports whether a member seems to say which build wrote its part of a save.
func IsStamp(name string, v schema.Value) bool { return lastWord(name) == "version" && canBeStamp(v) }

var (
	buildWords    = vocabularyOf("version engine build ver rev revision format schema patch release")
	dottedVersion = regexp.MustCompile(`^v?\d+(\.\d+){2,}`)
)

// MayBeStamp is [IsStamp] for a value that is known to be the same in all of a version's saves, and to be set anew by a load. Outer is the key of its object.
func MayBeStamp(outer, name string, v schema.Value) bool {
	isNamed := buildWords.has(singular(lastWord(name))) || stampNames.has(plain(name)) || singular(lastWord(outer)) == "version"
	return canBeStamp(v) && (isNamed || dottedVersion.MatchString(v.Text()))
}

var loadWords = vocabularyOf("load save visit session launch run boot start startup login open revision generation serial")

// CountsLoads reports whether a member's name says that it counts how often the game was loaded or saved.
func CountsLoads(name string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool {
		return loadWords.has(singular(word)) || loadWords.has(strings.TrimSuffix(word, "ed")) || word == "saved"
	})
}

var countWords = vocabularyOf("count num number n size len length total amount")

// CountsItems reports whether a member's name says that it may be the length of a list.
func CountsItems(name string) bool { return slices.ContainsFunc(Words(name), countWords.has) }

var year = regexp.MustCompile(`\b20\d\d\b`)

// hasYear finds a date that is written out, or split into its parts.
func hasYear(v schema.Value) bool {
	return (classOf(v) == text || IsSplitTime(v)) && year.MatchString(v.String())
}

// isWallClock tells a date of this century from a game's own clock.
func isWallClock(v schema.Value) bool {
	const firstSecond, lastSecond = 1e9, 4e9
	f, _ := v.Float()
	return (f > firstSecond && f < lastSecond) || (f > 1000*firstSecond && f < 1000*lastSecond) ||
		(isTime(v) && strings.HasPrefix(v.Text(), "20"))
}
