package resave_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/resave"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "game" {
		engine = bytes.Repeat([]byte("x"), engineSizes[os.Getenv(engineVariable)])
		os.Exit(play(strings.TrimPrefix(os.Args[2], "--load="), os.Args[3]))
	}
	os.Exit(m.Run())
}

// play is the game. It does what the save says, and its writer does not truncate.
func play(in, out string) int {
	if code, known := misbehave(out); known {
		return code
	}
	save, err := os.ReadFile(in)
	if err != nil {
		_ = os.CopyFS(out, os.DirFS(in))
		return 0
	}
	if code, known := misbehave(string(save)); known {
		return code
	}
	switch string(save) {
	case "refuse":
		_ = os.WriteFile(out, []byte("half of a long save"), 0o600)
		fmt.Fprintln(os.Stderr, in, "is too new")
		fmt.Println("bye")
		return 65
	case "delete":
		_ = os.Remove(in)
		return 65
	case "set aside":
		_ = os.Rename(in, in+".bak")
		return 65
	case "damage":
		_ = os.Truncate(in, 1)
		panic("no chest")
	case "upgrade":
		save = []byte("upgraded")
		_ = os.WriteFile(in, save, 0o600)
	case "remember":
		dir, _ := os.UserHomeDir()
		earlier, _ := os.ReadFile(filepath.Join(dir, "slot"))
		save = []byte(string(earlier) + "+")
		_ = os.WriteFile(filepath.Join(dir, "slot"), save, 0o600)
	case "lock":
		dir, _ := os.UserHomeDir()
		defer os.Chmod(dir, 0o500)              //nolint:errcheck // a game
		defer os.Chmod(filepath.Dir(in), 0o500) //nolint:errcheck // a game
	case "panic":
		panic("no chest")
	case "die":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
	case "hang":
		time.Sleep(time.Minute)
	case "forget":
		return 0
	case "launcher":
		fmt.Fprintln(os.Stderr, "run: mono: not found")
		return 127
	case "where":
		here, _ := os.ReadFile("here")
		save = []byte(string(here) + filepath.Ext(in) + filepath.Ext(out))
	}
	slot, _ := os.OpenFile(out, os.O_WRONLY|os.O_CREATE, 0o600)
	_, _ = slot.Write(save)
	return 0
}

func newGame(t testing.TB, o resave.Options) target.Target {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	o.Command = []string{self, "game", "--load={in}", "{out}"}
	game, err := resave.New(o)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, game.Close()) })
	return game
}

func load(text string) target.Request {
	return target.Request{Save: formats.SingleFile([]byte(text))}
}

func run(t testing.TB, game target.Target, request target.Request) target.Outcome {
	t.Helper()
	outcome, err := game.Run(t.Context(), request)
	require.NoError(t, err)
	return outcome
}

func TestOutcomesAreToldApart(t *testing.T) {
	game := newGame(t, resave.Options{})
	for save, want := range map[string]target.Outcome{
		"refuse": {Status: target.Refused, Reason: "{in} is too new", Output: "bye\n{in} is too new\n"},
		"panic":  {Status: target.Crashed, Reason: "panic: no chest (exit status 2)", Output: "goroutine 1"},
		"forget": {Status: target.Crashed, Reason: "exit status 0, but nothing was written to {out}"},
	} {
		outcome := run(t, game, load(save))
		assert.Equal(t, want.Status, outcome.Status)
		assert.Equal(t, want.Reason, outcome.Reason)
		assert.Contains(t, outcome.Output, want.Output)
		assert.Empty(t, outcome.Saved)
	}
	assert.Equal(t, target.Crashed, run(t, game, load("die")).Status)
	assert.Equal(t, target.Crashed, run(t, newGame(t, resave.Options{Refusal: []int{3}}), load("refuse")).Status)
	assert.Equal(t, target.Hung, run(t, newGame(t, resave.Options{Timeout: 100 * time.Millisecond}), load("hang")).Status)
}

func TestTheInputsFateIsGivenWhateverTheStatus(t *testing.T) {
	game := newGame(t, resave.Options{})
	for save, want := range map[string]target.InputFate{
		"refuse": target.InputKept, "upgrade": target.InputKept,
		"set aside": target.InputSetAside, "damage": target.InputChanged, "delete": target.InputDeleted,
	} {
		assert.Equal(t, want, run(t, game, load(save)).Input, save)
	}
}

