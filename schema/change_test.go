package schema

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSummarySaysWhatAVersionDid(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"hp: int8", "health: {type: int8, was: hp}", `Renames "hp" to "health".`},
		{"hp: int8", "hp: optional<int16>", `Widens "hp" from int8 to int16. Version 2 lets "hp" be null.`},
		{"hp: int8, mana: int8", "hp: int8", "Removes /mana."},
		{"hp: int8, tick: {type: int8, volatile: true}", "hp: int8", ""},
		{"pet: {enum: [cat]}", "pet: {enum: [cat, dog]}", `Now has "dog" in "pet".`},
		{"ship: {fields: {hp: int8}}", "ship: {fields: {hp: bool}}", `Changes "hp" from int8 to bool (/ship/hp).`},
	} {
		var h History
		for i, fields := range []string{c.old, c.new} {
			s, err := Parse("schema.yaml", []byte("root: {fields: {"+fields+"}}"))
			require.NoError(t, err)
			h = append(h, Version{Label: fmt.Sprint(i + 1), Schema: s})
		}
		changes, err := h.Changes()
		require.NoError(t, err)
		require.Len(t, changes, 1, c.new)
		assert.Equal(t, c.want, changes[0].Summary())
	}
}
