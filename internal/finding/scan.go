package rules

import "github.com/compatcheck/compatcheck/oracles"

func init() {
	add(Rule{
		Name: "schema/save-damaged", Severity: oracles.Error,
		Meaning: "A scan found a file that starts like a save of its engine and then breaks the format's rules.",
		Example: "A save was cut off when the disk filled up.",
		Fix:     "Restore the file from a backup.",
	})
}
