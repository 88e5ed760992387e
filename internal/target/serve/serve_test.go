package serve

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

func options(mode string) Options {
	program, _ := os.Executable()
	return Options{
		Command: []string{program}, Dir: ".", Env: []string{modeVariable + "=" + mode}, Timeout: time.Minute,
		Decode: func(save formats.Save) (schema.Value, error) { return json.Parse(save.Data()) },
	}
}

func open(t *testing.T, mode string) *Target {
	t.Helper()
	target, err := Open(t.Context(), options(mode))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, target.Close()) })
	return target
}

func resave(t *testing.T, target *Target, save string) oracles.Outcome {
	t.Helper()
	outcome, err := target.Run(t.Context(), oracles.Request{Save: formats.SingleFile([]byte(save))})
	require.NoError(t, err)
	return outcome
}

func TestOnlyTheTwoLoadsOfOneRequestShareAHome(t *testing.T) {
	users := t.TempDir()
	t.Setenv("HOME", users)
	t.Setenv("USERPROFILE", users)
	target, save := open(t, "streams"), formats.SingleFile([]byte("remember"))
	first := resave(t, target, "pid").Saved
	for range 2 {
		assert.Equal(t, "+", string(resave(t, target, "remember").Saved.Data()))
	}
	outcome, err := target.Run(t.Context(), oracles.Request{Before: save, Save: save})
	require.NoError(t, err)
	assert.Equal(t, "++", string(outcome.Saved.Data()))
	assert.Equal(t, first, resave(t, target, "pid").Saved, "the game was started again")
	assert.NoFileExists(t, filepath.Join(users, "slot"))
}

func eachTransport(t *testing.T, test func(*testing.T, *Target)) {
	t.Helper()
	for _, mode := range []string{"streams", "tcp"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			test(t, open(t, mode))
		})
	}
}

func TestSavesCrossWholeAmongLogLines(t *testing.T) {
	eachTransport(t, func(t *testing.T, target *Target) {
		for _, save := range []string{"", "{}\r\n\x00\xff", strings.Repeat("@ large\n", 300_000)} {
			assert.Equal(t, save, string(resave(t, target, save).Saved.Data()))
		}
		folder := formats.Folder(formats.File{Name: "a/b c.json", Data: []byte("1")}, formats.File{Name: "d", Data: []byte("2")})
		outcome, err := target.Run(t.Context(), oracles.Request{Save: folder})
		require.NoError(t, err)
		assert.Equal(t, folder, outcome.Saved)
		refusal := resave(t, target, "refuse")
		assert.Equal(t, oracles.Refused, refusal.Status)
		assert.Equal(t, "bad save", refusal.Reason)
	})
}

func TestAProcessServesUntilAFreshOneIsAskedFor(t *testing.T) {
	target := open(t, "streams")
	first := resave(t, target, "pid").Saved
	assert.Equal(t, first, resave(t, target, "pid").Saved)
	fresh, err := target.Run(t.Context(), oracles.Request{Save: formats.SingleFile([]byte("pid")), Fresh: true})
	require.NoError(t, err)
	assert.NotEqual(t, first, fresh.Saved)
}

func TestTheRunGoesOnAfterADeathInMidReply(t *testing.T) {
	eachTransport(t, func(t *testing.T, target *Target) {
		outcome := resave(t, target, "half")
		assert.Equal(t, oracles.Crashed, outcome.Status)
		assert.Contains(t, outcome.Reason, "exit status 1, in the middle of its reply")
		assert.Equal(t, oracles.Loaded, resave(t, target, "{}").Status)
	})
}

func TestGarbageIsTheAdaptersFaultAndNoFinding(t *testing.T) {
	eachTransport(t, func(t *testing.T, target *Target) {
		_, err := target.Run(t.Context(), oracles.Request{Save: formats.SingleFile([]byte("garbage"))})
		require.ErrorContains(t, err, `in the reply to resave, the adapter's message is garbled: "save=many" is not NAME=LENGTH`)
		assert.Equal(t, oracles.Loaded, resave(t, target, "{}").Status)
	})
}

