package adopt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	world  = `{"version": 1, "seed": 5, "day": 2.5}`
	player = `{"version": 7, "name": "al", "savedAt": 1700000000}`
)

func initFolders(t *testing.T, paths ...string) project {
	t.Helper()
	return initIn(t, adopt.Options{Dir: t.TempDir(), Paths: paths, Folders: true})
}

func TestLayoutOfAFolder(t *testing.T) {
	for name, c := range map[string]struct{ save, want files }{
		"one player":   {files{"world.json": world, "players/al.json": player}, files{"world": "world.json", "players": "players/*.json"}},
		"by prefix":    {files{"world.json": world, "player_al.json": player, "player_bo.json": player}, files{"world": "world.json", "players": "player_*.json"}},
		"numbered":     {files{"Level.sav": world, "p1.sav": player, "p2.sav": player}, files{"Level": "Level.sav", "ps": "p*.sav"}},
		"side by side": {files{"world.json": world, "al.json": player, "bo.json": player}, files{"world": "world.json", "files": "*.json"}},
		"only folders": {files{"data/world.json": world, "players/al.json": player}, files{"dataWorld": "data/world.json", "players": "players/*.json"}},
		"only players": {files{"players/al.json": player, "players/bo.json": player}, files{"players": "players/*.json"}},
		"unlike lists": {files{"items.json": `[{"id": 1}]`, "quests.json": `[{"done": true}]`}, files{"items": "items.json", "quests": "quests.json"}},
		"with an index": {
			files{"players/al.json": player, "players/bo.json": player, "players/index.json": world},
			files{"players": "players/*.json", "playersIndex": "players/index.json"},
		},
		"a folder each": {
			files{"world.json": world, "users/al/hero.json": player, "users/bo/hero.json": player, "users/al/bag.json": "[1]", "users/bo/bag.json": "[]"},
			files{"world": "world.json", "usersHero": "users/*/hero.json", "usersBag": "users/*/bag.json"},
		},
		"opaque and stray": {files{"world.json": world, "map.bin": "\x00\x01", "shot.png": "\x89"}, files{"world": "world.json", "map": "map.bin"}},
	} {
		t.Run(name, func(t *testing.T) {
			within(t, c.save)
			got := files{}
			for _, field := range initFolders(t, ".").history[0].Schema.Root.Fields {
				got[field.Name] = field.File
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestASeriesOfFolders(t *testing.T) {
	within(t, files{
		"all/a/world.json": world, "all/a/players/al.json": player, "all/a/players/bo.json": player,
		"all/b/world.json": world,
		"all/c/world.json": `{"version": 2, "seed": 5, "day": 1}`, "all/c/players/cy.json": player, "all/c/quests.json": "WzEsMiwzXQ==",
	})
	p := initFolders(t, "all")
	assert.Equal(t, []string{"1", "2"}, p.config.Versions)
	assert.Equal(t, "/world/version", p.Stamp)
	root := p.history[1].Schema.Root
	assert.Equal(t, "base64+json", root.Field("quests").Format)
	assert.Empty(t, root.Field("world").Format)
	assert.True(t, root.Field("players").Type.Elem.Field("version").Type.Const.Equal(schema.Int(7)))
	assert.True(t, root.Field("players").Type.Elem.Field("savedAt").Volatile)
	changes, err := p.history.Changes()
	require.NoError(t, err)
	for _, change := range changes {
		assert.NotEqual(t, schema.Breaking, change.Level, change.Message)
	}
}

func TestADamagedFileOfAFolderIsNamed(t *testing.T) {
	within(t, files{"world.json": world, "players/al.json": `{"name": `})
	_, err := adopt.Init(t.Context(), adopt.Options{Dir: t.TempDir(), Paths: []string{"."}, Folders: true})
	assert.ErrorContains(t, err, "al.json: cannot be read as json")
}

func TestFoldersOfLikeNamedFilesOfDifferentSortsAreSaves(t *testing.T) {
	within(t, files{
		"1/ann/conf/stats": world, "1/ann/conf/keys": `{"up": "w", "down": "s"}`,
		"1/bob/conf/stats": world, "1/bob/conf/keys": `{"up": "i", "down": "k"}`,
	})
	p := initIn(t, adopt.Options{Dir: t.TempDir(), Paths: []string{"1"}})
	require.Len(t, p.Versions, 1)
	assert.Equal(t, 2, p.Versions[0].Saves)
	assert.Contains(t, p.text, "each folder is taken as one save")
}

func TestFoldersOfSlotsStayFiles(t *testing.T) {
	within(t, files{"1/ann/slot1": world, "1/ann/auto": world, "1/bob/slot1": world, "1/bob/auto": world})
	p := initIn(t, adopt.Options{Dir: t.TempDir(), Paths: []string{"1"}})
	assert.Equal(t, 4, p.Versions[0].Saves)
}
