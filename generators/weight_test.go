package generators_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/generators"
)

func TestASchemaOfTooManyValuesGivesNoCases(t *testing.T) {
	types := "  T0: {fields: {n: int32}}\n"
	for i := range 14 {
		types += fmt.Sprintf("  T%d: {fields: {a: T%d, b: T%[2]d, c: T%[2]d}}\n", i+1, i)
	}
	for _, field := range []string{
		"T14",
		"optional<T14>",
		`{type: "list<T7>", length: 5000}`,
		`{type: "list<int8>", length: [3000000, null]}`,
		`{type: "list<int8>", seenLength: 3000000}`,
		`{type: "set<int64>", length: 3000000}`,
		`{type: "map<int64,T7>", length: 5000}`,
		`{type: string, length: 16777216}`,
		`{type: bytes, length: 16777216}`,
	} {
		s := parse(t, "root: Save\ntypes:\n  Save: {fields: {version: {type: int32, const: 3}, large: "+field+"}}\n"+types)
		g := generators.New(s, generators.Options{})
		_, err := g.Cases(1)
		assert.ErrorIs(t, err, generators.ErrTooManyValues, field)
		assert.Equal(t, "3", g.Simplest().Get("version").String(), field)
	}
}
