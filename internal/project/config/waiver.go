package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/finding"
)

// A Waiver accepts the findings that it covers.
type Waiver struct {
	Rule    finding.Rule // family/name, or family/*
	Version string       // "" for every version
	Path    string       // "" for every path
	Reason  string
	Source  string // file:line
	Shared  bool   // it stands above the kinds, so one that uses it is enough
}

// Covers reports whether the waiver accepts a finding with that rule, version and path.
func (w Waiver) Covers(rule finding.Rule, version, path string) bool {
	return (w.Rule == rule || w.Rule == rule.Family().Rule(anyFault)) &&
		(w.Version == "" || w.Version == version) &&
		(w.Path == "" || matches(segments(w.Path), segments(path), selectsAny))
}

func segments(path string) []string {
	if path == "" || path == "/" {
		return nil
	}
	return strings.Split(strings.TrimPrefix(path, "/"), "/")
}

// matches compares a waiver's path with a finding's, segment by segment.
func matches(pattern, path []string, selects func(want, segment string) bool) bool {
	// matched[n] says whether the pattern so far matches the first n segments of the path.
	matched := make([]bool, len(path)+1)
	matched[0] = true
	for _, want := range pattern {
		next := make([]bool, len(matched))
		for n := range next {
			if want == "**" {
				next[n] = slices.Contains(matched[:n+1], true)
			} else if n > 0 {
				next[n] = matched[n-1] && selects(want, path[n-1])
			}
		}
		matched = next
	}
	return matched[len(path)]
}

func (c *Config) readWaivers(list *yamlfile.Node) error {
	if list.Kind != yamlfile.Sequence {
		return list.Errorf("waivers must be a list; start each waiver with a dash")
	}
	for _, item := range list.Items {
		waiver, err := readWaiver(item)
		if err != nil {
			return err
		}
		c.Waivers = append(c.Waivers, waiver)
	}
	return nil
}

func readWaiver(mapping *yamlfile.Node) (Waiver, error) {
	w := Waiver{Source: fmt.Sprintf("%s:%d", mapping.File, mapping.Line)}
	for i, entry := range mapping.Entries {
		// Inside braces, a comma ends the reason and starts a key.
		if i > 0 && mapping.Entries[i-1].Key.Text == "reason" && entry.Key.Line == mapping.Entries[i-1].Value.Line && entry.Value.Kind == yamlfile.Null {
			return w, entry.Key.Errorf("unknown key %q in a waiver; put text that has a comma in quotes", entry.Key.Text)
		}
	}
	err := readKeys(mapping, "a waiver",
		word("rule", (*string)(&w.Rule), checkRule),
		word("version", &w.Version, label.Check),
		word("path", &w.Path, checkPath),
		word("reason", &w.Reason, func(string) error { return nil }),
	)
	w.Reason = strings.TrimSpace(w.Reason)
	switch {
	case err != nil:
		return w, err
	case w.Rule == "":
		return w, mapping.Errorf("a waiver needs a rule, such as forward/lost")
	case w.Reason == "":
		return w, mapping.Errorf("a waiver needs a reason; say why this finding is acceptable")
	}
	return w, nil
}

var ruleShape = regexp.MustCompile(`^[a-z]+/([a-z0-9-]+|\*)$`)

func checkRule(rule string) error {
	if !ruleShape.MatchString(rule) {
		return fmt.Errorf("rule %q must be family/name as the finding shows it, such as forward/lost, or family/*", rule)
	}
	return nil
}

func checkPath(path string) error {
	if path == "" {
		// An empty pointer means the root, but an empty Path would waive everything.
		return errors.New("path is empty; write / for the whole save, or leave path out to cover every path")
	}
	return pointerCheck("path", "/player/title")(path)
}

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
