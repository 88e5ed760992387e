package gotypes

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/schema"
)

func TestAdviceOnEveryStepIsSpeltAsTags(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"hp: int8, on: bool", "on: bool", "add `compat:\"was=hp\"` to the new field; if it is given up, add a field _ struct{} `compat:\"dropped=hp\"` to its struct"},
		{"hp: int8", "hp: int8, name: string", "such as `compat:\"default=\"`"},
		{"hp: int8", "hp: bool", "such as `compat:\"from=old.NAME\"`"},
		{"pet: {enum: [cat]}", "pet: {enum: [dog]}", "`compat:\"replaced=cat:dog\"`"},
	} {
		var history schema.History
		for i, fields := range []string{c.old, c.new, c.new} {
			s, err := schema.Parse("schema.yaml", []byte("root: {fields: {"+fields+"}}"))
			require.NoError(t, err)
			history = append(history, schema.Version{Label: fmt.Sprint(i + 1), Schema: s})
		}
		Place(history[2].Schema, nil)
		changes, err := history.Changes()
		require.NoError(t, err)
		require.NotEmpty(t, changes)
		assert.Contains(t, changes[0].Fix, c.want)
	}
}
