// Package rules is the catalogue of everything that a finding can name. It is the one
// source of docs/rules.md, of `compatcheck explain` and of the names in a configuration.
package rules

//go:generate go run ./gen ../../docs/rules.md

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/oracles"
)

// A Rule is one kind of finding. Its texts are whole sentences, with `backticks` for code and no other markup.
type Rule struct {
	// Name is family/name.
	Name string `json:"name"`
	// Severity is the usual one. Meaning says when it is another.
	Severity oracles.Severity `json:"severity"`
	// Meaning's first sentence stands for the rule in a list.
	Meaning string `json:"meaning"`
	Example string `json:"example"`
	Fix     string `json:"fix"`
}

// A Family is the rules whose names start alike.
type Family struct {
	Name  string `json:"name"`
	About string `json:"about"`
	Rules []Rule `json:"rules"`
}

var families = []Family{
	{Name: "schema", About: "the history, read without running the game"},
	{Name: "roundtrip", About: "today's saves"},
	{Name: "forward", About: "old saves in today's build"},
	{Name: "counts", About: "saves with fewer or more slots than the game"},
	{Name: "hostile", About: "damaged and malicious saves"},
	{Name: "apply", About: "capturing and applying one object"},
	{Name: "incremental", About: "saving only what changed"},
	{Name: "world", About: "a world of actors"},
}

var catalogue []Rule

// add is how a file of this package joins the catalogue, from its init function.
func add(rules ...Rule) { catalogue = append(catalogue, rules...) }

// Families returns every family, with its rules in order of name.
func Families() []Family {
	all := slices.Clone(families)
	for i := range all {
		for _, rule := range catalogue {
			if strings.HasPrefix(rule.Name, all[i].Name+"/") {
				all[i].Rules = append(all[i].Rules, rule)
			}
		}
		slices.SortFunc(all[i].Rules, func(a, b Rule) int { return strings.Compare(a.Name, b.Name) })
	}
	return all
}

// All returns every rule, family by family.
func All() []Rule {
	var all []Rule
	for _, family := range Families() {
		all = append(all, family.Rules...)
	}
	return all
}

// Find returns the rule of that name.
func Find(name string) (Rule, bool) {
	i := slices.IndexFunc(catalogue, func(r Rule) bool { return r.Name == name })
	if i < 0 {
		return Rule{}, false
	}
	return catalogue[i], true
}

func (r Rule) summary() string {
	first, _, _ := strings.Cut(r.Meaning, ". ")
	return strings.TrimSuffix(first, ".")
}

// ofRunningGame returns the two rules that any script of a family can break.
func ofRunningGame(family, example string) []Rule {
	return []Rule{{
		Name: family + "/crash", Severity: oracles.Error,
		Meaning: "The game crashes during one of this family's checks. The path names the step, or the place in the save.",
		Example: example,
		Fix:     "Follow the finding's stack trace, and handle the case.",
	}, {
		Name: family + "/hang", Severity: oracles.Error,
		Meaning: "The game does not finish a step of one of this family's checks in time.",
		Example: "A step waits for a lock that an earlier step never released.",
		Fix:     "End the loop or the wait, or raise the target's `timeout` if the game is only slow.",
	}}
}