func TestParallelRunsKeepApartAndCleanUp(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	game := newGame(t, resave.Options{})
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			request := load(fmt.Sprint("save ", i))
			outcome, err := game.Run(t.Context(), request)
			assert.NoError(t, err)
			assert.Equal(t, target.Outcome{Status: target.Loaded, Saved: request.Save, Memory: outcome.Memory}, outcome)
		})
	}
	runs.Wait()
	assert.Equal(t, target.Loaded, run(t, game, target.Request{Before: load("lock").Save, Save: load("lock").Save}).Status)
	require.NoError(t, game.Close())
	left, err := os.ReadDir(temp)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestOnlyTheTwoLoadsOfOneRequestShareAHome(t *testing.T) {
	users := t.TempDir()
	t.Setenv("HOME", users)
	t.Setenv("USERPROFILE", users)
	game, request := newGame(t, resave.Options{}), load("remember")
	for range 2 {
		assert.Equal(t, "+", string(run(t, game, request).Saved.Data()))
	}
	request.Before = request.Save
	assert.Equal(t, "++", string(run(t, game, request).Saved.Data()))
	assert.NoFileExists(t, filepath.Join(users, "slot"))

	run(t, newGame(t, resave.Options{RealHome: true}), request)
	assert.FileExists(t, filepath.Join(users, "slot"))
}

func TestRunsInDirWithTheExtension(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "here"), []byte("yes"), 0o600))
	outcome := run(t, newGame(t, resave.Options{Dir: dir, Extension: ".es3"}), load("where"))
	assert.Equal(t, "yes.es3.es3", string(outcome.Saved.Data()))
}

func TestBeforeLeavesItsOutputInPlace(t *testing.T) {
	game := newGame(t, resave.Options{})
	for before, want := range map[string]string{"AAAAAA": "BBAAAA", "refuse": "BB"} {
		request := load("BB")
		request.Before = load(before).Save
		assert.Equal(t, want, string(run(t, game, request).Saved.Data()))
	}
}

func TestSeveralFilesAreAFolder(t *testing.T) {
	game := newGame(t, resave.Options{})
	save := formats.Save{{Name: "maps/town", Data: []byte("1")}, {Name: "player", Data: []byte("2")}}
	assert.Equal(t, save, run(t, game, target.Request{Save: save}).Saved)
	save[0].Name = "../town"
	_, err := game.Run(t.Context(), target.Request{Save: save})
	assert.ErrorContains(t, err, "cannot be named")
}

func TestCancelAndCloseEndARun(t *testing.T) {
	game := newGame(t, resave.Options{Timeout: time.Minute})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := game.Run(ctx, load("hang"))
	require.ErrorIs(t, err, context.DeadlineExceeded)
	time.AfterFunc(100*time.Millisecond, func() { _ = game.Close() })
	_, err = game.Run(t.Context(), load("hang"))
	assert.ErrorContains(t, err, "closed")
}

func TestAGameThatCannotStartIsAnError(t *testing.T) {
	_, err := newGame(t, resave.Options{}).Run(t.Context(), load("launcher"))
	require.ErrorContains(t, err, "mono: not found")
	if runtime.GOOS == "windows" {
		t.Skip("the rest is about Unix scripts")
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "game.py"), nil, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "crlf.sh"), []byte("#!/bin/sh\r\n"), 0o700))
	for command, want := range map[string]string{
		"":                        "empty",
		"game.py {in}":            "no argument with {out}",
		"no-such-game {in} {out}": "not found",
		"game.py {in} {out}":      "write ./game.py",
		"./game.py {in} {out}":    "not executable",
		"./crlf.sh {in} {out}":    "CRLF",
		"sh gone.sh {in} {out}":   "gone.sh",
	} {
		game, err := resave.New(resave.Options{Command: strings.Fields(command), Dir: dir})
		if err == nil {
			_, err = game.Run(t.Context(), load("save"))
		}
		assert.ErrorContains(t, err, want, command)
	}
}
