package corpus

import (
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
)

const folderSchema = "root: Save\ntypes:\n  Save:\n    fields:\n      world: {type: int32, file: world.json}\n"

func folderOf(names ...string) formats.Save {
	var files []formats.File
	for _, name := range names {
		f := formats.File{Name: name}
		if !f.IsFolder() {
			f.Data = []byte(name)
		}
		files = append(files, f)
	}
	return formats.Folder(files...)
}

var folders = []formats.Save{
	folderOf("world.json", "players/a/b.json", "maps/"), folderOf("world.json"), folderOf(), folderOf("Al", "al", ".lock", "id:7/nul"),
}

func readAll(t *testing.T, s *Store, name string) (saves []formats.Save) {
	for _, stored := range version(t, s, name).Saves {
		save, _, err := s.Read(stored)
		require.NoError(t, err)
		saves = append(saves, save)
	}
	return saves
}

func TestFrozenFolders(t *testing.T) {
	s := newStore(t)
	frozen := Snapshot{Label: "1", Extension: ".json", Schema: []byte(folderSchema)}
	for _, save := range folders {
		frozen.Saves = append(frozen.Saves, FrozenSave{Save: save})
	}
	require.NoError(t, s.Freeze(frozen))
	assert.Equal(t, folders, readAll(t, s, "1"))

	first := version(t, s, "1").Saves[0].Path
	put(t, s, path.Join(first, ".DS_Store"), "")
	assert.Empty(t, edits(t, s))
	put(t, s, path.Join(first, "players/c.json"), "")
	require.NoError(t, s.remove(path.Join(first, "world.json")))
	assert.Equal(t, []Edit{{"1", first + "/world.json", deleted}, {"1", first + "/players/c.json", added}}, edits(t, s))
	assert.Equal(t, folders[1:], readAll(t, s, "1"), "what is left of it is not a player's save")
}

func TestPlayersFolders(t *testing.T) {
	s := newStore(t)
	put(t, s, "2/schema.yaml", folderSchema)
	for _, name := range []string{"1", "2"} {
		for _, file := range []string{"world.json", "players/al.json", "shot.png", "Thumbs.db", "maps/.gitkeep"} {
			put(t, s, name+"/saves/slot/"+file, file)
		}
		put(t, s, name+"/saves/README.md", "")
		assert.Equal(t, []formats.Save{folderOf("world.json", "players/al.json", "shot.png", "maps/")}, readAll(t, s, name))
	}
	put(t, s, "2/saves/world.json", "")
	_, err := s.Version("2")
	require.ErrorContains(t, err, "a folder of its own")
	_, err = ReadFolder(s.onDisk("2/saves/world.json"))
	assert.ErrorContains(t, err, "not a folder")
}

func TestKeepFolders(t *testing.T) {
	s := newStore(t)
	for i, save := range folders {
		c := Case{ID: "a1", Extension: ".json", Save: save, Before: folders[0]}
		input := keep(t, s, c)
		assert.Equal(t, s.onDisk("findings/a1/input"), input)
		assertOnlyCase(t, s, c)
		if hasPortableNames := i < 3; hasPortableNames {
			onDisk, err := ReadFolder(input)
			require.NoError(t, err)
			assert.Equal(t, save, onDisk, "nothing is left of the case before")
		}
	}
}
