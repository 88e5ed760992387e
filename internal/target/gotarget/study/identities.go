package study

import (
	"fmt"
	"regexp"

	"github.com/compatcheck/compatcheck/schema"
)

// repetition matches the two ways that the schema's reader says so, each with a line that a Go game does not have.
var repetition = regexp.MustCompile(`^(?:not valid YAML: mapping key )?(.*?) (?:is already declared|already defined) .*`)

// checkIdentities returns a game's identities as they will read once frozen, or says why they would not.
func checkIdentities(declared schema.Identities) (schema.Identities, error) {
	alone := &schema.Schema{Root: &schema.Type{Kind: schema.KindAny}, Identities: declared}
	read, err := schema.Parse(schemaName, alone.Marshal())
	if err != nil {
		return declared, fmt.Errorf("Game.Identities: %s", repetition.ReplaceAllString(errorLine.ReplaceAllString(err.Error(), ""), "$1 is declared twice"))
	}
	return read.Identities, nil
}
