package results_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/reports"
)

const passed = `{"resultFormat": 1, "ok": true, "findings": [], "later": {},
"versions": [{"version": "1", "status": "loads", "cases": 9, "checks": {"forward": 9}}, {"version": "2", "status": "untested"}]}`

func stored(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "result.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestReadSaysWhatIsWrong(t *testing.T) {
	with := func(old, changed string) string { return strings.Replace(passed, old, changed, 1) }
	for text, want := range map[string]string{
		"":                                   "it is empty",
		"PASSED  no errors":                  "line 1: it is not JSON",
		passed[:len(passed)-9]:               "line 2: it is not JSON",
		passed + passed:                      "it is not JSON",
		"[]":                                 "a result must be an object",
		"null":                               "it is not the result of check",
		`{"resultFormat": 2, "versions": 7}`: "written by a newer compatcheck: it has result format 2",
		`{"ok": false, "error": "no game"}`:  "could not finish: no game",
		`{"resultFormat": 1, "ok": true, "findings": []}`: "it is not the result of check",
		with(`"cases": 9`, `"cases": "9"`):                "cases must be a whole number",
		with(`"loads"`, `"fine"`):                         `/versions/0 has the status "fine"`,
		with(`"2"`, `"1"`):                                "version 1 a second time",
		with(`[]`, `[{"rule": "forward/lost"}]`):          "/findings/0 needs a rule, and a severity",
		with(`true`, `false`):                             "ok is false, which its findings contradict",
	} {
		path := stored(t, text)
		_, err := results.Read(path)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, path)
	}
}

func TestJoinKeepsTheWorstOfEachVersion(t *testing.T) {
	const search = "\ufeff" + `{"resultFormat": 1, "ok": false, "fuzz": {"executions": 50}, "redacted": true, "saves": {"a": "text"},
"findings": [{"id": "a", "rule": "forward/crash", "severity": "error", "version": "1"}],
"versions": [{"version": "1", "status": "crashes", "cases": 40}, {"version": "2", "status": "loads", "cases": 5}]}`
	gate, night := stored(t, passed), stored(t, search)
	for _, paths := range [][]string{{gate, night}, {night, gate}, {gate, night, gate, night}} {
		all, err := results.ReadAll(paths)
		require.NoError(t, err)
		assert.False(t, all.OK)
		assert.Len(t, all.Findings, 1)
		assert.Equal(t, "text", all.Saves["a"])
		assert.Equal(t, []finding.Status{"crashes", "loads"}, []finding.Status{all.Versions[0].Status, all.Versions[1].Status})
		assert.Equal(t, map[finding.Family]int{"forward": 9, "fuzz": 40}, all.Versions[0].Checks)
	}
}

func TestJoinKeepsKindsApartAndItsPartsAsTheyAre(t *testing.T) {
	ofKind := func(kind string, status finding.Status) *reports.Result {
		return &reports.Result{
			Versions:   []reports.Version{{Kind: kind, Version: "1", Status: status}},
			Findings:   []finding.Finding{{Kind: kind, Rule: finding.ForwardLost, Severity: finding.Warning, Version: "1"}},
			Incomplete: []string{"it was interrupted"},
			Fuzz:       &reports.Search{Executions: 5, Shards: []string{"1/2"}, Fuzzers: []reports.Fuzzer{{Kind: kind}}},
		}
	}
	world := ofKind("world", finding.StatusLoads)
	all := results.Join(world, ofKind("settings", finding.StatusRefused), ofKind("world", finding.StatusCrashes))
	require.Len(t, all.Versions, 2)
	assert.Equal(t, finding.StatusCrashes, all.Versions[0].Status)
	assert.Equal(t, finding.StatusRefused, all.Versions[1].Status)
	assert.Len(t, all.Findings, 2)
	assert.Equal(t, []string{"it was interrupted"}, all.Incomplete)
	assert.False(t, all.OK)
	assert.Equal(t, []string{"1/2"}, all.Fuzz.Shards)
	assert.EqualValues(t, 15, all.Fuzz.Executions)
	assert.Equal(t, ofKind("world", finding.StatusLoads), world)
}
