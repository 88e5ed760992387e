package resave_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/resave"
)

func TestAFolderOfOneFileOrNone(t *testing.T) {
	game := newGame(t, resave.Options{Extension: ".json"})
	world := formats.File{Name: "world", Data: []byte("1")}
	for _, save := range []formats.Save{formats.Folder(world), formats.Folder(), formats.Folder(world, formats.File{Name: "players/"})} {
		assert.Equal(t, save, run(t, game, target.Request{Save: save}).Saved)
	}
}

func TestAnotherSavesFilesDoNotLinger(t *testing.T) {
	al, bo := formats.Folder(formats.File{Name: "al", Data: []byte("1")}), formats.Folder(formats.File{Name: "bo", Data: []byte("2")})
	assert.Equal(t, bo, run(t, newGame(t, resave.Options{}), target.Request{Before: al, Save: bo}).Saved)
}

func TestOutIsAFolderForAGameThatSavesOne(t *testing.T) {
	outcome := run(t, newGame(t, resave.Options{Layout: resave.Folder, Extension: ".json"}), load("text"))
	assert.Contains(t, outcome.Reason, "nothing was written", "the game cannot open a folder as a file")
}

func TestConverter(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	convert, err := resave.Converter([]string{self, "game", "{in}", "{out}"}, ".", 0, false)
	require.NoError(t, err)
	out, err := convert([]byte("text"))
	require.NoError(t, err)
	assert.Equal(t, "text", string(out))
	_, err = convert([]byte("refuse"))
	require.ErrorContains(t, err, "is too new (exit status 65)")
	require.NotErrorIs(t, err, resave.ErrCannotStart)
	_, err = convert([]byte("launcher"))
	require.ErrorIs(t, err, resave.ErrCannotStart)
	_, err = resave.Converter([]string{self, "{out}"}, ".", 0, false)
	assert.ErrorContains(t, err, "the format command has no argument with {in}")
}
