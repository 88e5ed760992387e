package runtimes

import (
	"cmp"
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
	_ "github.com/compatcheck/compatcheck/internal/format/all" // for YAML
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/coverage"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/internal/target/serve"
)

const debianPython = "/usr/bin/python3"

// pythons holds the oldest and the newest that the adapter is for, which the environment must name. They count coverage in different ways.
var pythons = map[string]string{
	"python-oldest": cmp.Or(os.Getenv("COMPATCHECK_OLDEST_PYTHON"), "$COMPATCHECK_OLDEST_PYTHON"),
	"python-newest": cmp.Or(os.Getenv("COMPATCHECK_NEWEST_PYTHON"), "$COMPATCHECK_NEWEST_PYTHON"),
	"python":        "python3",
}

func onEachPython(t *testing.T, test func(t *testing.T, python, dir string)) {
	t.Helper()
	for language, program := range pythons {
		t.Run(language, func(t *testing.T) {
			requireRuntime(t, language)
			t.Parallel()
			test(t, program, withAdapters(t))
		})
	}
}

func TestPythonMishaps(t *testing.T) {
	onEachPython(t, func(t *testing.T, python, dir string) {
		game := open(t, dir, python+" mishaps.py")
		for save, reason := range map[string]string{"exit": "SystemExit: 0", "overflow": "RecursionError: ", "surrogate": "UnicodeEncodeError: "} {
			outcome, err := game.Run(t.Context(), resaveOf(save))
			require.NoError(t, err)
			assert.Equal(t, target.Crashed, outcome.Status, save)
			assert.Contains(t, outcome.Reason, reason)
			assert.Contains(t, outcome.Output, "Traceback")
			assert.Equal(t, save == "surrogate", outcome.Saving, save)
			assert.False(t, outcome.CostsRestart, save)
		}

		outcome, err := game.Run(t.Context(), resaveOf("shout"))
		require.NoError(t, err)
		assert.Equal(t, "quiet", string(outcome.Saved.Data()))
	})
}

func TestPythonHookUpIsNotBlamedOnTheGame(t *testing.T) {
	onEachPython(t, func(t *testing.T, python, dir string) {
		game := open(t, dir, python+" mishaps.py")
		for save, problem := range map[string]string{"number": "the hook resave gave int", "coroutine": "which has not run"} {
			_, err := game.Run(t.Context(), resaveOf(save))
			require.ErrorContains(t, err, problem)
		}
		for mistake, problem := range map[string]string{"name": "'laod'", "parameters": "load must be a function of (save)"} {
			_, err := serve.Open(t.Context(), serve.Options{Command: []string{python, "mishaps.py", mistake}, Dir: dir})
			require.ErrorContains(t, err, problem)
		}
	})
}

func TestPythonEndsWithItsInput(t *testing.T) {
	onEachPython(t, func(t *testing.T, python, dir string) {
		game := exec.CommandContext(t.Context(), python, "mishaps.py")
		game.Dir, game.Env = dir, append(os.Environ(), "COMPATCHECK_TOKEN=T")
		output, err := game.Output()
		require.NoError(t, err)
		assert.Contains(t, string(output), "@T hello")
	})
}

func TestPythonCoverage(t *testing.T) {
	onEachPython(t, func(t *testing.T, python, dir string) {
		game := open(t, dir, python+" mishaps.py")
		pointsOf := func(save string) []uint64 {
			request := resaveOf(save)
			request.Cover = true
			outcome, err := game.Run(t.Context(), request)
			require.NoError(t, err)
			return slices.Sorted(slices.Values(outcome.Points))
		}
		none, one, two := pointsOf("xxx"), pointsOf("axx"), pointsOf("abx")
		assert.NotSubset(t, none, one, "each part of an and has a point")
		assert.NotSubset(t, one, two, "each part of an and has a point")
		pointsOf("overflow")
		assert.Equal(t, one, pointsOf("axx"), "after a stack overflow")

		files, err := game.LinesRun(t.Context(), []formats.Save{resaveOf("abc").Save})
		require.NoError(t, err)
		require.Len(t, files, 1)
		for name, isRun := range map[string]bool{"Gate.opens": true, "letters": true, "Gate.unused": false, "Gate.unused.inner": false} {
			i := slices.IndexFunc(files[0].Functions, func(f coverage.Function) bool { return f.Name == name })
			require.GreaterOrEqual(t, i, 0, name)
			function := files[0].Functions[i]
			for _, line := range files[0].Code {
				if function.First <= line && line <= function.Last {
					assert.Equal(t, isRun, slices.Contains(files[0].Ran, line), "line %d, in %s", line, name)
				}
			}
		}
	})
}

// TestPythonExampleWithOneFault covers what the naive game's other faults hide, as all divergences of a run are one finding.
func TestPythonExampleWithOneFault(t *testing.T) {
	for _, fault := range []struct{ name, family, sound, broken, finding string }{
		{"integer keys become text", "play", "{int(plot): ", "{plot: ", "play/diverges"},
		{"a tuple comes back as a list", "play", "(checked(x, int), checked(y, int))", "[x, y]", "play/diverges"},
		{"NaN is read", "hostile", "not abs(value) < 1e300", "abs(value) >= 1e300", "NaN at /"},
	} {
		t.Run(fault.name, func(t *testing.T) {
			requireRuntime(t, "python")
			t.Parallel()
			dir := copyOfExample(t, "python")
			replaceIn(t, filepath.Join(dir, "saves.py"), fault.sound, fault.broken)

			found := check(t, dir, "compatcheck.yaml", run.Options{Only: []string{fault.family}})
			assert.Contains(t, strings.Join(found, "\n"), fault.finding)
		})
	}
}

func TestPythonCanary(t *testing.T) {
	for serializer, buildsTypes := range map[string]bool{
		"jsonpickle": true, "json": false, "unsafe-yaml": true, "safe-yaml": false, "pickle": true, "plain-pickle": false,
	} {
		t.Run(serializer, func(t *testing.T) {
			requireRuntime(t, "python-serializers")
			t.Parallel()
			dir, project := withAdapters(t), t.TempDir()
			game := []string{debianPython, filepath.Join(dir, "serializers.py"), serializer}
			require.NoError(t, process.Build(t.Context(), append(game, "sample.sav"), dir))
			_, err := adopt.Init(t.Context(), adopt.Options{Dir: project, Paths: []string{filepath.Join(dir, "sample.sav")}, Adapter: "python", Resave: game})
			require.NoError(t, err)

			found := strings.Join(check(t, project, "compatcheck.yaml", run.Options{Only: []string{"hostile"}}), "\n")
			assert.Equal(t, buildsTypes, strings.Contains(found, "hostile/canary"), found)
		})
	}
}
