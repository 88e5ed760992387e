package schema_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/schema"
)

// Only a save's first step goes through all of it, so each change here comes second, inside a list.
func TestALaterStepMissesNoChange(t *testing.T) {
	for _, test := range []struct{ old, new, saved, want string }{
		{"int8", "int8", "1", "1"},
		{"{type: int8, const: 1}", "{type: int8, const: 2}", "1", "2"},
		{"int16", "int8", "300", "null"},
		{"{fields: {x: int8}}", "{fields: {z: {type: int8, was: x}}}", "{x: 1}", `{"z":1}`},
		{"{fields: {x: int8, z: int8}}", "{fields: {x: {type: int8, was: z}, z: {type: int8, was: x}}}", "{x: 1, z: 2}", `{"x":2,"z":1}`},
		{"{fields: {x: int8, z: int8}}", "{fields: {x: int8}, dropped: [z]}", "{x: 1, z: 2}", `{"x":1}`},
		{"{fields: {x: int8}}", "{fields: {x: {type: int8, from: old.x + 1}}}", "{x: 1}", `{"x":2}`},
		{"{fields: {x: {type: int8, absent: 3}}}", "{fields: {x: {type: int8, absent: 4}}}", "{}", `{"x":3}`},
		{"{enum: [a, b], stored: ordinal}", "{enum: [c, a, b], stored: ordinal}", "0", "1"},
		{"{enum: [a, b]}", "{enum: [a, b], stored: ordinal}", "b", "1"},
		{"{enum: [a, b]}", "{enum: [a, b], replaced: {a: b}}", "a", `"b"`},
		{"{union: {a: int8}, tag: t}", "{union: {a: int8}, tag: u}", "{t: a, value: 1}", `{"u":"a","value":1}`},
		{"{union: {a: {type: int8, const: 1}}, tag: t}", "{union: {a: {type: int8, const: 2}}, tag: t}", "{t: a, value: 1}", `{"t":"a","value":2}`},
		{"{slots: bool, names: [a]}", "{slots: bool, names: [a, b]}", "[true]", "[true,false]"},
	} {
		version := func(item string) string { return "root: list<Box>\ntypes: {Box: {fields: {item: " + item + "}}}" }
		upgrader, err := history(t, version(test.old), version(test.old), version(test.new)).Upgrader()
		require.NoError(t, err, test.new)
		saved, err := schema.ParseValue("[{item: " + test.saved + "}]")
		require.NoError(t, err)
		expected, err := upgrader.Upgrade("1", saved)
		require.NoError(t, err)
		assert.Equal(t, test.want, expected.Value.At("/0/item").String(), test.new)
	}
}
