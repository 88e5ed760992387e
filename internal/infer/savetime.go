package infer

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/schema"
)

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
	return classOf(v) == number || isSplitTime(v)
}

func isSplitTime(v schema.Value) bool {
	units := vocabularyOf("year month day weekday hour minute second seconds secs nanos nanoseconds ticks dst secssinceepoch nanossinceepoch")
	isUnit := func(m schema.Member) bool { return units.has(plain(m.Key)) }
	return 2*len(slices.DeleteFunc(slices.Clone(v.Members()), isUnit)) < len(v.Members())
}

// IsRestamped reports whether a time of any name came back as the time of the load, give or take a time zone.
func IsRestamped(saved, loaded schema.Value, now time.Time) bool {
	const slack = 48 * time.Hour
	if !isWallClock(saved) || !isWallClock(loaded) {
		return false
	}
	if n, isNumber := loaded.Float(); isNumber {
		return now.Sub(time.Unix(int64(n), 0)).Abs() < slack || now.Sub(time.UnixMilli(int64(n))).Abs() < slack
	}
	day, err := time.Parse(time.DateOnly, loaded.Text()[:min(len(loaded.Text()), len(time.DateOnly))])
	return err == nil && now.Sub(day).Abs() < slack
}

var year = regexp.MustCompile(`\b20\d\d\b`)

// hasYear finds a date that is written out, or split into its parts.
func hasYear(v schema.Value) bool {
	return (classOf(v) == text || isSplitTime(v)) && year.MatchString(v.String())
}

// isWallClock tells a date of this century from a game's own clock.
func isWallClock(v schema.Value) bool {
	const firstSecond, lastSecond = 1e9, 4e9
	f, _ := v.Float()
	return (f > firstSecond && f < lastSecond) || (f > 1000*firstSecond && f < 1000*lastSecond) ||
		(isTime(v) && strings.HasPrefix(v.Text(), "20"))
}
