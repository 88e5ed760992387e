package runtimes

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/internal/target/serve"
	"github.com/compatcheck/compatcheck/schema"
)

type echoGame struct{ name, language, build, serve, transport string }

var echoGames = []echoGame{
	{"csharp", "csharp", "mcs -langversion:5 -warnaserror Echo.cs CompatCheck.cs", "mono Echo.exe", "loopback TCP"},
	{"csharp-streams", "csharp", "mcs Echo.cs CompatCheck.cs", "mono Echo.exe streams", "standard streams"},
	{"godot", "godot", "", "godot3-server -s echo.gd", "loopback TCP"},
	{"cpp", "cpp", "g++ -std=c++11 -Wall -Wextra -Wshadow -Werror -pedantic -o game echo.cpp", "./game", "standard streams"},
}

func TestAdaptersSpeakTheWholeProtocol(t *testing.T) {
	for _, game := range echoGames {
		t.Run(game.name, func(t *testing.T) {
			requireRuntime(t, game.language)
			t.Parallel()
			target := game.open(t)
			verbs, transport := target.Offers()
			assert.ElementsMatch(t, serve.Verbs(), append(verbs, "resave")) // the naive examples give that one
			assert.Equal(t, game.transport, transport)
			decoded, errDecode := target.ToJSON(t.Context(), []byte("é"))
			encoded, errEncode := target.FromJSON(t.Context(), decoded)
			require.NoError(t, errors.Join(errDecode, errEncode))
			assert.Equal(t, "edé", string(encoded))
			e := echo{t, target}
			e.checkHello()
			e.checkSaves()
			e.checkEndings()
			e.checkReports()
			e.checkArguments()
			e.checkAnswers()
		})
	}
}

func TestHeaderBuildsAsEnginesDo(t *testing.T) {
	requireRuntime(t, "cpp")
	command := "g++ -std=c++20 -fno-exceptions -fno-rtti -Wall -Werror -fsyntax-only -include compatcheck.hpp -x c++ /dev/null"
	require.NoError(t, process.Build(t.Context(), strings.Fields(command), withAdapters(t)))
}

// BenchmarkResave starts a game, loads 100 KB, looks and saves: four messages each way.
func BenchmarkResave(b *testing.B) {
	request := target.Request{Save: file(strings.Repeat("123456789\n", 10_000))}
	for _, game := range echoGames {
		b.Run(game.name, func(b *testing.B) {
			requireRuntime(b, game.language)
			target := game.open(b)
			for b.Loop() {
				_, err := target.Run(b.Context(), request)
				require.NoError(b, err)
			}
		})
	}
}

func (g echoGame) open(tb testing.TB) *serve.Target {
	tb.Helper()
	dir := withAdapters(tb)
	if g.build != "" {
		require.NoError(tb, process.Build(tb.Context(), strings.Fields(g.build), dir))
	}
	target, err := serve.Open(tb.Context(), serve.Options{Command: strings.Fields(g.serve), Dir: dir, Timeout: time.Minute})
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, target.Close()) })
	return target
}

func withAdapters(tb testing.TB) string {
	tb.Helper()
	dir := tb.TempDir()
	copyInto(tb, dir, "../../../adapters")
	copyInto(tb, dir, "testdata")
	return dir
}

// An echo is one of the games in testdata, which all behave alike.
type echo struct {
	*testing.T
	target *serve.Target
}

type step = target.Step

func file(text string) formats.Save { return formats.SingleFile([]byte(text)) }

func (e echo) run(request target.Request) target.Outcome {
	outcome, err := e.target.Run(e.Context(), request)
	require.NoError(e, err)
	return outcome
}

// last returns the result of the last step.
func (e echo) last(steps ...step) target.Result {
	outcome := e.run(target.Request{Script: steps})
	require.Equal(e, target.Loaded, outcome.Status, outcome.Reason)
	return outcome.Results[len(steps)-1]
}

func (e echo) checkHello() {
	a := e.target.Abilities()
	assert.Equal(e, []bool{true, true, true, true, true}, []bool{a.State, a.Objects, a.Events, a.RestoreEvent, a.Losses})
	assert.Equal(e, []int{100, 5}, []int{a.EntryLength, a.EntryDepth})
	assert.Equal(e, []string{"add", "axe"}, slices.Concat(a.Actions, a.Items))
	assert.Contains(e, strings.Join(a.Canary, ""), "Bait")
}

