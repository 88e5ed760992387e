package reports_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var (
	lost = oracles.Finding{
		ID: "3f9a1c", Rule: "forward/lost", Severity: oracles.Error, Version: "1", Path: "/ship/hull",
		Message: `A version 1 save loses "armour", which is now called "hull".`,
		Saved:   "armour: 1", Expected: "hull: 1", Loaded: "hull: 100",
		Fix: `read "armour" when the version is < 2`, Input: "compat/findings/3f9a1c/input.json", InputSize: 61, Replay: "compatcheck replay 3f9a1c",
	}
	crash = oracles.Finding{
		ID: "77b0e2", Rule: "forward/crash", Severity: oracles.Error, Version: "2", Path: "/crew/*/rank",
		Message: "The game crashes on a version 2 save.", FoundAt: "/crew/*/title",
		Needs: []string{"/crew/0/rank: 0", "/docked: true"}, AlsoVersions: []string{"3", "4"}, AlsoPaths: numbered("/deck%d/rank", 12),
		Output: "\x1b[31mTraceback:\x1b[0m\r\n" + strings.Join(numbered("\tframe %d", 30), "\n") + "\nKeyError: " + strings.Repeat("x", 300),
		Input:  "compat/findings/77b0e2/input.json", InputSize: 70_000,
	}
	renamed = oracles.Finding{
		Rule: "schema/field-renamed", Severity: oracles.Warning, Version: "1", Path: "/ship/hull",
		Message: `"armour" is now "hull".`, Fix: "read the old name too", Source: "compat/2/schema.yaml:7",
	}
	added = oracles.Finding{Rule: "schema/field-added", Severity: oracles.Note, Path: "/fuel", Message: `"fuel" is new.`}
)

func numbered(format string, n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf(format, i+1)
	}
	return lines
}

type report interface {
	WriteText(io.Writer, reports.Style) error
}

func examples() map[string]report {
	coverage := &reports.Coverage{
		Fields: reports.Count{Covered: 12, Total: 12}, Edges: reports.Count{Covered: 40, Total: 45}, Missed: numbered("/deck%d empty", 5),
	}
	return map[string]report{
		"check-failed": reports.Result{
			Seed: 7, Findings: []oracles.Finding{added, renamed, lost, crash},
			Versions: []reports.Version{
				{Version: "0.9", Status: "untested", Note: "no schema and no saves"},
				{Version: "1", Status: "loses-data", Cases: 200, StoredSaves: 3, Coverage: coverage},
				{Version: "体験版", Status: "loads", StoredSaves: 1},
			},
			Skipped: []reports.Skip{
				{Check: "roundtrip/drift", Version: "1", Reason: "the format is opaque"},
				{Check: "hostile", Reason: "no limits", Optional: true},
				{Check: "roundtrip/drift", Version: "2", Reason: "the format is opaque"},
			},
			Waived: []oracles.Finding{{Rule: "forward/lost", Severity: oracles.Error, Version: "1", Path: "/flag", Waiver: "Flags were\nretired."}},
		},
		"check-passed": &reports.Result{OK: true, Seed: 1, Versions: []reports.Version{{Version: "1", Status: "loads", Cases: 1}}},
		"check-static": reports.Result{OK: true, Seed: 1, Versions: []reports.Version{{Version: "1", Status: "untested"}}},
		"replay": reports.Replay{Findings: []reports.Replayed{
			{ID: "3f9a1c", Rule: lost.Rule, Version: "1", Path: lost.Path, Status: "still-failing", Finding: &lost},
			{ID: "77b0e2", Rule: crash.Rule, Version: "2", Path: crash.Path, Status: "fixed"},
			{ID: "9c01d4", Rule: crash.Rule, Version: "0", Status: "error", Detail: "version 0 is not in the history"},
		}},
		"replay-empty": reports.Replay{OK: true},
		"scan": reports.Scan{Saves: []reports.Scanned{
			{File: "été/slot 1.sav", Version: "2", Status: "loads", Compared: reports.ComparedValues},
			{File: "slot2.sav", Status: "crashes", Detail: "exit code 1", Compared: reports.ComparedNothing},
		}},
		"diff":      reports.Diff{Findings: []oracles.Finding{added, renamed, lost}},
		"diff-same": reports.Diff{OK: true, Compared: reports.Extent{Whole: true}},
	}
}