func TestAHangEndsTheWholeTree(t *testing.T) {
	eachTransport(t, func(t *testing.T, target *Target) {
		target.Timeout = time.Second
		outcome := resave(t, target, "hang")
		assert.Equal(t, oracles.Hung, outcome.Status)
		if child := regexp.MustCompile(`child (\d+)`).FindStringSubmatch(outcome.Output); child != nil && runtime.GOOS == "linux" {
			stat, _ := os.ReadFile("/proc/" + child[1] + "/stat")
			assert.NotContains(t, string(stat), ") S ")
		}
	})
}

func TestAFloodOfOutputIsBounded(t *testing.T) {
	eachTransport(t, func(t *testing.T, target *Target) {
		target.Timeout = 300 * time.Millisecond
		outcome := resave(t, target, "flood")
		assert.Equal(t, oracles.Hung, outcome.Status)
		assert.Less(t, len(outcome.Output), 32<<10)
	})
}

func TestAPrintedFaultIsBlamedOnItsOwnRequest(t *testing.T) {
	target := open(t, "tcp")
	for range 50 {
		assert.Equal(t, "SCRIPT ERROR: Invalid get index", resave(t, target, "script error").Reason)
		assert.Equal(t, oracles.Loaded, resave(t, target, "{}").Status)
	}
}

func TestABriefBlowUpOfMemoryIsSeen(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux keeps a process's high-water mark")
	}
	target := open(t, "streams")
	for save, exhausted := range map[string]bool{"hoard": true, "{}": false} {
		outcome, err := target.Run(t.Context(), oracles.Request{Save: formats.SingleFile([]byte(save)), Memory: 32 << 20})
		require.NoError(t, err)
		assert.Equal(t, exhausted, outcome.Exhausted, save)
	}
}

func TestAGameThatDoesNotGreetIsExplained(t *testing.T) {
	for mode, want := range map[string]string{
		"mute":   "did not say hello within 200ms",
		"quits":  "ended without saying hello (exit status 3)",
		"future": "speaks protocol 2",
		"idle":   "has to offer resave, or both load and save",
	} {
		o := options(mode)
		if mode == "mute" {
			o.Startup = 200 * time.Millisecond
		}
		_, err := Open(t.Context(), o)
		assert.ErrorContains(t, err, want)
	}
}

func TestAScriptIsPlayedStepByStep(t *testing.T) {
	target := open(t, "live")
	assert.Equal(t, []string{"add"}, target.Abilities().Actions)
	assert.Equal(t, "7", string(resave(t, target, "7").Saved.Data()))
	add := func(amount int) oracles.Step { return oracles.Step{Op: oracles.OpAct, Name: "add", Amount: amount} }
	outcome, err := target.Run(t.Context(), oracles.Request{Script: []oracles.Step{
		add(50), {Op: oracles.OpSave}, add(1), {Op: oracles.OpLoad, From: 2}, {Op: oracles.OpLook}, add(0), {Op: oracles.OpSave},
	}})
	require.NoError(t, err)
	assert.Equal(t, oracles.Crashed, outcome.Status)
	assert.Contains(t, outcome.Reason, "divide by zero")
	require.Len(t, outcome.Results, 5)
	assert.Equal(t, []oracles.Event{{Phase: oracles.PhaseRestore, Subject: "big chest"}}, outcome.Results[3].Events)
	assert.Equal(t, "2", outcome.Results[4].State.String())
}

func FuzzReadMessage(f *testing.F) {
	f.Add([]byte("banner@T ok save=2 state=0\n{}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		read := func(data []byte) (*message, error) {
			return readMessage(bufio.NewReader(bytes.NewReader(data)), "@T ", io.Discard)
		}
		if m, err := read(data); err == nil {
			again, err := read(m.appendTo(nil, "@T "))
			require.NoError(t, err)
			assert.Equal(t, m, again)
		}
	})
}

func TestAStateTooDeepToReadIsNoFaultOfTheAdapter(t *testing.T) {
	outcome := resave(t, open(t, "streams"), "deep")
	assert.Equal(t, oracles.Loaded, outcome.Status)
	assert.False(t, outcome.State.Exists())
}
