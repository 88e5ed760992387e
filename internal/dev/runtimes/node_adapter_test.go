package runtimes

import (
	"bufio"
	"encoding/base64"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/coverage"
	"github.com/compatcheck/compatcheck/internal/target/serve"
)

// nodeFolder returns a copy of testdata/node, with more files by their paths.
func nodeFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	requireRuntime(t, "node")
	dir, err := filepath.EvalSymlinks(filepath.Join(withAdapters(t), "node"))
	require.NoError(t, err)
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

func TestNodeEndings(t *testing.T) {
	game := open(t, nodeFolder(t, nil), "node unruly.cjs")
	for _, want := range []struct {
		save, saved, reason, frame string
		status                     target.Status
		canaries                   int
	}{
		{save: "subclass", status: target.Crashed, reason: "Torn: in two", frame: "unruly.cjs:12"},
		{save: "overflow", status: target.Crashed, reason: "RangeError: Maximum call stack size exceeded", frame: "at recurse"},
		{save: "context", status: target.Crashed, reason: "TypeError: Cannot read properties of null (reading 'hp')"},
		{save: "text", status: target.Crashed, reason: "string: 'only words'"},
		{save: "rejection", status: target.Crashed, reason: "Torn: in two", frame: "unruly.cjs:12"},
		{save: "timer", status: target.Crashed, reason: "Torn: in two", frame: "unruly.cjs:12"},
		{save: "waiting", status: target.Crashed, reason: "Torn: in two", frame: "unruly.cjs:12"},
		{save: "writer", status: target.Crashed, reason: "Torn: in two"},
		{save: "refusal", status: target.Refused, reason: "too late"},
		{save: "slow", status: target.Loaded, saved: "slow"},
		{save: "noisy", status: target.Loaded, saved: "noisy"},
		{save: "view", status: target.Loaded, saved: "view"},
		{save: "built", status: target.Loaded, saved: "[object Object]", canaries: 1},
		{save: "adopted", status: target.Loaded, saved: "{}", canaries: 1},
		{save: "polluted", status: target.Loaded, canaries: 1},
		{save: "fine", status: target.Loaded, saved: "fine"},
	} {
		got, err := game.Run(t.Context(), resaveOf(want.save))
		require.NoError(t, err, want.save)
		assert.Equal(t, want.status, got.Status, want.save)
		assert.Equal(t, want.reason, got.Reason, want.save)
		assert.Contains(t, got.Output, want.frame, want.save)
		assert.Equal(t, want.canaries, got.Canaries, want.save)
		assert.Equal(t, want.save == "writer", got.Saving, want.save)
		assert.False(t, got.CostsRestart, want.save)
		if got.Status == target.Loaded {
			assert.Equal(t, want.saved, string(got.Saved.Data()))
		}
	}
	_, err := game.Run(t.Context(), resaveOf("object"))
	require.ErrorContains(t, err, "the hook resave has to return text or bytes, and not { hp: 1 }")
}

func TestNodeNamesAMistakenHook(t *testing.T) {
	dir := nodeFolder(t, nil)
	for hooks, complaint := range map[string]string{
		"{Resave() {}}":                        "there is no hook Resave",
		"{load() {}}":                          "give resave, or both load and save",
		"{resave: 'text'}":                     "resave has to be a function, and not 'text'",
		"{resave() {}, refuseOn: SyntaxError}": "refuseOn has to be an array of classes",
		"{resave() {}, objects() {}}":          "objects and onRestored need state",
	} {
		command := []string{"node", "-e", "require('../compatcheck.cjs').serve(" + hooks + ")"}
		_, err := serve.Open(t.Context(), serve.Options{Command: command, Dir: dir})
		assert.ErrorContains(t, err, complaint)
	}
}

func TestNodeExitsThoughATimerIsLeft(t *testing.T) {
	dir := nodeFolder(t, nil)
	for _, counting := range []string{"", "1"} {
		listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		require.NoError(t, err)
		require.NoError(t, listener.SetDeadline(time.Now().Add(time.Minute)))
		game := exec.CommandContext(t.Context(), "node", filepath.Join(dir, "unruly.cjs"))
		port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
		game.Env = append(game.Environ(), "COMPATCHECK_TOKEN=T", "COMPATCHECK_PORT="+port, "COMPATCHECK_COVERAGE="+counting)
		require.NoError(t, game.Start())
		conn, err := listener.AcceptTCP()
		require.NoError(t, err)
		hello, err := bufio.NewReader(conn).ReadString('\n')
		require.NoError(t, err)
		assert.Contains(t, hello, "@T hello")
		require.NoError(t, conn.CloseWrite())
		require.NoError(t, game.Wait())
		require.NoError(t, conn.Close())
		require.NoError(t, listener.Close())
	}
}

func TestNodeStateLosesNothing(t *testing.T) {
	game := open(t, nodeFolder(t, nil), "node state.cjs")
	rich, err := game.Run(t.Context(), resaveOf("rich"))
	require.NoError(t, err)
	want := `{"map":{"7":"a"},"set":["b"],"bytes":[1,2],"big":9007199254740993,"far":-Infinity,"date":"1970-01-01T00:00:00.000Z","twice":[{"hp":1},{"hp":1}]}`
	assert.Equal(t, want, string(rich.State.AppendJSON(nil))) //nolint:testifylint // -Infinity is not strict JSON

	deep, err := game.Run(t.Context(), resaveOf("deep"))
	require.NoError(t, err)
	assert.Equal(t, target.Loaded, deep.Status, deep.Reason)

	_, err = game.Run(t.Context(), resaveOf("loop"))
	require.ErrorContains(t, err, "the hook state returned a value that holds itself")
}

