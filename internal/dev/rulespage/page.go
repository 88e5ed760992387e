package main

import (
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	_ "github.com/compatcheck/compatcheck/internal/format/registry" // formats declare rules of their own
)

const introduction = `<!-- Written by "go generate ./internal/dev/rulespage". Edit the rule's declaration, not this page. -->
# Rules

A finding names its rule as ` + "`family/name`, and `compatcheck explain RULE`" + ` prints that rule's entry from this page.
An error fails the gate and a warning does not. A note is a harmless change, which only ` + "`diff`" + ` lists.
A [waiver](configuration.md#waivers) accepts one finding; [a severity or a baseline](configuration.md#severity-and-baseline) accepts many.
[Findings](trace.md#findings) says how failures become one finding for each cause.
`

// page returns the text of docs/rules.md.
func page() string {
	var text strings.Builder
	text.WriteString(introduction + "\n| Family | About | Rules |\n|---|---|---|\n")
	for _, family := range finding.Families() {
		fmt.Fprintf(&text, "| [`%s`](#%[1]s) | %s | %d |\n", family.Name, capital(family.About), len(family.Rules))
	}
	for _, family := range finding.Families() {
		fmt.Fprintf(&text, "\n## %s\n", family.Name)
		for _, r := range family.Rules {
			fmt.Fprintf(&text, "\n### %s\n\n**%s.** %s\n\n- Example: %s\n- Fix: %s\n", r.Name, capital(string(r.Severity)), r.Meaning, r.Example, r.Fix)
		}
	}
	return text.String()
}

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
