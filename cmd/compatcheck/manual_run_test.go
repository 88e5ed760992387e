package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

var (
	shellWord    = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	shellComment = regexp.MustCompile(`(^|\s)#.*`)
	// ownCommand matches the start of a line that the test can run, and mention any line that may start compatcheck.
	ownCommand = regexp.MustCompile(`^(\$ )?(compatcheck|go run \./cmd/compatcheck) `)
	mention    = regexp.MustCompile(`\bcompatcheck(\s|$)`)
	goTool     = regexp.MustCompile(`^go (build|install|test|get|mod) [^|;&]*$`)
	findingID  = regexp.MustCompile(`^[0-9a-f]{6}$`)
)

// shellCommands returns the arguments of each compatcheck command in a block. One that would need a shell is an error, so that none goes untested.
func shellCommands(block string) ([][]string, error) {
	var commands [][]string
	for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", " ")) {
		line = strings.TrimSpace(shellComment.ReplaceAllString(line, ""))
		if !mention.MatchString(line) || goTool.MatchString(line) {
			continue
		}
		start := ownCommand.FindString(line)
		arguments, _, _ := strings.Cut(line[len(start):], " > ")
		if start == "" || strings.ContainsAny(arguments, "|;&$*<") {
			return nil, fmt.Errorf("the test cannot run %q; give the command a line of its own, with no shell syntax", line)
		}
		args := shellWord.FindAllString(arguments, -1)
		for i, arg := range args {
			args[i] = strings.Trim(arg, `"'`)
		}
		commands = append(commands, args)
	}
	return commands, nil
}

func TestManualCommandsAreAllFound(t *testing.T) {
	commands, err := shellCommands("go install ./cmd/compatcheck\ncompatcheck review \\\n  --reason \"a b\" > out  # why\n")
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"review", "--reason", "a b"}}, commands)

	for _, line := range []string{"cd game && compatcheck check", "compatcheck check | less", "./compatcheck check"} {
		_, err := shellCommands(line)
		assert.Error(t, err, line)
	}
}

// TestManualCommandsRun runs the commands of each sh block in order, in a project of the block's own.
func TestManualCommandsRun(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	projects := makeProjects(t)
	for _, path := range append(manualPages(t), filepath.Join(repository, "README.md")) {
		for _, block := range codeBlock.FindAllStringSubmatch(readText(t, path), -1) {
			if block[1] != "sh" {
				continue
			}
			commands, err := shellCommands(block[2])
			if assert.NoError(t, err, path) && len(commands) > 0 {
				t.Run(filepath.Base(path)+"/"+commands[0][0], func(t *testing.T) {
					t.Parallel()
					projects.run(t, commands)
				})
			}
		}
	}
}

// manualProjects are the folders "new" and "adopted" that testdata/manual makes.
type manualProjects struct {
	dir string
	// finding is the id of the one that the adopted project has stored.
	finding string
}

// gitSettings keep the user's own configuration of git out of the projects.
var gitSettings = []string{
	"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
	"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
}

func makeProjects(t *testing.T) manualProjects {
	dir := t.TempDir()
	params := scriptParams(t, "testdata/manual")
	params.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, gitSettings...)
		return nil
	}
	params.Cmds["gvas"] = command(2, writeGVAS)
	params.Cmds["keep"] = command(1, func(ts *testscript.TestScript, args []string) {
		ts.Check(os.CopyFS(filepath.Join(dir, args[0]), os.DirFS(ts.MkAbs("."))))
	})
	// A script runs in parallel, so only a subtest waits for it.
	require.True(t, t.Run("set-up", func(t *testing.T) { testscript.Run(t, params) }))

	findings, err := os.ReadDir(filepath.Join(dir, "adopted", "compat", "findings"))
	require.NoError(t, err, "with -run, also select the subtest set-up")
	require.Len(t, findings, 1)
	return manualProjects{dir: dir, finding: findings[0].Name()}
}

// gvas FILE PROPERTY writes an Unreal save with that one property.
func writeGVAS(ts *testscript.TestScript, args []string) {
	s, err := schema.Parse("gvas", fmt.Appendf(nil, "root: {wire: /Script/Game.Hero, fields: {%s: int32}}", args[1]))
	ts.Check(err)
	format, err := formats.Parse("gvas")
	ts.Check(err)
	data, err := format.Encode(schema.Object().With(args[1], schema.Int(7)), s.Root)
	ts.Check(err)
	file := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(file), 0o750))
	ts.Check(os.WriteFile(file, data, 0o600))
}

func (p manualProjects) run(t *testing.T, commands [][]string) {
	isShort := os.Getenv("COMPATCHECK_LONG") == ""
	if isShort && slices.ContainsFunc(commands, isSlow) {
		t.Skip("it runs the demo or builds a Go game; set COMPATCHECK_LONG")
	}
	project := "adopted"
	if slices.ContainsFunc(commands, startsProject) {
		project = "new"
	}
	dir, cache := t.TempDir(), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(p.dir, project))))

	for _, args := range commands {
		if slices.Contains(args, "--amend") {
			editFrozenSchema(t, dir)
		}
		cmd := exec.CommandContext(t.Context(), "compatcheck", p.substitute(args)...)
		if isShort && (args[0] == "check" || args[0] == "review") {
			cmd.Args = append(cmd.Args, "--cases=2", "--jobs=1") // starting the game takes most of the time
		}
		cmd.Dir = dir
		cmd.Env = slices.Concat(os.Environ(), gitSettings, []string{"COMPATCHECK_CACHE=" + cache})
		output, err := cmd.CombinedOutput()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
			continue // it ran, and found a fault
		}
		require.NoError(t, err, "compatcheck %s\n%s", strings.Join(args, " "), output)
	}
}

// editFrozenSchema gives version 1 something to amend.
func editFrozenSchema(t *testing.T, dir string) {
	path := filepath.Join(dir, "compat", "1", "schema.yaml")
	require.NoError(t, os.WriteFile(path, []byte(readText(t, path)+"ids: {modules: [weather]}\n"), 0o600))
}

func isSlow(args []string) bool { return args[0] == "demo" || slices.Contains(args, "--go") }

// startsProject tells an init that writes the configuration from one that only adds CI jobs or an adapter.
func startsProject(args []string) bool {
	isAddition := len(args) > 1 && slices.Contains([]string{"--ci", "--adapter"}, args[1]) && !slices.Contains(args, "--")
	return args[0] == "init" && !isAddition
}

// substitute replaces what stands for the reader's own: a finding's id, a length of time and the game's command.
func (p manualProjects) substitute(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		switch {
		case findingID.MatchString(arg):
			args[i] = p.finding
		case i > 0 && args[i-1] == "--time":
			args[i] = "200ms"
		case arg == "--" && (args[0] == "conform" || slices.Contains(args, "--adapter")):
			return append(args[:i+1], "served")
		case arg == "--":
			return append(args[:i+1], "game", "{in}", "{out}")
		}
	}
	return args
}
