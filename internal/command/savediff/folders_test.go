package savediff_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/savediff"
)

func TestSavesThatAreFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "old/world.json", `{"seed": 1}`)
	write(t, "old/players/al.json", `{"name": "al", "gold": 1}`)
	write(t, "new/world.json", `{"seed": 2}`)
	write(t, "new/players/bo.json", `{"name": "bo", "gold": "1"}`)
	result, err := savediff.Options{Folders: true}.Diff("old", "new")
	require.NoError(t, err)
	require.Len(t, result.Findings, 1)
	assert.Equal(t, "/players/*/gold", result.Findings[0].Path)

	described := write(t, "save.yaml", `
root: Save
types:
  Save:
    fields:
      level: {type: {fields: {seed: int32}}, file: world.json}
      heroes: {type: "map<string,Hero>", file: players/*.json}
  Hero: {fields: {name: string, gold: int32}}
`)
	assert.Empty(t, diff(t, "old", described))
	assert.Equal(t, []string{"error schema/type-changed /heroes/*/gold"}, diff(t, described, "new"))
}
