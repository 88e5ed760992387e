//go:build linux

package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

const (
	repository  = "../../.."
	command     = repository + "/cmd/compatcheck"
	jsonLibrary = "/usr/include/nlohmann"
)

func TestWindows(t *testing.T) {
	requireWine(t)
	dependOnSources()
	p, err := newPrefix()
	require.NoError(t, err)
	t.Cleanup(p.close)

	t.Run("packages with code for Windows alone", func(t *testing.T) {
		packages := []string{"../../base/onpath", "../../base/textfile", "../../target/home", "../../target/process"}
		cmd, err := p.testCommand(packages, nil)
		require.NoError(t, err)
		require.NoError(t, runQuietly(cmd))
	})
	t.Run("scripts", func(t *testing.T) {
		programs := buildPrograms(t, p)
		projects := filepath.Join(p.driveC(), "Mes jeux d'été")
		require.NoError(t, os.Mkdir(projects, 0o700))
		testscript.Run(t, testscript.Params{
			Dir: "testdata/script", WorkdirRoot: projects,
			Cmds: map[string]func(*testscript.TestScript, bool, []string){"windows": runOnWindows, "target": setTarget},
			Setup: func(env *testscript.Env) error {
				env.Vars = append(env.Vars, p.variables()...)
				env.Setenv("BIN", programs)
				env.Setenv("WINEPATH", `C:\bin`)
				env.Setenv("PROFILE", filepath.Join(p.driveC(), "users", user))
				return os.CopyFS(env.WorkDir, os.DirFS("testdata/saves"))
			},
		})
	})
}

// requireWine skips the test, or fails it where every runtime is meant to be there.
func requireWine(t *testing.T) {
	_, noLibrary := os.Stat(jsonLibrary)
	_, noCompiler := exec.LookPath("g++")
	err := errors.Join(findTools(), noLibrary, noCompiler)
	if err == nil && os.Getenv("COMPATCHECK_LONG") == "" {
		err = errors.New("it is slow; set COMPATCHECK_LONG")
	}
	if err != nil && os.Getenv("COMPATCHECK_REQUIRE_RUNTIMES") == "" {
		t.Skip(err)
	}
	require.NoError(t, err)
}

// dependOnSources lists the repository's folders, so that go test does not keep a pass of programs that have changed since.
func dependOnSources() {
	_ = fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && name == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}

// buildPrograms returns their folder, which is C:\bin. The scripts copy the games from its folder "games", which is not on PATH.
func buildPrograms(t *testing.T, p *prefix) string {
	bin := filepath.Join(p.driveC(), "bin")
	games := filepath.Join(bin, "games")
	require.NoError(t, os.MkdirAll(games, 0o700))
	// The rest of /usr/include is for Linux.
	require.NoError(t, os.Symlink(jsonLibrary, filepath.Join(p.dir, "nlohmann")))
	deletion, err := p.deletionFlags("wine_deletion.go", command)
	require.NoError(t, err)

	cpp := func(compiler, output string, args ...string) *exec.Cmd {
		flags := []string{"-Wall", "-Wextra", "-Werror", "-I", p.dir, "-I", repository + "/adapters", "-o", filepath.Join(games, output)}
		return exec.Command(compiler, append(flags, args...)...)
	}
	object := filepath.Join(games, "game.o")
	ofGo := make(chan error)
	go func() {
		ofGo <- runInTurn(
			p.goCommand(slices.Concat([]string{"build", "-o", filepath.Join(bin, "compatcheck.exe")}, deletion, []string{command})...),
			p.goCommand("build", "-o", filepath.Join(bin, "compatcheck-as-released.exe"), command),
			exec.Command("go", "build", "-o", filepath.Join(bin, "linux", "compatcheck"), command),
		)
	}()
	err = runInTurn(
		cpp("g++", "game", "-std=c++17", "testdata/game.cpp"),
		cpp(cppCompiler, "game.o", "-std=c++17", "-c", "testdata/game.cpp"),
		cpp(cppCompiler, "game.exe", "-municode", "-static", "-s", object),
		cpp(cppCompiler, "lacks-dlls.exe", "-municode", object),
		cpp(cppCompiler, "echo.exe", "-std=c++11", "-static", "-s", "../runtimes/testdata/echo.cpp"),
	)
	require.NoError(t, errors.Join(err, <-ofGo))
	return bin
}

func runInTurn(commands ...*exec.Cmd) error {
	for _, cmd := range commands {
		if err := runQuietly(cmd); err != nil {
			return err
		}
	}
	return nil
}

// windows CODE PROGRAM... runs a Windows program, which must exit with that code.
func runOnWindows(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(launcher()[0], slices.Concat(launcher()[1:], args[1:])...); err != nil {
		exit, exited := errors.AsType[*exec.ExitError](err)
		if !exited {
			ts.Fatalf("%v", err)
		}
		got = strconv.Itoa(exit.ExitCode())
	}
	if got != args[0] {
		ts.Fatalf("%s exited with %s", args[1], got)
	}
}

// target SETTING... gives the configuration's target those settings, after its command and in place of any others.
func setTarget(ts *testscript.TestScript, _ bool, settings []string) {
	head, target, _ := strings.Cut(ts.ReadFile("compatcheck.yaml"), "target:\n")
	firstLine, _, _ := strings.Cut(target, "\n")
	text := head + "target:\n" + firstLine + "\n  " + strings.Join(settings, "\n  ") + "\n"
	ts.Check(os.WriteFile(ts.MkAbs("compatcheck.yaml"), []byte(text), 0o600))
}
