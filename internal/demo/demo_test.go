package demo

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/replay"
	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
)

var long = os.Getenv("COMPATCHECK_LONG") != ""

func openGame(t *testing.T, dir string, planted ...bugs.Bug) *project.Project {
	t.Helper()
	p, err := open(t.Context(), dir, testName(planted), planted...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	return p
}

func named(t *testing.T, names ...string) (planted []bugs.Bug) {
	t.Helper()
	for _, name := range names {
		bug, err := bugs.Named(name)
		require.NoError(t, err)
		planted = append(planted, bug)
	}
	return planted
}

func check(t *testing.T, options run.Options, planted ...bugs.Bug) *reports.Result {
	t.Helper()
	report, err := Check(t.Context(), options, planted...)
	require.NoError(t, err)
	return report.Result
}

// errorsIn returns the error findings, and the rule and path of each.
func errorsIn(result *reports.Result) (findings []finding.Finding, places []string) {
	for _, f := range result.Findings {
		if f.Severity == finding.Error {
			findings, places = append(findings, f), append(places, string(f.Rule)+" "+f.Path)
		}
	}
	return findings, places
}

func placeOf(bug bugs.Bug) string { return string(bug.Rule) + " " + bug.Path }

// findingOf returns a planted bug's finding. Two more errors may come with it, as a
// value that a save loses is truly lost by Capture and Apply too.
func findingOf(bug bugs.Bug, result *reports.Result) (finding.Finding, error) {
	const mostErrors = 3
	found, places := errorsIn(result)
	i := slices.Index(places, placeOf(bug))
	if i < 0 || len(places) > mostErrors {
		return finding.Finding{}, fmt.Errorf("want %s, got %q", placeOf(bug), places)
	}
	return found[i], nil
}

func textOf(result *reports.Result) string {
	var text strings.Builder
	_ = result.WriteText(&text, reports.Style{})
	return text.String()
}

func TestCorrectGame(t *testing.T) {
	t.Parallel()
	result := check(t, run.Options{Seed: 1})
	require.Empty(t, result.Findings, textOf(result))
	assert.True(t, result.OK)
	for _, skip := range result.Skipped {
		if runtime.GOOS == "windows" && skip.Check == "roundtrip/interrupted" {
			continue // no disk can be filled there
		}
		assert.Contains(t, skip.Reason, "being volatile, dropped", "every check runs")
	}
	require.Len(t, result.Versions, game.Version)
	for _, v := range result.Versions {
		assert.EqualValues(t, "loads", v.Status)
		assert.GreaterOrEqual(t, v.Cases, 150)
		assert.Positive(t, v.StoredSaves)
	}
}

// quickly runs only a bug's own family, on few cases.
func quickly(bug bugs.Bug) run.Options {
	return run.Options{Seed: 1, Cases: 20, Jobs: 1, Only: []string{string(bug.Family())}}
}

// sample has a bug of each family that the other tests leave out, as a plain run has no time to plant them all.
var sample = []string{"unbumped-layout", "extra-slots-accepted", "newer-accepted", "nil-list-allows-all", "removed-list-forgotten", "always-skipped", "dice-restart"}

func TestBugs(t *testing.T) {
	t.Parallel()
	planted := named(t, sample...)
	if long {
		planted = bugs.All()
	}
	for _, bug := range planted {
		t.Run(bug.Name, func(t *testing.T) {
			t.Parallel()
			result := check(t, quickly(bug), bug)
			_, err := findingOf(bug, result)
			if err != nil { // a few need the family's usual number of cases
				result = check(t, run.Options{Seed: 1, Only: []string{string(bug.Family())}}, bug)
				_, err = findingOf(bug, result)
			}
			assert.NoError(t, err, textOf(result))
			assert.False(t, result.OK)
		})
	}
}

func TestEveryBugCanBePlantedAndNamesARule(t *testing.T) {
	names, families := map[string]bool{}, map[string]bool{}
	for _, bug := range bugs.All() {
		assert.False(t, names[bug.Name], "two bugs are named %s", bug.Name)
		names[bug.Name], families[string(bug.Family())] = true, true
		_, known := finding.Find(bug.Rule)
		assert.True(t, known, "%s: there is no rule %s", bug.Name, bug.Rule)
		faulty, err := bugs.Game(bug)
		require.NoError(t, err, bug.Name)
		assert.NotEmpty(t, faulty.Start().Objects(), bug.Name)
	}
	assert.Len(t, families, len(finding.Families()))
}

func TestAFindingReplaysUntilItIsFixed(t *testing.T) {
	t.Parallel()
	dir, bug := t.TempDir(), named(t, "old-key-ignored")[0]
	require.NoError(t, unpack(dir))
	options, faulty := quickly(bug), openGame(t, dir, bug)
	options.ReplayCommand = func(id string) string { return id }
	result, err := gate.Check(t.Context(), faulty, options)
	require.NoError(t, err)
	require.Len(t, result.Findings, 1)
	save, err := os.ReadFile(filepath.Join(dir, result.Findings[0].Input))
	require.NoError(t, err)
	assert.Less(t, len(save), 2048)

	for status, p := range map[string]*project.Project{"still-failing": faulty, "fixed": openGame(t, dir)} {
		replay, err := replay.Run(t.Context(), project.Kinds{p}, nil, options)
		require.NoError(t, err)
		assert.EqualValues(t, status, replay.Findings[0].Status)
	}
}

func TestSeveralBugsGiveAFindingEachWhateverTheJobs(t *testing.T) {
	t.Parallel()
	planted := named(t, "old-key-ignored", "first-element-only", "int64-through-float", "id-retired")
	options := run.Options{Seed: 1, Cases: 20, Jobs: 1, Only: []string{"roundtrip", "forward"}}
	one := check(t, options, planted...)
	var want []string
	for _, bug := range planted {
		want = append(want, placeOf(bug))
	}
	_, places := errorsIn(one)
	assert.ElementsMatch(t, want, places, textOf(one))

	options.Jobs = 4
	assert.Equal(t, one, check(t, options, planted...))
}
