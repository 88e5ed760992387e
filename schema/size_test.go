package schema

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func tripled(levels int, field string) []byte {
	text := fmt.Sprintf("root: T%d\ntypes:\n  T0: {fields: {n: int32}}\n", levels)
	for i := range levels {
		inner := fmt.Sprintf(field, i)
		text += fmt.Sprintf("  T%d: {fields: {a: %s, b: %[2]s, c: %[2]s}}\n", i+1, inner)
	}
	return []byte(text)
}

func TestATypeThatNoSaveCouldHoldIsRefused(t *testing.T) {
	_, err := Parse("schema.yaml", tripled(24, "T%d"))
	require.ErrorContains(t, err, "even the simplest T19 has more values than a save can hold")
	_, err = Parse("schema.yaml", tripled(2, `{type: "list<T%d>", length: 50000}`))
	require.ErrorContains(t, err, "even the simplest T2 has")
	_, err = Parse("schema.yaml", tripled(24, "optional<T%d>"))
	assert.NoError(t, err)
}

func TestALengthThatNoSaveCouldHoldTakesNoMemory(t *testing.T) {
	s, err := Parse("schema.yaml", []byte(`{root: Save, types: {Save: {fields: {a: {type: string, length: 2}, b: {type: "list<int8>", length: 16777216}}}}}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"a": "aa", "b": []}`, s.Root.Zero().String())
	_, err = Parse("schema.yaml", bytes.Replace(tripled(18, "T%d"), []byte("a: T17"), []byte("a: {type: T17, default: {}}"), 1))
	assert.ErrorContains(t, err, "would be filled in to more values")
}
