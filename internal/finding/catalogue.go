// Package finding says what a broken promise is: its rule, its cause and the finding that reports it.
// Its catalogue is the one source of docs/rules.md, of `compatcheck explain` and of the names in a configuration.
package finding

import (
	"cmp"
	"slices"
	"strings"
)

// A Description is a rule's entry in the catalogue. Its texts are whole sentences, with `backticks` for code and no other markup.
type Description struct {
	Name Rule `json:"name"`
	// Severity is the usual one. Meaning says when it is another.
	Severity Severity `json:"severity"`
	// Meaning's first sentence stands for the rule in a list.
	Meaning string `json:"meaning"`
	Example string `json:"example"`
	Fix     string `json:"fix"`
}

// A FamilyDescription is a family's entry in the catalogue.
type FamilyDescription struct {
	Name  Family
	About string
	Rules []Description
}

var (
	families  []FamilyDescription
	catalogue []Description
)

// Declare adds a rule to the catalogue, and returns its name. It is for the initialiser of a package's variable.
func Declare(d Description) Rule {
	catalogue = append(catalogue, d)
	return d.Name
}

// DeclareFamily is [Declare] for a family.
func DeclareFamily(name Family, about string) Family {
	families = append(families, FamilyDescription{Name: name, About: about})
	return name
}

// Families returns every family, with its rules in order of name.
func Families() []FamilyDescription {
	all := slices.Clone(families)
	for i := range all {
		for _, rule := range catalogue {
			if rule.Name.Family() == all[i].Name {
				all[i].Rules = append(all[i].Rules, rule)
			}
		}
		slices.SortFunc(all[i].Rules, func(a, b Description) int { return cmp.Compare(a.Name, b.Name) })
	}
	return all
}

// FamilyNames returns the names of the families, as a user gives them.
func FamilyNames() []string {
	var names []string
	for _, family := range families {
		names = append(names, string(family.Name))
	}
	return names
}

// All returns every rule, family by family.
func All() []Description {
	var all []Description
	for _, family := range Families() {
		all = append(all, family.Rules...)
	}
	return all
}

// Find returns a rule's entry.
func Find(name Rule) (Description, bool) {
	i := slices.IndexFunc(catalogue, func(d Description) bool { return d.Name == name })
	if i < 0 {
		return Description{}, false
	}
	return catalogue[i], true
}

// Summary returns the first sentence of the meaning, without its full stop.
func (d Description) Summary() string {
	first, _, _ := strings.Cut(d.Meaning, ". ")
	return strings.TrimSuffix(first, ".")
}

// declareOfRunningGame declares the two rules that any script of a family can break.
func declareOfRunningGame(family Family, example string) {
	Declare(Description{
		Name: family.Rule(Crash), Severity: Error,
		Meaning: "The game crashes during one of this family's checks. The path names the step, or the place in the save.",
		Example: example,
		Fix:     "Follow the finding's stack trace, and handle the case.",
	})
	Declare(Description{
		Name: family.Rule(Hang), Severity: Error,
		Meaning: "The game does not finish a step of one of this family's checks in time.",
		Example: "A step waits for a lock that an earlier step never released.",
		Fix:     "End the loop or the wait, or raise the target's `timeout` if the game is only slow.",
	})
}
