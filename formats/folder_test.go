package formats_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

func folderRoot(t *testing.T) *schema.Type {
	t.Helper()
	s, err := schema.Parse("schema.yaml", []byte(`
root: Save
types:
  Save:
    fields:
      world: {type: list<int32>, file: ./world.json, omittable: true}
      players: {type: "map<string,int32>", file: players/*.sav, format: gzip+json}
      index: {type: optional<string>, file: players/index.sav}
      regions: {type: "map<int32,uint16>", file: map/*/tiles, format: binary}
      picture: {type: bytes, file: a.png, format: opaque, omittable: true}
`))
	require.NoError(t, err)
	return s.Root
}

func value(t *testing.T, text string) schema.Value {
	t.Helper()
	v, err := json.Parse([]byte(text))
	require.NoError(t, err)
	return v
}

func TestFoldersReadBack(t *testing.T) {
	for text, want := range map[string][]string{
		`{"world": [1], "players": {"bo": 1, "al": 2}, "index": "x", "regions": {"-3": 7}, "picture": "AAE="}`: {
			"a.png", "map/-3/tiles", "players/al.sav", "players/bo.sav", "players/index.sav", "world.json",
		},
		`{"players": {}, "index": null, "regions": {}}`:                                       {"map/", "players/"},
		`{"players": {}, "index": null, "regions": {}, "players/a/b.sav": "", "./index": ""}`: {"index", "map/", "players/a/b.sav"},
	} {
		folder, err := formats.EncodeSave(named(t, "json"), value(t, text), folderRoot(t))
		require.NoError(t, err)
		var names []string
		for _, file := range folder {
			names = append(names, file.Name)
		}
		assert.Equal(t, want, names)
		back, err := formats.DecodeSave(named(t, "json"), folder, folderRoot(t))
		require.NoError(t, err)
		assert.True(t, value(t, text).Equal(back), "got %s", back)
	}
}

func TestEachFileHasItsFormat(t *testing.T) {
	folder, err := formats.EncodeSave(named(t, "json"), value(t, `{"players": {"al": 2}, "regions": {"1": 7}, "picture": "AAE="}`), folderRoot(t))
	require.NoError(t, err)
	assert.Equal(t, []byte{0, 1}, folder[0].Data)
	assert.Equal(t, []byte{7, 0}, folder[1].Data)
	assert.Contains(t, formats.Detect(folder[2].Data).Name(), "gzip")

	folder[2].Data = []byte("2")
	_, err = formats.DecodeSave(named(t, "json"), folder, folderRoot(t))
	require.ErrorContains(t, err, "players/al.sav: ")
	_, err = formats.DecodeSave(named(t, "json"), folder, nil)
	require.ErrorContains(t, err, "is a folder")
	_, err = formats.DecodeSave(named(t, "json"), formats.SingleFile([]byte("{}")), folderRoot(t))
	assert.ErrorContains(t, err, "is one file")
}

func TestKeysThatCannotNameAFile(t *testing.T) {
	for _, text := range []string{
		`{"players": {"../../x": 1}}`, `{"players": {"a/b": 1}}`, `{"players": {"a\\b": 1}}`, `{"players": {"": 1}}`,
		`{"players": {"index": 1}}`, `{"players": {"a": 1, "a": 2}}`, `{"../x": 1}`, `{"/x": 1}`,
	} {
		_, err := formats.EncodeSave(named(t, "json"), value(t, text), folderRoot(t))
		assert.Error(t, err, text)
	}
}

func TestAnEmptyFolderIsASave(t *testing.T) {
	assert.True(t, formats.Folder().IsFolder())
	assert.Empty(t, formats.Folder().Files())
	assert.False(t, formats.SingleFile(nil).IsFolder())
}

func TestFileAt(t *testing.T) {
	for pointer, want := range map[string]string{
		"": "", "/other": "", "/index": "players/index.sav", "/world/0": "world.json", "/players": "players/*.sav", "/players/a~0b/hp": "players/a~b.sav",
	} {
		assert.Equal(t, want, formats.FileAt(folderRoot(t), pointer), pointer)
	}
	assert.Empty(t, formats.FileAt(nil, "/world"))
}

func TestConverted(t *testing.T) {
	errNoMagic := errors.New("no magic")
	own := formats.Converted(func(data []byte) ([]byte, error) {
		if text, ok := bytes.CutPrefix(data, []byte("SAV")); ok {
			return text, nil
		}
		return nil, errNoMagic
	}, func(text []byte) ([]byte, error) { return append([]byte("SAV"), text...), nil }, limit.Limits{})

	file, err := formats.EncodeSave(own, save, nil)
	require.NoError(t, err)
	assert.Equal(t, formats.SingleFile([]byte("SAV"+saveText)), file)
	back, err := formats.DecodeSave(own, file, nil)
	require.NoError(t, err)
	assert.True(t, save.Equal(back))
	_, err = own.Decode([]byte("{}"), nil)
	require.ErrorIs(t, err, errNoMagic)
	_, err = own.Decode([]byte("SAV{"), nil)
	assert.ErrorContains(t, err, "did not give JSON")
}
