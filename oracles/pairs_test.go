package oracles_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A pair shows that a rule fires on one mistake, and stays quiet on the same case without it.
type pair struct {
	rule         finding.Rule
	path         string
	fires, quiet check
}

// A check runs one case, and returns what was found.
type check func(t *testing.T) []finding.Finding

var pairs []pair

// register adds pairs to those that are tested. Any test file of this package can call it:
//
//	var _ = register(pair{finding.WorldLost, "/objects/spawned", fires, quiet})
func register(more ...pair) bool {
	pairs = append(pairs, more...)
	return true
}

func TestEveryRuleHasAPair(t *testing.T) {
	for _, rule := range finding.All() {
		isOfRule := func(p pair) bool { return p.rule == rule.Name }
		assert.True(t, slices.ContainsFunc(pairs, isOfRule), "register a pair for %s", rule.Name)
	}
}

func TestRules(t *testing.T) {
	for _, p := range pairs {
		t.Run(string(p.rule), func(t *testing.T) {
			declared, isDeclared := finding.Find(p.rule)
			require.True(t, isDeclared, "the catalogue lacks the rule")

			found := p.worthNoting(p.fires(t))
			assert.Contains(t, named(found), name(p.rule, declared.Severity, p.path))
			for _, f := range found {
				assert.Equal(t, p.rule, f.Rule, "one mistake breaks one rule: %s %s", f.Path, f.Message)
				assert.NotEmpty(t, f.Message)
			}
			assert.Empty(t, p.worthNoting(p.quiet(t)), "without the mistake")
		})
	}
}

// worthNoting leaves out the notes of other rules.
func (p pair) worthNoting(found []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(found, func(f finding.Finding) bool { return f.Severity == finding.Note && f.Rule != p.rule })
}

// ignoring leaves out the findings of rules that the same mistake must also break.
func (c check) ignoring(rules ...finding.Rule) check {
	return func(t *testing.T) []finding.Finding {
		return slices.DeleteFunc(c(t), func(f finding.Finding) bool { return slices.Contains(rules, f.Rule) })
	}
}

func name(rule finding.Rule, severity finding.Severity, path string) string {
	return fmt.Sprintf("%s %s at %q", severity, rule, path)
}

func named(found []finding.Finding) []string {
	var names []string
	for _, f := range found {
		names = append(names, name(f.Rule, f.Severity, f.Path))
	}
	return names
}

// judged has an oracle judge a case.
func judged(oracle oracles.Oracle, g *oracles.Game, c oracles.Case) check {
	return func(t *testing.T) []finding.Finding {
		verdict, err := oracle(t.Context(), g, c)
		require.NoError(t, err)
		return findingsOf(verdict.Failures)
	}
}

func findingsOf(failures []oracles.Failure) []finding.Finding {
	var found []finding.Finding
	for _, f := range failures {
		found = append(found, f.Finding)
	}
	return found
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// value reads YAML or JSON.
func value(text string) schema.Value { return must(schema.ParseValue(text)) }

func file(text string) formats.Save { return formats.SingleFile([]byte(text)) }

// saveOf returns a value, given as YAML, as a save in JSON.
func saveOf(text string) formats.Save { return file(value(text).String()) }

// historyOf reads the schemas of versions 1, 2 and so on.
func historyOf(schemas ...string) schema.History {
	var history schema.History
	for i, text := range schemas {
		history = append(history, schema.Version{Label: strconv.Itoa(i + 1), Schema: must(schema.Parse("schema.yaml", []byte(text)))})
	}
	return history
}
