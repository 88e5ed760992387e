package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runDemo runs the command with no Go toolchain in reach, and requires it to leave no file behind.
func runDemo(t *testing.T, wantCode int, args ...string) (stdout, stderr string) {
	t.Helper()
	dir := t.TempDir()
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "compatcheck", append([]string{"demo"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errOut
	cmd.Env = append(cmd.Environ(), "PATH=", "TMPDIR="+dir, "TMP="+dir)
	err := cmd.Run()
	require.Equal(t, wantCode, cmd.ProcessState.ExitCode(), "%v\n%s%s", err, &out, &errOut)
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
	return out.String(), errOut.String()
}

func TestDemoPasses(t *testing.T) {
	stdout, _ := runDemo(t, 0, "--only", "forward", "--cases", "3")
	assert.Regexp(t, `(?m)^3 +loads +3 +4 `, stdout)
	assert.Contains(t, stdout, "PASSED")
	assert.Contains(t, stdout, "compatcheck demo --bug old-key-ignored")
}

func TestDemoShowsABugAndItsSave(t *testing.T) {
	stdout, _ := runDemo(t, exitFindings, "--bug", "old-key-ignored", "--only", "forward", "--cases", "3")
	assert.Regexp(t, `FAIL forward/lost +version 1 +/Globals/hero/Data/health`, stdout)
	assert.Regexp(t, `\{"Format":1,.*"hp":\d+,`, stdout)
	assert.NotRegexp(t, `compat/findings|compatcheck replay`, stdout, "the stored case is gone")
}

func TestDemoPrintsOnlyJSON(t *testing.T) {
	var list struct{ Bugs []struct{ Name, Rule string } }
	stdout, _ := runDemo(t, 0, "--list", "--output", "json")
	require.NoError(t, json.Unmarshal([]byte(stdout), &list))
	require.NotEmpty(t, list.Bugs)

	var result struct{ Findings []struct{ Rule string } }
	stdout, _ = runDemo(t, exitFindings, "--bug", list.Bugs[0].Name, "--only", "schema", "--output", "json")
	require.NoError(t, json.Unmarshal([]byte(stdout), &result))
	assert.Contains(t, result.Findings, struct{ Rule string }{list.Bugs[0].Rule})
}

func TestDemoSuggestsTheNearestBug(t *testing.T) {
	_, stderr := runDemo(t, exitCannotRun, "--bug", "endles-lop")
	assert.Contains(t, stderr, `did you mean "endless-loop"?`)
}
