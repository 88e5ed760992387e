package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/suggest"
	"github.com/compatcheck/compatcheck/internal/yamlfile"
	"github.com/compatcheck/compatcheck/oracles"
)

// Off is the severity of a rule whose findings are left out.
const Off oracles.Severity = "off"

// Severities holds the severity that the user chose for a rule, or for family/*.
type Severities map[string]oracles.Severity

// Of returns a finding's severity. Its rule counts before its family.
func (s Severities) Of(f oracles.Finding) oracles.Severity {
	return cmp.Or(s[f.Rule], s[f.Family()+"/*"], f.Severity)
}

// Silences reports whether every rule of a family is off.
func (s Severities) Silences(family string) bool {
	names := strings.Fields(rulesByFamily[family])
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return s.Of(oracles.Finding{Rule: family + "/" + name}) != Off })
}

const ofEveryLoad = "lost invariant refused crash hang save-failed unreadable slow "

var rulesByFamily = map[string]string{
	"schema": "field-removed member-removed type-narrowed type-changed slots-removed slots-moved no-default renamed converted " +
		"member-replaced ordinal-shift absence-changed conversion-failed unbumped undeclared frozen-edited version-unlisted " +
		"save-misfit unused-waiver content-removed content-alias",
	"roundtrip": ofEveryLoad + "drift leak flaky unsaved",
	"forward":   ofEveryLoad + "default not-refused text-encoding",
	"hostile":   "newer-version",
	"counts":    "extra-slots",
}

// Rules returns the name of every rule that a check can report, and family/* for each family.
func Rules() []string {
	var rules []string
	for family, names := range rulesByFamily {
		for _, name := range strings.Fields(names + " *") {
			rules = append(rules, family+"/"+name)
		}
	}
	slices.Sort(rules)
	return rules
}

func (c *Config) readSeverity(mapping *yamlfile.Node) error {
	if mapping.Kind != yamlfile.Mapping {
		return mapping.Errorf("severity must give each rule its level, as in severity: {forward/default: warning}")
	}
	if c.Severity == nil {
		c.Severity = Severities{}
	}
	levels := []string{string(oracles.Error), string(oracles.Warning), string(Off)}
	for _, entry := range mapping.Entries {
		rule, level := entry.Key.Text, entry.Value.Text
		if !slices.Contains(Rules(), rule) {
			return entry.Key.Errorf("there is no rule %q%s", rule, ruleHint(rule))
		}
		if !slices.Contains(levels, level) {
			return entry.Key.Errorf("the severity of %s cannot be %q%s", rule, level, suggest.Hint(level, levels))
		}
		c.Severity[rule] = oracles.Severity(level)
	}
	return nil
}

func ruleHint(rule string) string {
	for _, known := range Rules() {
		if known == rule+"/*" || strings.HasSuffix(known, "/"+rule) {
			return suggest.Hint(known, []string{known})
		}
	}
	return cmp.Or(suggest.Hint(rule, Rules()), "; write it as a finding shows it, such as forward/lost, or family/*")
}
