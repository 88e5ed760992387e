package oracles_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/harness"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/command/freeze"
	"github.com/compatcheck/compatcheck/internal/command/savediff"
	"github.com/compatcheck/compatcheck/internal/command/scan"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
)

// This file is all that the pairs know of the gate and the commands.

// files maps paths to their content.
type files map[string]string

func (f files) with(path, content string) files {
	f = maps.Clone(f)
	f[path] = content
	return f
}

func (f files) write(t *testing.T) {
	for path, content := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
}

// writeAnew moves to a new folder that holds only these files.
func (f files) writeAnew(t *testing.T) {
	t.Chdir(t.TempDir())
	f.write(t)
}

// A onDisk is a project on disk, and the families to check it with.
type onDisk struct {
	// released is written and frozen, and then files is written over it.
	released, files files
	only            []finding.Family
	// game may be nil. In its place, worker can name a test that serves a Go game.
	game   target.Target
	worker string
}

func (g onDisk) check(t *testing.T) []finding.Finding {
	options := run.Options{Seed: 1, Cases: 2, Jobs: 1}
	g.released.writeAnew(t)
	if g.released != nil {
		frozen, err := freeze.Run(t.Context(), project.Kinds{onDisk{}.open(t)}, options)
		require.NoError(t, err)
		require.True(t, frozen.OK)
	}
	g.files.write(t)
	for _, family := range g.only {
		options.Only = append(options.Only, string(family))
	}
	result, err := gate.Check(t.Context(), g.open(t), options)
	require.NoError(t, err)
	return result.Findings
}

func (g onDisk) open(t *testing.T) *project.Project {
	cfg, err := config.Load(config.FileName)
	require.NoError(t, err)
	var p *project.Project
	if g.worker == "" {
		p, err = project.OpenWith(t.Context(), cfg, g.game)
	} else {
		p, err = project.OpenWith(t.Context(), cfg, must(gotarget.Self(t.Context(), g.worker, cfg.Dir, gotarget.Options{})))
	}
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	return p
}

// serveIfWorker serves a Go game if a [onDisk] started this process, and otherwise skips the test.
func serveIfWorker[T any](t *testing.T, game harness.Game[T]) {
	if !worker.IsWorker() {
		t.Skip("this is a worker of another test")
	}
	harness.Check(t, game)
}

// diff compares the paths "old" and "new", each a file or a folder.
func (f files) diff(t *testing.T) []finding.Finding {
	f.writeAnew(t)
	diff, err := savediff.Options{}.Diff("old", "new")
	require.NoError(t, err)
	return diff.Findings
}

// scan judges the saves in the folder "saves" by their engine's rules.
func (f files) scan(t *testing.T) []finding.Finding {
	f.writeAnew(t)
	scan, err := scan.ByEngine(t.Context(), "saves", run.Options{}, limit.Limits{})
	require.NoError(t, err)
	return scan.Findings
}
