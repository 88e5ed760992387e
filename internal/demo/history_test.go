package demo

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	frozen "github.com/compatcheck/compatcheck/corpus/demo"
	"github.com/compatcheck/compatcheck/internal/config"
	"github.com/compatcheck/compatcheck/internal/demo/game"
	v1 "github.com/compatcheck/compatcheck/internal/demo/releases/v1"
	v2 "github.com/compatcheck/compatcheck/internal/demo/releases/v2"
	"github.com/compatcheck/compatcheck/internal/runner"
)

var update = flag.Bool("update", false, "write corpus/demo again")

func TestMain(m *testing.M) {
	ServeIfWorker()
	switch test := workerTest(); {
	case slices.Equal(test, []string{"release1"}):
		serveRelease[v1.World](1)
	case slices.Equal(test, []string{"release2"}):
		serveRelease[v2.World](2)
	}
	m.Run()
}

// serveRelease has no upgrades, as a freeze loads only the version that it records.
func serveRelease[T any](version int) {
	save := func(world T) ([]byte, error) { return json.Marshal(world) }
	load := func(data []byte) (world T, err error) {
		err = json.Unmarshal(data, &world)
		return world, err
	}
	serve(version, save, load, map[string]any{"sword": game.Sword{}, "potion": v1.Potion{}})
}

// Each release freezes its version in turn, as a game's would over the years.
func TestHistoryIsWhatTheReleasesFreeze(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, release := range []string{"release1", "release2", workerName} {
		project, err := open(t.Context(), dir, release, 0)
		require.NoError(t, err)
		result, err := project.Freeze(t.Context(), runner.Options{Seed: 1})
		require.NoError(t, project.Close())
		require.NoError(t, err)
		require.Equal(t, "frozen", result.Status, "%s: %+v", release, result.Findings)

		made := os.DirFS(filepath.Join(config.Default(dir).History, result.Version))
		if *update {
			folder := filepath.Join("..", "..", "corpus", "demo", result.Version)
			require.NoError(t, os.RemoveAll(folder))
			require.NoError(t, os.CopyFS(folder, made))
			continue
		}
		want, err := fs.ReadFile(made, "schema.yaml")
		require.NoError(t, err)
		got, err := fs.ReadFile(frozen.History, result.Version+"/schema.yaml")
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got), "run go generate ./corpus/demo")
	}
}
