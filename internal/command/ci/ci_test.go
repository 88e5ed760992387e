package ci

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/project/config"
)

const checkout = "../../.."

func needsPrograms(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			require.Empty(t, os.Getenv("COMPATCHECK_REQUIRE_RUNTIMES"), "%s is not installed", program)
			t.Skipf("it needs %s", program)
		}
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

// planned returns the text of each file that a system gets for the project in dir.
func planned(t *testing.T, system, dir, release string) (files []string) {
	t.Helper()
	cfg, err := config.Read(dir)
	require.NoError(t, err)
	plan, err := New(t.Context(), system, cfg, release)
	require.NoError(t, err)
	for _, f := range plan.Files {
		files = append(files, string(f.Data))
	}
	return files
}

// targets has what each system's jobs must say for a kind of target.
var targets = []struct{ target, github, gitlab string }{
	{`{go: ./save}`, `go-version-file: "go.mod"`, "{{.Module.Dir}}"},
	{`{resave: [python3, game.py, "{in}", "{out}"]}`, "actions/setup-python", "image: python:3"},
	{`{serve: [dotnet, Game.dll], build: [npm, run, data]}`, "actions/setup-dotnet", "apt-get install -y npm"},
	{`{serve: [mono, Game.exe], environments: {german: {LC_ALL: de_DE.UTF-8}}}`, "locale-gen de_DE.UTF-8", "mono-complete locales-all"},
	{`{serve: ['Build\Game.exe'], build: [build.cmd]}`, "runs-on: windows-latest", "# Install or build build.cmd"},
	{`{serve: [godot, --headless]}`, "# Install or build godot", "# Install or build godot"},
}

func projectWith(t *testing.T, target string) string {
	dir := t.TempDir()
	write(t, filepath.Join(dir, config.FileName), "versions: [1]\ntarget: "+target)
	return dir
}

func TestJobsFitTheTarget(t *testing.T) {
	for _, c := range targets {
		for system, want := range map[string]string{"github": c.github, "gitlab": c.gitlab} {
			for _, text := range planned(t, system, projectWith(t, c.target), "") {
				assert.Contains(t, text, want)
				assert.NoError(t, yaml.Unmarshal([]byte(text), new(any)), text)
			}
		}
	}
}

func TestJobsInstallTheReleaseThatWroteThem(t *testing.T) {
	dir := projectWith(t, "{serve: [game]}")
	for release, ref := range map[string]string{"v1.2.0": "v1.2.0", "v0.0.0-20260101000000-0123456789ab": "main", "v1.2.0+dirty": "main"} {
		for _, system := range Systems {
			assert.Contains(t, planned(t, system, dir, release)[0], "compatcheck@"+ref+"\n")
		}
	}
}

// everyWorkflow returns this project's workflows, and those that init writes, made to use the action in this checkout.
func everyWorkflow(t *testing.T) []string {
	all := ownWorkflows(t)
	for _, c := range targets {
		for _, text := range planned(t, "github", projectWith(t, c.target), "") {
			all = append(all, strings.ReplaceAll(text, "compatcheck/compatcheck/"+actionFolder+"@main", "./"+actionFolder))
		}
	}
	return all
}

func ownWorkflows(t *testing.T) (all []string) {
	for _, name := range []string{"gate.yml", "nightly.yml", "release.yml"} {
		all = append(all, read(t, checkout, ".github", "workflows", name))
	}
	return all
}

func TestWorkflowsPassActionlint(t *testing.T) {
	needsPrograms(t, "actionlint")
	// It checks the inputs of a local action, in what looks like a repository.
	root := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(root, actionFolder), os.DirFS(filepath.Join(checkout, actionFolder))))
	require.NoError(t, os.Mkdir(filepath.Join(root, ".git"), 0o750))
	for i, text := range everyWorkflow(t) {
		write(t, filepath.Join(root, ".github", "workflows", string(rune('a'+i))+".yml"), text)
	}
	cmd := exec.CommandContext(t.Context(), "actionlint")
	cmd.Dir = root
	output, err := cmd.CombinedOutput()
	assert.NoError(t, err, "%s", output)
}

func TestWorkflowsKeepToTheLeastPrivilege(t *testing.T) {
	steps := readAction(t).Runs.Steps
	for _, text := range everyWorkflow(t) {
		var w workflow
		require.NoError(t, yaml.Unmarshal([]byte(text), &w))
		assert.Equal(t, map[string]string{"contents": "read"}, w.Permissions)
		for name, j := range w.Jobs {
			steps = append(steps, j.Steps...)
			for _, s := range j.Steps {
				assert.False(t, j.Permissions != nil && strings.Contains(s.Uses, "checkout"), "%s can write, and has the code", name)
			}
		}
	}
	for _, s := range steps {
		assert.NotContains(t, s.Run, "${{", "an expression in a script is code; pass it in env")
	}
}
