package demo

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	frozen "github.com/compatcheck/compatcheck/corpus/demo"
	"github.com/compatcheck/compatcheck/internal/command/freeze"
	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
)

var update = flag.Bool("update", false, "write corpus/demo again")

var releases = []func(version int){serveRelease[save1], serveRelease[save2], serveRelease[save3], serveRelease[save4], serveRelease[save5]}

func TestMain(m *testing.M) {
	ServeIfWorker()
	if test := workerTest(); len(test) == 2 && test[0] == "release" {
		version, err := strconv.Atoi(test[1])
		exitOn(err)
		releases[version-1](version)
	}
	m.Run()
}

// serveRelease has no upgrades, as a freeze loads only the version that it records.
func serveRelease[T any](version int) {
	items := map[string]any{"Sword": sword{}, "Potion": potion{}}
	if version >= 4 {
		items = map[string]any{"Sword": sword{}, "Flask": flask{}}
	}
	worker.Serve(worker.Game{
		Type: reflect.TypeFor[T](), Version: version, Types: items, Identities: game.Identities(version),
		Generators: game.Generators, Save: json.Marshal,
		Load: func(data []byte) (any, error) {
			var save T
			err := json.Unmarshal(data, &save)
			return save, err
		},
	})
}

// Each release freezes its version in turn, as a game's would over the years.
func TestHistoryIsWhatTheReleasesFreeze(t *testing.T) {
	if !long && !*update {
		t.Skip("set COMPATCHECK_LONG")
	}
	t.Parallel()
	dir := t.TempDir()
	for _, release := range []string{"release/1", "release/2", "release/3", "release/4", "release/5", workerName} {
		p, err := open(t.Context(), dir, release)
		require.NoError(t, err)
		result, err := freeze.Run(t.Context(), project.Kinds{p}, run.Options{Seed: 1, Saves: 4, Cases: 20})
		require.NoError(t, p.Close())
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