// nodeLines returns the files that a save runs, by their paths in dir.
func nodeLines(t *testing.T, game *serve.Target, dir, save string) map[string]coverage.File {
	t.Helper()
	files, err := game.LinesRun(t.Context(), []formats.Save{resaveOf(save).Save})
	require.NoError(t, err)
	byName := map[string]coverage.File{}
	for _, file := range files {
		name, err := filepath.Rel(dir, file.Path)
		require.NoError(t, err)
		file.Path = ""
		byName[filepath.ToSlash(name)] = file
	}
	return byName
}

func nodePoints(t *testing.T, game *serve.Target, save string) []uint64 {
	t.Helper()
	request := resaveOf(save)
	request.Cover = true
	outcome, err := game.Run(t.Context(), request)
	require.NoError(t, err)
	return outcome.Points
}

func TestNodeCoversAModuleThatCameFirst(t *testing.T) {
	dir := nodeFolder(t, nil)
	game := open(t, dir, "node modules.mjs")
	want := coverage.File{
		Functions: []coverage.Function{{Name: "judge", First: 3, Last: 12}, {Name: "never", First: 14, Last: 16}},
		Code:      []int{3, 4, 7, 8, 10, 14, 15},
		Ran:       []int{3, 4, 7, 10},
	}
	assert.Equal(t, want, nodeLines(t, game, dir, "a")["early.mjs"])

	var seen []uint64
	for _, save := range []string{"", "a", "ab"} {
		points := nodePoints(t, game, save)
		assert.NotSubset(t, seen, points, "%q goes further along a && b && c", save)
		seen = slices.Concat(seen, points)
	}
	assert.Subset(t, seen, nodePoints(t, game, "cd"))
}

func TestNodeCoversAHotFunction(t *testing.T) {
	dir := nodeFolder(t, map[string]string{"hot.cjs": `const { serve } = require("../compatcheck.cjs");
function hot(n) {
  return n + 1;
}
const heat = () => { for (let i = 0; i < 3e5; i++) hot(i); };
serve({ resave: ({ text }) => String(text === "heat" ? heat() : hot(1)) });
`})
	game := open(t, dir, "node hot.cjs")
	nodePoints(t, game, "heat")
	assert.Contains(t, nodeLines(t, game, dir, "once")["hot.cjs"].Ran, 3)

	for range 60 {
		nodePoints(t, game, "heat") // so many that the adapter lets V8 optimise
	}
	nodeLines(t, game, dir, "once")
	nodePoints(t, game, "heat")
	assert.Contains(t, nodeLines(t, game, dir, "once")["hot.cjs"].Ran, 3)
}

func TestNodeFollowsSourceMaps(t *testing.T) {
	const library = "function isOld(text) {\n  return text.length > 1 && text[0] > text[1];\n}\n"
	const source = "function load(text) {\n  if (isOld(text) === 1) {\n    text = 'new';\n  }\n  return text;\n}\n"
	// The bundle is the library and then the source, line for line. The source's first line is its third.
	const mappings = `"mappings": "AAAA;AACA;AACA;ACAA;AACA;AACA;AACA;AACA;AACA", "version": 3, "names": []`
	const relative = `{"sourceRoot": "..", "sources": ["node_modules/old/index.js", "src/load.ts"], ` + mappings + `}`
	const webpack = `{"sources": ["webpack://game/./node_modules/old/index.js", "webpack://game/./src/load.ts"], ` + mappings + `}`
	mapped := coverage.File{Functions: []coverage.Function{{Name: "load", First: 3, Last: 8}}, Code: []int{3, 4, 5, 7}, Ran: []int{3, 4, 7}}
	for name, address := range map[string]string{
		"beside":  "game.js.map",
		"inline":  "data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(relative)),
		"webpack": "webpack.map",
		"missing": "nowhere.map",
	} {
		t.Run(name, func(t *testing.T) {
			dir := nodeFolder(t, map[string]string{
				"node_modules/old/index.js": library, "src/load.ts": "\n\n" + source,
				"out/game.js.map": relative, "out/webpack.map": webpack,
				"out/game.js": library + source + "load(text);\n//# sourceMappingURL=" + address,
			})
			game := open(t, dir, "node modules.mjs out/game.js")
			files := nodeLines(t, game, dir, "a")
			assert.Len(t, files, 2, "one is the hook-up")
			if name == "missing" {
				assert.Equal(t, []int{1, 2, 4, 5, 8, 10}, files["out/game.js"].Ran)
				return
			}
			assert.Equal(t, mapped, files["src/load.ts"])
			assert.Equal(t, nodePoints(t, game, "a"), nodePoints(t, game, "ab"), "only the library tells these apart")
		})
	}
}

func TestNodeLeavesOutInstalledPackages(t *testing.T) {
	dir := nodeFolder(t, map[string]string{"node_modules/old/index.js": "text.trim()"})
	files := nodeLines(t, open(t, dir, "node modules.mjs node_modules/old/index.js"), dir, "a")
	assert.Len(t, files, 1)
	assert.Contains(t, files, "modules.mjs")
}
