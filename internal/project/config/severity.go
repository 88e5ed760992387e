package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/finding"
)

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
func Rules() []string {
	var names []string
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