func textOf(t *testing.T, r report, style reports.Style) string {
	var out strings.Builder
	require.NoError(t, r.WriteText(&out, style))
	return out.String()
}

func jsonOf(t *testing.T, v any) string {
	var out strings.Builder
	require.NoError(t, reports.WriteJSON(&out, v))
	return out.String()
}

func assertGolden(t *testing.T, name, got string) {
	path := filepath.Join("testdata", name)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(want), got, "to accept a change to %s, run go test ./reports -update", name)
}

func TestGolden(t *testing.T) {
	for name, r := range examples() {
		assertGolden(t, name+".txt", textOf(t, r, reports.Style{}))
		assertGolden(t, name+".json", jsonOf(t, r))
	}
}

func TestColorChangesNothingElse(t *testing.T) {
	escapes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for name, r := range examples() {
		plain, colored := textOf(t, r, reports.Style{}), textOf(t, r, reports.Style{Color: true})
		assert.NotEqual(t, plain, colored, name)
		assert.Equal(t, plain, escapes.ReplaceAllString(colored, ""), name)
	}
}

func TestTextFromSavesCannotControlTheTerminal(t *testing.T) {
	const s = "a\x1b[2J\r\nPASSED\u009b\u202e\xff"
	f := oracles.Finding{
		Rule: s, Version: s, Path: s, Message: s, Saved: s, Expected: s, Loaded: s, FoundAt: s, Needs: []string{s}, Output: s,
		AlsoVersions: []string{s}, AlsoPaths: []string{s}, Fix: s, Source: s, Input: s, Replay: s, Waiver: s,
	}
	findings := []oracles.Finding{f}
	for _, r := range []report{
		reports.Result{
			Findings: findings, Waived: findings, Skipped: []reports.Skip{{s, s, s, s, false}}, Known: findings, Gone: []reports.Gone{{s, s, s, s, s}}, Baseline: s,
			Versions: []reports.Version{{Version: s, Status: s, Note: s, Coverage: &reports.Coverage{Missed: []string{s}}}},
		},
		reports.Replay{Findings: []reports.Replayed{{s, s, s, s, s, s, s, &f}}},
		reports.Scan{Saves: []reports.Scanned{{s, s, s, s, s, s, s, 0, 0}}, Incomplete: []string{s}},
		reports.Diff{Findings: findings, Compared: reports.Extent{Gaps: []reports.Gap{{Path: s, Detail: s}}}},
	} {
		assert.NotRegexp(t, "[\x1b\r\u009b\u202e\ufffd]|\nPASSED", textOf(t, r, reports.Style{}))
	}
}

func TestJSONHasNoNullLists(t *testing.T) {
	type nested struct {
		List []string
		Raw  json.RawMessage
	}
	original := &nested{Raw: json.RawMessage(`"<a>"`)}
	got := jsonOf(t, map[string]any{"a": original, "b": nil})
	assert.JSONEq(t, `{"a": {"List": [], "Raw": "<a>"}, "b": null}`, got)
	assert.Contains(t, got, "<a>")
	assert.Nil(t, original.List, "the caller's value is not changed")
}

func ExampleDiff_WriteText() {
	diff := reports.Diff{OK: true, Findings: []oracles.Finding{
		{Rule: "schema/field-added", Severity: oracles.Note, Path: "/fuel", Message: `"fuel" is new.`},
	}}
	if err := diff.WriteText(os.Stdout, reports.Style{}); err != nil {
		fmt.Println(err)
	}
	// Output:
	// PASSED  no errors, 1 note
	//
	// NOTE schema/field-added  /fuel  "fuel" is new.
}
