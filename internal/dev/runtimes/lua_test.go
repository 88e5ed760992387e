package runtimes

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/schema"
)

// luaGame returns a folder with the game, and the path of a save that it wrote.
func luaGame(t *testing.T) (dir, save string) {
	t.Helper()
	requireRuntime(t, "lua")
	dir = t.TempDir()
	copyInto(t, dir, "testdata")
	save = filepath.Join(dir, "save.lua")
	runLuaGame(t, dir, "new", save)
	return dir, save
}

func runLuaGame(t *testing.T, dir, in, out string) {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "lua5.4", filepath.Join(dir, "game.lua"), in, out).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestLuaAgreesWithOurReaderAndWriter(t *testing.T) {
	dir, save := luaGame(t)
	read := func() (formats.Format, schema.Value) {
		data, err := os.ReadFile(save)
		require.NoError(t, err)
		format := formats.Detect(data)
		v, err := format.Decode(data, nil)
		require.NoError(t, err)
		return format, v
	}
	format, theirs := read()
	assert.Equal(t, "lua", format.Name())
	assert.Equal(t, "Zoë \"the\"\r\n\x001\xff", theirs.Get("name").Text())
	assert.Equal(t, `{"1":10,"2":20,"\"1\"":"text","n":2,"true":0.5}`, theirs.Get("mixed").String())
	assert.Equal(t, "0.1", theirs.Get("rate").String())

	ours, err := format.Encode(theirs, nil)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(save, ours, 0o644))
	runLuaGame(t, dir, save, save)
	_, resaved := read()
	assert.True(t, theirs.Equal(resaved), "%s\n%s", formattest.Spelt(theirs), formattest.Spelt(resaved))
}

func TestLuaLoaderThatDropsAValueIsFound(t *testing.T) {
	findings := func(dropped string) []string {
		dir, save := luaGame(t)
		resave := []string{"lua5.4", "game.lua", "{in}", "{out}", dropped}
		_, err := adopt.Init(t.Context(), adopt.Options{Dir: dir, Paths: []string{save}, Resave: resave})
		require.NoError(t, err)
		return check(t, dir, "compatcheck.yaml", run.Options{Cases: 20, Only: []string{"roundtrip", "forward"}})
	}
	assert.Empty(t, findings("nothing"))
	found := findings("gold")
	assert.True(t, slices.ContainsFunc(found, behaviour{finding: "roundtrip/lost /gold"}.isShownBy), strings.Join(found, "\n"))
}
