package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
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

// CoversAt reports whether the waiver accepts a finding. Its place, if that is known,
// has map keys and key=value selectors, and * for the index of a list without keys.
func (w Waiver) CoversAt(rule finding.Rule, version, path, place string) bool {
	pattern := segments(w.Path)
	coversPath := matches(pattern, segments(path), selectsAny)
	if place != "" {
		coversPath = matches(pattern, segments(place), selectsIndex) || matches(pattern, segments(path), selects)
	}
	coversRule := w.Rule == rule || w.Rule == rule.Family().Rule(anyFault)
	return coversRule && (w.Version == "" || w.Version == version) && (w.Path == "" || coversPath)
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

// Off is the severity of a rule whose findings are left out.
const Off finding.Severity = "off"

// anyFault makes a rule stand for its whole family.
const anyFault finding.Fault = "*"

// Severities holds the severity that the user chose for a rule, or for family/*.
type Severities map[finding.Rule]finding.Severity

// Of returns a finding's severity. Its rule counts before its family.
func (s Severities) Of(f finding.Finding) finding.Severity {
	return cmp.Or(s[f.Rule], s[f.Family().Rule(anyFault)], f.Severity)
}

// Applied gives findings the severity that the user chose, and leaves out those that are off.
func (s Severities) Applied(findings []finding.Finding) []finding.Finding {
	for i, f := range findings {
		findings[i].Severity = s.Of(f)
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Severity == Off })
}

// Silences reports whether every rule of a family is off.
func (s Severities) Silences(family finding.Family) bool {
	return len(s) > 0 && !slices.ContainsFunc(finding.All(), func(r finding.Description) bool {
		return r.Name.Family() == family && s.Of(finding.Finding{Rule: r.Name}) != Off
	})
}

// Rules returns the name of every rule that a check can report, and family/* for each family.
func Rules() (names []string) {
	for _, family := range finding.Families() {
		names = append(names, string(family.Name.Rule(anyFault)))
		for _, rule := range family.Rules {
			if rule.Severity != finding.Note {
				names = append(names, string(rule.Name))
			}
		}
	}
	return names
}

func (c *Config) readSeverity(mapping *yamlfile.Node) error {
	if mapping.Kind != yamlfile.Mapping {
		return mapping.Errorf("severity must give each rule its level, as in severity: {forward/default: warning}")
	}
	if c.Severity == nil {
		c.Severity = Severities{}
	}
	levels := []string{string(finding.Error), string(finding.Warning), string(Off)}
	for _, entry := range mapping.Entries {
		rule, level := entry.Key.Text, entry.Value.Text
		if known, _ := finding.Find(finding.Rule(rule)); known.Severity == finding.Note {
			return entry.Key.Errorf("%s is a note that only `diff` lists, so it has no severity to set", rule)
		}
		if !slices.Contains(Rules(), rule) {
			return entry.Key.Errorf("there is no rule %q%s", rule, ruleHint(rule))
		}
		if !slices.Contains(levels, level) {
			return entry.Key.Errorf("the severity of %s cannot be %q%s", rule, level, suggest.Hint(level, levels))
		}
		c.Severity[finding.Rule(rule)] = finding.Severity(level)
	}
	return nil
}

func ruleHint(rule string) string {
	for _, known := range Rules() {
		if known == rule+"/*" || strings.HasSuffix(known, "/"+rule) {
			return suggest.Hint(known, []string{known})
		}
	}
	return cmp.Or(suggest.Hint(rule, Rules()), "; `compatcheck explain` lists the rules, and family/* stands for a whole family")
}
