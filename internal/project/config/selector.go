package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// CoversAt is [Waiver.Covers] for a finding whose place is known. The place
// has map keys and key=value selectors, and * for the index of a list without keys.
func (w Waiver) CoversAt(rule finding.Rule, version, path, place string) bool {
	if place == "" || w.Path == "" {
		return w.Covers(rule, version, path)
	}
	pattern := segments(w.Path)
	w.Path = ""
	return w.Covers(rule, version, path) && (matches(pattern, segments(place), selectsIndex) || matches(pattern, segments(path), selects))
}

// selectsAny lets the * of a finding that has no place stand for any index or map key.
func selectsAny(want, segment string) bool {
	return (segment == "*" && !strings.Contains(want, "=")) || selects(want, segment)
}

func selectsIndex(want, segment string) bool {
	_, err := strconv.Atoi(want)
	return (segment == "*" && err == nil) || selects(want, segment)
}

// selects reports whether one segment of a waiver's path picks one of a finding's. A selector may name only some keys, in any order.
func selects(want, segment string) bool {
	if want == segment || !strings.Contains(want, "=") {
		return glob(want, segment)
	}
	have := pairsOf(segment)
	return !slices.ContainsFunc(pairsOf(want), func(wanted string) bool {
		return !slices.ContainsFunc(have, func(pair string) bool { return glob(wanted, pair) })
	})
}

// pairsOf splits a selector at each comma that starts another key.
func pairsOf(selector string) []string {
	var pairs []string
	for part := range strings.SplitSeq(selector, ",") {
		if len(pairs) > 0 && !strings.Contains(part, "=") {
			pairs[len(pairs)-1] += "," + part
		} else {
			pairs = append(pairs, part)
		}
	}
	return pairs
}

// glob matches text against a pattern in which only * is special.
func glob(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 || !ok {
		return pattern == text
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
