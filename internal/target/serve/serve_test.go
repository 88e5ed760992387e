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
	"github.com/compatcheck/compatcheck/internal/target"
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

func resave(t *testing.T, loader *Target, save string) target.Outcome {
	t.Helper()
	outcome, err := loader.Run(t.Context(), target.Request{Save: formats.SingleFile([]byte(save))})
	require.NoError(t, err)
	return outcome
}

func TestOnlyTheTwoLoadsOfOneRequestShareAHome(t *testing.T) {
	users := t.TempDir()
	t.Setenv("HOME", users)
	t.Setenv("USERPROFILE", users)
	loader, save := open(t, "streams"), formats.SingleFile([]byte("remember"))
	first := resave(t, loader, "pid").Saved
	for range 2 {
		assert.Equal(t, "+", string(resave(t, loader, "remember").Saved.Data()))
	}
	outcome, err := loader.Run(t.Context(), target.Request{Before: save, Save: save})
	require.NoError(t, err)
	assert.Equal(t, "++", string(outcome.Saved.Data()))
	assert.Equal(t, first, resave(t, loader, "pid").Saved, "the game was started again")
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
	eachTransport(t, func(t *testing.T, loader *Target) {
		for _, save := range []string{"", "{}\r\n\x00\xff", strings.Repeat("@ large\n", 300_000)} {
			assert.Equal(t, save, string(resave(t, loader, save).Saved.Data()))
		}
		folder := formats.Folder(formats.File{Name: "a/b c.json", Data: []byte("1")}, formats.File{Name: "d", Data: []byte("2")})
		outcome, err := loader.Run(t.Context(), target.Request{Save: folder})
		require.NoError(t, err)
		assert.Equal(t, folder, outcome.Saved)
		refusal := resave(t, loader, "refuse")
		assert.Equal(t, target.Refused, refusal.Status)
		assert.Equal(t, "bad save", refusal.Reason)
	})
}

func TestAProcessServesUntilAFreshOneIsAskedFor(t *testing.T) {
	loader := open(t, "streams")
	first := resave(t, loader, "pid").Saved
	assert.Equal(t, first, resave(t, loader, "pid").Saved)
	fresh, err := loader.Run(t.Context(), target.Request{Save: formats.SingleFile([]byte("pid")), Fresh: true})
	require.NoError(t, err)
	assert.NotEqual(t, first, fresh.Saved)
}

func TestTheRunGoesOnAfterADeathInMidReply(t *testing.T) {
	eachTransport(t, func(t *testing.T, loader *Target) {
		outcome := resave(t, loader, "half")
		assert.Equal(t, target.Crashed, outcome.Status)
		assert.Contains(t, outcome.Reason, "exit status 1, in the middle of its reply")
		assert.Equal(t, target.Loaded, resave(t, loader, "{}").Status)
	})
}

func TestGarbageIsTheAdaptersFaultAndNoFinding(t *testing.T) {
	eachTransport(t, func(t *testing.T, loader *Target) {
		_, err := loader.Run(t.Context(), target.Request{Save: formats.SingleFile([]byte("garbage"))})
		require.ErrorContains(t, err, `in the reply to resave, the adapter's message is garbled: "save=many" is not NAME=LENGTH`)
		assert.Equal(t, target.Loaded, resave(t, loader, "{}").Status)
	})
}

func TestAHangEndsTheWholeTree(t *testing.T) {
	eachTransport(t, func(t *testing.T, loader *Target) {
		loader.Timeout = time.Second
		outcome := resave(t, loader, "hang")
		assert.Equal(t, target.Hung, outcome.Status)
		if child := regexp.MustCompile(`child (\d+)`).FindStringSubmatch(outcome.Output); child != nil && runtime.GOOS == "linux" {
			stat, _ := os.ReadFile("/proc/" + child[1] + "/stat")
			assert.NotContains(t, string(stat), ") S ")
		}
	})
}

func TestAFloodOfOutputIsBounded(t *testing.T) {
	eachTransport(t, func(t *testing.T, loader *Target) {
		loader.Timeout = 300 * time.Millisecond
		outcome := resave(t, loader, "flood")
		assert.Equal(t, target.Hung, outcome.Status)
		assert.Less(t, len(outcome.Output), 32<<10)
	})
}

func TestAPrintedFaultIsBlamedOnItsOwnRequest(t *testing.T) {
	loader := open(t, "tcp")
	for range 50 {
		assert.Equal(t, "SCRIPT ERROR: Invalid get index", resave(t, loader, "script error").Reason)
		assert.Equal(t, target.Loaded, resave(t, loader, "{}").Status)
	}
}

func TestABriefBlowUpOfMemoryIsSeen(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux keeps a process's high-water mark")
	}
	loader := open(t, "streams")
	for save, exhausted := range map[string]bool{"hoard": true, "{}": false} {
		outcome, err := loader.Run(t.Context(), target.Request{Save: formats.SingleFile([]byte(save)), Memory: 32 << 20})
		require.NoError(t, err)
		assert.Equal(t, exhausted, outcome.Exhausted, save)
	}
}

func TestOnlyWhatARequestAddsIsARunaway(t *testing.T) {
	for _, engine := range []string{"heavy", "peaks"} {
		loader := open(t, engine)
		loader.Memory = 64 << 20
		assert.Equal(t, target.Loaded, resave(t, loader, "linger").Status, engine)
		outcome := resave(t, loader, "run away")
		assert.True(t, outcome.Exhausted, engine)
		assert.Contains(t, outcome.Reason, "more than 64 MB", engine)
	}
}

func TestASlowLeakCostsARestartAndIsBlamedOnNoSave(t *testing.T) {
	const mostRequests = 60
	loader := open(t, "streams")
	loader.Memory = 64 << 20
	for i := range mostRequests {
		outcome := resave(t, loader, "leak")
		require.Equal(t, target.Loaded, outcome.Status, outcome.Reason)
		if i > 0 && string(outcome.Saved.Data()) == "1" {
			return
		}
	}
	assert.Fail(t, "one process was left to leak")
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
	loader := open(t, "live")
	assert.Equal(t, []string{"add"}, loader.Abilities().Actions)
	assert.Equal(t, "7", string(resave(t, loader, "7").Saved.Data()))
	add := func(amount int) target.Step { return target.Step{Op: target.OpAct, Name: "add", Amount: amount} }
	outcome, err := loader.Run(t.Context(), target.Request{Script: []target.Step{
		add(50), {Op: target.OpSave}, add(1), {Op: target.OpLoad, From: 2}, {Op: target.OpLook}, add(0), {Op: target.OpSave},
	}})
	require.NoError(t, err)
	assert.Equal(t, target.Crashed, outcome.Status)
	assert.Contains(t, outcome.Reason, "divide by zero")
	require.Len(t, outcome.Results, 5)
	assert.Equal(t, []target.Event{{Phase: target.PhaseRestore, Subject: "big chest"}}, outcome.Results[3].Events)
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
	assert.Equal(t, target.Loaded, outcome.Status)
	assert.False(t, outcome.State.Exists())
}
