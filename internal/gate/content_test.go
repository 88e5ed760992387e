package gate_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/schema"
)

func withItems(more string) string {
	return "versions: [1]\ncontent: {items: {file: items.txt" + more + "}}"
}

func replacing(old, successor string) game {
	return func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(successor)) }
}

func TestContentIsFrozenWithEachRelease(t *testing.T) {
	inProject(t, first, withFields("held: {type: string, content: items}"), yaml, withItems(""), "items.txt", "axe\nold_sword\n")
	assert.True(t, frozenBy(t, faithful).Content)
	assert.False(t, frozenBy(t, faithful).Content)

	write(t, "items.txt", "axe\nold_sword\nhat\n")
	assert.True(t, check(t, faithful).OK, "adding an id needs nothing")
	frozen := frozenBy(t, faithful)
	assert.Equal(t, []any{"already-frozen", true}, []any{frozen.Status, frozen.Content})

	write(t, "items.txt", "axe\nsword\nhat\n")
	result := check(t, faithful)
	require.Equal(t, []string{"schema/content-removed /items/old_sword"}, named(result.Findings))
	assert.Contains(t, result.Findings[0].Fix, "aliases: {old_sword: sword}")
	assert.False(t, frozenBy(t, faithful).OK)

	write(t, yaml, withItems(", aliases: {old_sword: blade, blade: sword}"))
	assert.Empty(t, named(check(t, replacing("old_sword", "sword")).Findings))
	assert.Equal(t, []string{"roundtrip/lost /held"}, named(check(t, faithful).Findings))
}

func TestIDsOnLinesCanBeNumbers(t *testing.T) {
	inProject(t, first, withFields("held: {type: int32, content: items}"), yaml, withItems(""), "items.txt", "11\n22\n")
	frozenBy(t, faithful)
	write(t, "items.txt", "11\n33\n", yaml, withItems(", aliases: {22: 33}"))
	assert.Empty(t, named(check(t, replacing("22", "33")).Findings))
}

func TestEachVersionIsMadeFromItsOwnIDs(t *testing.T) {
	held := withFields("held: {type: string, content: items}")
	inProject(t, first, held, yaml, withItems(""), "items.txt", "axe\nhat\nbow")
	frozenBy(t, nil)
	write(t, "compat/2/schema.yaml", held, "compat/3/schema.yaml", held, "items.txt", "axe\nsword",
		yaml, "versions: [1, 2, 3]\ncontent: {items: {file: items.txt, retired: [hat]}}")
	p := suite(t, nil).projects[0]
	var ids []string
	for _, v := range p.Versions {
		ids = append(ids, schema.List(v.Schema.Root.Field("held").Type.ContentIDs...).String())
	}
	assert.Equal(t, []string{`["axe","hat"]`, `["axe","hat"]`, `["axe","sword"]`}, ids)
}

func TestASchemaNeedsItsCatalogue(t *testing.T) {
	inProject(t, first, withFields("held: {type: string, content: itmes}"), yaml, withItems(""), "items.txt", "axe")
	_, err := project.Open(t.Context(), load(t))
	require.Error(t, err)
	assert.Regexp(t, `schema.yaml:5: there is no catalogue "itmes".*did you mean "items"`, err.Error())
}
