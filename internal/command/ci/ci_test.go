package ci

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

const checkoutRoot = "../../.."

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

func plan(t *testing.T, dir string, options Options) *Plan {
	t.Helper()
	cfg, err := config.Read(dir)
	require.NoError(t, err)
	p, err := New(t.Context(), cfg, options)
	require.NoError(t, err)
	return p
}

// planned returns the text of each file that a system gets for the project in dir.
func planned(t *testing.T, dir string, options Options) (files []string) {
	t.Helper()
	for _, f := range plan(t, dir, options).Files {
		files = append(files, string(f.Data))
	}
	return files
}

// targets has what each system's jobs must say for a kind of target, beside a file of the game's.
var targets = []struct{ target, file, text, github, gitlab string }{
	{`{go: ./save}`, "go.mod", "module game\ngo 1.31.2", `go-version-file: "go.mod"`, "image: golang:1.31 "},
	{`{go: ./save}`, "go.mod", "go 1.26", "go-version: ''", "GOTOOLCHAIN: auto # the image"},
	{`{resave: [python3, game.py, "{in}", "{out}"]}`, "", "", `python-version: "3.x"`, "image: python:3\n"},
	{`{serve: [python3, game.py]}`, ".python-version", "3.12.4\n", `python-version-file: ".python-version"`, "image: python:3.12.4 "},
	{`{serve: [python, game.py]}`, "pyproject.toml", `requires-python = ">=3.10"`, `python-version-file: "pyproject.toml"`, "image: python:3.10 "},
	{`{serve: [node, game.js]}`, ".nvmrc", "v22.3\r\n", `node-version-file: ".nvmrc"`, "image: node:22.3 "},
	{`{serve: [node, game.js]}`, ".nvmrc", "# ours\nlts/jod\n", `node-version-file: ".nvmrc"`, "image: node:jod "},
	{`{serve: [node, game.js]}`, ".nvmrc", "lts/*", `node-version-file: ".nvmrc"`, "image: node:lts "},
	{`{serve: [sh, -c, exec node game.js]}`, "package.json", `{"engines": {"node": "^24.1"}}`, `node-version-file: "package.json"`, "image: node:24 "},
	{`{serve: [node, game.js]}`, "package.json", `{"exports": {"node": "2.js"}}`, `node-version: "lts/*"`, "image: node:lts\n"},
	{`{serve: [java, Game]}`, ".java-version", "1.8", `java-version-file: ".java-version"`, "image: eclipse-temurin:8 "},
	{`{serve: [java, Game]}`, ".tool-versions", "java temurin-21.0.2+13", `java-version-file: ".tool-versions"`, "image: eclipse-temurin:21 "},
	{`{serve: [java, Game], build: [./gradlew]}`, "build.gradle.kts", "JavaLanguageVersion.of(17)", `java-version: "17"`, "image: eclipse-temurin:17 "},
	{`{serve: [lua5.1, game.lua], build: [make]}`, "", "", "install -y lua5.1\n", "git-lfs build-essential lua5.1\n"},
	{`{serve: [lua, game.lua]}`, ".lua-version", "5.3.6", "install -y lua5.3\n", "git-lfs lua5.3\n"},
	{`{serve: [luajit.exe, game.lua]}`, "", "", "# Install or build luajit", "git-lfs luajit\n"},
	{`{serve: [dotnet, Game.dll]}`, "global.json", `{"sdk": {"version": "10.0.102"}}`, `global-json-file: "global.json"`, "dotnet/sdk:10.0.102 "},
	{`{serve: [dotnet, Game.dll]}`, "src/Game.csproj", "<TargetFramework>net11.0</TargetFramework>", `dotnet-version: "11.0"`, "dotnet/sdk:11.0 "},
	{`{serve: [node, game.js], build: [dotnet, build]}`, "", "", "actions/setup-node", "git-lfs npm\n"},
	{`{serve: [mono, Game.exe], environments: {german: {LC_ALL: de_DE.UTF-8}}}`, "", "", "locale-gen de_DE.UTF-8", "mono-complete locales-all"},
	{`{serve: ['Build\Game.exe'], build: [build.cmd]}`, "", "", "runs-on: windows-latest", "# Install or build build.cmd"},
	{`{serve: [godot, --headless]}`, "", "", "# Install or build godot", "# Install or build godot"},
}

