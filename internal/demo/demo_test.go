package demo

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/runner"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

var seeds = flag.Int64("seeds", 1, "check the correct game and each bug on this many seeds")

func onEachSeed(t *testing.T, name string, test func(*testing.T, runner.Options)) {
	for seed := range *seeds {
		t.Run(fmt.Sprintf("%s/seed=%d", name, seed+1), func(t *testing.T) {
			t.Parallel()
			test(t, runner.Options{Seed: seed + 1, ReplayCommand: func(id string) string { return id }})
		})
	}
}

func openGame(t *testing.T, dir string, planted ...bugs.Bug) *runner.Project {
	t.Helper()
	project, err := open(t.Context(), dir, testName(planted), timeoutFor(planted))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, project.Close()) })
	return project
}

func check(t *testing.T, options runner.Options, names ...string) *Report {
	t.Helper()
	var planted []bugs.Bug
	for _, name := range names {
		bug, err := bugs.Named(name)
		require.NoError(t, err)
		planted = append(planted, bug)
	}
	report, err := Check(t.Context(), options, planted...)
	require.NoError(t, err)
	return report
}

// errorsIn returns the error findings, and the rule and path of each.
func errorsIn(result *reports.Result) (findings []oracles.Finding, places []string) {
	for _, f := range result.Findings {
		if f.Severity == oracles.Error {
			findings, places = append(findings, f), append(places, f.Rule+" "+f.Path)
		}
	}
	return findings, places
}

func textOf(t *testing.T, result *reports.Result) string {
	var text strings.Builder
	require.NoError(t, result.WriteText(&text, reports.Style{}))
	return text.String()
}

func TestCorrectGame(t *testing.T) {
	t.Parallel()
	onEachSeed(t, "passes", func(t *testing.T, options runner.Options) {
		result := check(t, options).Result
		require.Empty(t, result.Findings, textOf(t, result))
		assert.True(t, result.OK)
		assert.Empty(t, result.Skipped)
		require.Len(t, result.Versions, 3)
		for _, v := range result.Versions {
			assert.EqualValues(t, "loads", v.Status)
			assert.GreaterOrEqual(t, v.Cases, 500)
			assert.Positive(t, v.StoredSaves)
		}
	})
}

func TestBugs(t *testing.T) {
	t.Parallel()
	for _, bug := range bugs.All() {
		onEachSeed(t, bug.Name, func(t *testing.T, options runner.Options) {
			dir := t.TempDir()
			require.NoError(t, unpack(dir))
			faulty := openGame(t, dir, bug)
			result, err := faulty.Check(t.Context(), options)
			require.NoError(t, err)

			found, places := errorsIn(result)
			require.Equal(t, []string{bug.Rule + " " + bug.Path}, places, textOf(t, result))
			assert.False(t, result.OK)
			save, err := os.ReadFile(filepath.Join(dir, found[0].Input))
			require.NoError(t, err)
			if bug.Kind != "size" {
				assert.Less(t, len(save), 2048)
			}

			for status, project := range map[string]*runner.Project{"still-failing": faulty, "fixed": openGame(t, dir)} {
				replay, err := project.Replay(t.Context(), []string{found[0].ID}, options)
				require.NoError(t, err)
				assert.EqualValues(t, status, replay.Findings[0].Status, "%+v", replay.Findings[0].Finding)
			}
		})
	}
}

func TestTwoBugsGiveTwoFindings(t *testing.T) {
	t.Parallel()
	for _, pair := range [][]string{{"old-key-ignored", "int64-through-float"}, {"optional-unchecked", "first-element-only"}, {"panic", "id-retired"}} {
		var want []string
		for _, name := range pair {
			bug, _ := bugs.Named(name)
			want = append(want, bug.Rule+" "+bug.Path)
		}
		result := check(t, runner.Options{Seed: 1}, pair...).Result
		_, places := errorsIn(result)
		assert.ElementsMatch(t, want, places, textOf(t, result))
	}
}

func TestJobsDoNotChangeTheResult(t *testing.T) {
	t.Parallel()
	planted := []string{"alias-misspelt", "values-not-keys", "two-values"}
	one, four := check(t, runner.Options{Seed: 1, Jobs: 1}, planted...), check(t, runner.Options{Seed: 1, Jobs: 4}, planted...)
	assert.Len(t, one.Result.Findings, len(planted))
	assert.Equal(t, one.Result, four.Result)
}
