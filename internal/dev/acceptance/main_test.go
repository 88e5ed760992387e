// Package acceptance tries the built command on whole games, as a user would.
package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/reports"
)

const repository = "../../.."

// onlyIfLong skips a test that takes many CPU-seconds, unless COMPATCHECK_LONG asks for those.
func onlyIfLong(t *testing.T) {
	t.Helper()
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("slow; set COMPATCHECK_LONG=1")
	}
}

// binaries is the folder that the command is built in.
var binaries string

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == daggerfallArgument {
		os.Exit(resaveDaggerfall(os.Args[2], os.Args[3]))
	}
	if len(os.Args) == 5 && os.Args[1] == genericArgument {
		os.Exit(resaveWithout(os.Args[2], os.Args[3], os.Args[4]))
	}
	os.Exit(runTests(m))
}

func runTests(m *testing.M) int {
	var err error
	if binaries, err = os.MkdirTemp("", "acceptance"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(binaries) }()
	return m.Run()
}

var buildCommand = sync.OnceValues(func() (string, error) {
	command := filepath.Join(binaries, "compatcheck.exe")
	output, err := exec.Command("go", "build", "-o", command, repository+"/cmd/compatcheck").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return command, nil
})

// A project is a game in a temporary folder.
type project struct {
	t   testing.TB
	dir string
	env []string // beyond the test's own
}

// run returns what the command printed, and whether the gate passed. Any other outcome fails the test.
func (p project) run(args ...string) (output []byte, passed bool) {
	p.t.Helper()
	command, err := buildCommand()
	require.NoError(p.t, err)

	var complaints bytes.Buffer
	cmd := exec.CommandContext(p.t.Context(), command, args...)
	cmd.Dir, cmd.Stderr = p.dir, &complaints
	cmd.Env = append(cmd.Environ(), p.env...)
	output, err = cmd.Output()
	require.Contains(p.t, []int{0, 1}, cmd.ProcessState.ExitCode(), "compatcheck %v: %v\n%s%s", args, err, output, &complaints)
	return output, err == nil
}

func (p project) mustRun(args ...string) {
	p.t.Helper()
	output, passed := p.run(args...)
	require.True(p.t, passed, "compatcheck %v:\n%s", args, output)
}

func (p project) check(args ...string) reports.Result {
	p.t.Helper()
	output, passed := p.run(append([]string{"check", "--output", "json"}, args...)...)
	var result reports.Result
	require.NoError(p.t, json.Unmarshal(output, &result), "%s", output)
	require.Equal(p.t, result.OK, passed, "the exit code follows the verdict")
	return result
}

func (p project) read(file string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.dir, file))
	require.NoError(p.t, err)
	return string(data)
}

func (p project) write(file, text string) {
	p.t.Helper()
	require.NoError(p.t, os.WriteFile(filepath.Join(p.dir, file), []byte(text), 0o644))
}

// A patch replaces text that its file holds exactly once.
type patch struct{ file, old, new string }

func (p project) apply(patches ...patch) {
	p.t.Helper()
	for _, change := range patches {
		text := p.read(change.file)
		require.Equal(p.t, 1, strings.Count(text, change.old), "times that %s holds %q", change.file, change.old)
		p.write(change.file, strings.Replace(text, change.old, change.new, 1))
	}
}

// describe gives a result as the user would read it, for a failure's message.
func describe(result reports.Result) string {
	var text strings.Builder
	_ = result.WriteText(&text, reports.Style{})
	return text.String()
}