func projectWith(t *testing.T, target, file, text string) string {
	dir := t.TempDir()
	write(t, filepath.Join(dir, config.FileName), "versions: [1]\ntarget: "+target)
	if file != "" {
		write(t, filepath.Join(dir, file), text)
	}
	return dir
}

func TestJobsFitTheTarget(t *testing.T) {
	for _, c := range targets {
		dir := projectWith(t, c.target, c.file, c.text)
		for system, want := range map[string]string{"github": c.github, "gitlab": c.gitlab} {
			for _, text := range planned(t, dir, Options{System: system}) {
				assert.Contains(t, text, want)
				assert.NoError(t, yaml.Unmarshal([]byte(text), new(any)), text)
			}
		}
	}
}

func TestTheNearestFileGivesTheVersion(t *testing.T) {
	repository := fstest.MapFS{
		".nvmrc": {Data: []byte("20")}, ".python-version": {Data: []byte("3.9")},
		"games/[1]/package.json": {Data: []byte(`{"volta": {"node": "24.0.1"}}`)},
	}
	cfg := config.Default(".")
	cfg.Target.Serve, cfg.Target.Build = []string{"node"}, []string{"python3"}
	var files []string
	for _, found := range machineFor(cfg, repository, "games/[1]").Tools {
		files = append(files, found.file)
	}
	assert.Equal(t, []string{".python-version", "games/[1]/package.json"}, files)
}

func TestASecondRuntimeOnGitLabIsNoSecret(t *testing.T) {
	p := plan(t, projectWith(t, "{serve: [node, game.js], build: [dotnet, build]}", "", ""), Options{System: "gitlab"})
	assert.Contains(t, strings.Join(p.Notes, "\n"), "that of .NET, so Node comes from apt")
}

func TestTheGateFollowsTheRepository(t *testing.T) {
	needsPrograms(t, "git")
	dir := projectWith(t, "{serve: [python3]}", ".python-version", "3.12")
	write(t, filepath.Join(dir, ".gitignore"), ".python-version")
	_, err := git.Run(t.Context(), dir, "init", "--initial-branch=trunk")
	require.NoError(t, err)
	gate := planned(t, dir, Options{System: "github"})[0]
	assert.Contains(t, gate, "  push:\n    branches: [\"trunk\"]\n")
	assert.Contains(t, gate, `python-version: "3.12"`, "no clone has the file")
}

func TestJobsInstallTheReleaseThatWroteThem(t *testing.T) {
	dir := projectWith(t, "{serve: [game]}", "", "")
	for release, ref := range map[string]string{"v1.2.0": "v1.2.0", "v0.0.0-20260101000000-0123456789ab": "main", "v1.2.0+dirty": "main"} {
		for _, system := range Systems {
			assert.Contains(t, planned(t, dir, Options{System: system, Release: release})[0], "compatcheck@"+ref+"\n")
		}
	}
}

// everyWorkflow returns this project's workflows, and those that init writes, made to use the action in this checkout.
func everyWorkflow(t *testing.T) []string {
	all := ownWorkflows(t)
	for i, c := range targets {
		for _, text := range planned(t, projectWith(t, c.target, c.file, c.text), Options{System: "github", Shards: i % 3}) {
			all = append(all, strings.ReplaceAll(text, "compatcheck/compatcheck/"+actionFolder+"@main", "./"+actionFolder))
		}
	}
	return all
}

func ownWorkflows(t *testing.T) (all []string) {
	for _, name := range []string{"gate.yml", "nightly.yml", "release.yml"} {
		all = append(all, read(t, checkoutRoot, ".github", "workflows", name))
	}
	return all
}

func TestWorkflowsPassActionlint(t *testing.T) {
	needsPrograms(t, "actionlint")
	// It checks the inputs of a local action, in what looks like a repository.
	root := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(root, actionFolder), os.DirFS(filepath.Join(checkoutRoot, actionFolder))))
	require.NoError(t, os.Mkdir(filepath.Join(root, ".git"), 0o750))
	for i, text := range everyWorkflow(t) {
		write(t, filepath.Join(root, ".github", "workflows", strconv.Itoa(i)+".yml"), text)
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