func (e echo) checkSaves() {
	folder := formats.Folder(formats.File{Name: "a/b c.json", Data: []byte("1")}, formats.File{Name: "d", Data: []byte("2")})
	for _, save := range []formats.Save{file(""), file("{}\r\n\x00\x1a\xff"), file(strings.Repeat("@ large\n", 300_000)), folder} {
		outcome := e.run(target.Request{Save: save})
		assert.True(e, assert.ObjectsAreEqual(save, outcome.Saved), "a save of %d bytes comes back changed", len(save.Data()))
		small, _ := outcome.State.Get("small").Float()
		assert.InDelta(e, 1.25e-9, small, 0)
	}
	assert.Equal(e, file("7"), e.run(target.Request{State: schema.Int(7)}).Saved)
	assert.Equal(e, file("new"), e.last(step{Op: target.OpSave}).Saved)
	assert.Equal(e, file("changes"), e.last(step{Op: target.OpSaveChanges}).Saved)
	assert.Equal(e, file("background"), e.last(step{Op: target.OpBeginSave}, step{Op: target.OpFinishSave}).Saved)
}

func (e echo) checkEndings() {
	for _, want := range []struct {
		save, reason string
		status       target.Status
	}{{"refuse", "no", target.Refused}, {"recover", "backup", target.Recovered}, {"crash", "boom", target.Crashed}, {"fine", "", target.Loaded}} {
		outcome := e.run(target.Request{Save: file(want.save)})
		assert.Equal(e, want.status, outcome.Status, want.save)
		assert.Contains(e, outcome.Reason, want.reason)
		assert.Zero(e, outcome.Canaries)
	}
	assert.Equal(e, 1, e.run(target.Request{Save: file("bait")}).Canaries)
}

func (e echo) checkReports() {
	loaded := e.last(
		step{Op: target.OpValidator, Name: target.ValidatorCancels},
		step{Op: target.OpLoad, Save: file("x"), Meanwhile: &step{Op: target.OpCapture, Name: "a"}},
	)
	assert.Equal(e, []target.Event{{Phase: target.PhaseRestore, Subject: "a"}}, loaded.Events)
	assert.Equal(e, []target.Validation{{Description: "d\n\"", Counts: map[string]int{"/doors": 2}}}, loaded.Validations)
	assert.Equal(e, []string{"hat"}, loaded.Losses)
	assert.Len(e, loaded.Restored, 1)
	assert.Equal(e, &target.Result{Text: "entry"}, loaded.Meanwhile)

	objects := e.last(step{Op: target.OpLook}).Objects
	require.Len(e, objects, 1)
	o := objects[0]
	assert.Equal(e, "a o g m manual 1 2", strings.Join([]string{o.ID, o.Owner, o.GUID, o.Mod, string(o.Detection), o.State.Brief(), o.Transient.Brief()}, " "))
	assert.Equal(e, []any{true, true, new(int64(3))}, []any{o.Placed, o.Unsaved, o.Revision})
}

func (e echo) checkArguments() {
	for want, s := range map[string]step{
		"add 2 3":    {Op: target.OpAct, Name: "add", Which: 2, Amount: 3},
		"mark a":     {Op: target.OpMark, Name: "a"},
		"disable m":  {Op: target.OpDisableMod, Name: "m"},
		"register m": {Op: target.OpRegisterMod, Name: "m"},
		"no list":    {Op: target.OpApplyByGUID, Name: "g"},
		"list 0":     {Op: target.OpApplyByGUID, Name: "g", Allowed: []string{}},
		"list 2":     {Op: target.OpApplyByGUID, Name: "g", Allowed: []string{"g", "h"}},
	} {
		assert.Equal(e, want, e.last(s, step{Op: target.OpLook}).State.Get("last").Text())
	}
}

func (e echo) checkAnswers() {
	for _, pair := range [][2]step{
		{{Op: target.OpPrescan, Save: file("x")}, {Op: target.OpPrescan, Save: file("refuse")}},
		{{Op: target.OpFindItem, Name: "axe"}, {Op: target.OpFindItem, Name: "Axe"}},
		{{Op: target.OpCapture, Name: "a"}, {Op: target.OpCapture, Name: "b"}},
		{{Op: target.OpCaptureByGUID, Name: "a"}, {Op: target.OpCaptureByGUID, Name: "b"}},
		{{Op: target.OpApply, Name: "a", Text: "é"}, {Op: target.OpApply, Name: "a"}},
		{{Op: target.OpValidator, Name: target.ValidatorNone}, {Op: target.OpSelfCheck}},
	} {
		assert.False(e, e.last(pair[0]).Refused, pair[0].Op)
		assert.True(e, e.last(pair[1]).Refused, pair[1].Op)
	}
}
