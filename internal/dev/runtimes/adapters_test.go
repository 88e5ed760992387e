package runtimes

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/conformance"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/internal/target/serve"
)

// An echoGame is one of those in testdata. Lacks names the verbs that its adapter does not have.
type echoGame struct{ name, language, build, serve, transport, lacks string }

const tcp, streams = "loopback TCP", "standard streams"

var echoGames = []echoGame{
	{"csharp", "csharp", "mcs -langversion:5 -warnaserror Echo.cs CompatCheck.cs", "mono Echo.exe", tcp, "coverage"},
	{"csharp-streams", "csharp", "mcs Echo.cs CompatCheck.cs", "mono Echo.exe streams", streams, "coverage"},
	{"dotnet", "dotnet", dotnetBuild + "Echo", "dotnet out/Game.dll", tcp, "coverage"},
	{"godot", "godot", "", "godot3-server -s echo.gd", tcp, "coverage"},
	{"cpp", "cpp", "g++ -std=c++11 -Wall -Wextra -Wshadow -Werror -pedantic -o game echo.cpp", "./game", streams, "coverage"},
	{"cpp-coverage", "cpp", "g++ -g" + tracePC + strictCpp + " -o game echo.cpp", "./game", streams, ""},
	{"clang-coverage", "clang", "clang++-14 -g" + tracePC + ",no-prune" + strictCpp + " -o game echo.cpp", "./game", streams, ""},
	{"node", "node", "", "node echo.cjs", tcp, ""},
	{"python", "python", "", "python3 echo.py", streams, ""},
	{"python-oldest", "python-oldest", "", pythons["python-oldest"] + " echo.py", streams, ""},
	{"python-newest", "python-newest", "", pythons["python-newest"] + " echo.py", streams, ""},
	{"lua5.1", "lua5.1", "", "lua5.1 echo.lua", streams, ""},
	{"lua5.2", "lua5.2", "", "lua5.2 echo.lua", streams, ""},
	{"lua5.3", "lua5.3", "", "lua5.3 echo.lua", streams, ""},
	{"lua5.4", "lua5.4", "", "lua5.4 echo.lua", streams, ""},
	{"luajit", "luajit", "", "luajit echo.lua", streams, ""},
	{"luasocket", "luasocket", "", "luajit echo.lua port", tcp, ""},
	{"java", "java", javac + "Echo.java", java + "-cp . Echo", tcp, "coverage"},
	{"java-streams", "java", javac + "Echo.java", java + "-cp . Echo streams", streams, "coverage"},
}

func TestAdaptersConform(t *testing.T) {
	for _, game := range echoGames {
		t.Run(game.name, func(t *testing.T) {
			requireRuntime(t, game.language)
			t.Parallel()
			result, err := conformance.Run(t.Context(), strings.Fields(game.serve), game.built(t))
			require.NoError(t, err)
			var lacks []string
			for _, check := range result.Checks {
				assert.Empty(t, check.Problems, check.Name)
				lacks = append(lacks, check.Lacks...)
			}
			slices.Sort(lacks)
			assert.Equal(t, game.lacks, strings.Join(slices.Compact(lacks), " "))
			assert.Equal(t, game.transport, result.Transport)
		})
	}
}

func TestHeaderBuildsAsEnginesDo(t *testing.T) {
	requireRuntime(t, "cpp")
	command := "g++ -std=c++20 -fno-exceptions -fno-rtti -Wall -Werror -fsyntax-only -include compatcheck.hpp -x c++ /dev/null"
	require.NoError(t, process.Build(t.Context(), strings.Fields(command), withAdapters(t)))
}

// built returns the game's folder.
func (g echoGame) built(tb testing.TB) string {
	tb.Helper()
	dir := withAdapters(tb)
	for command := range strings.Lines(g.build) {
		require.NoError(tb, process.Build(tb.Context(), strings.Fields(command), dir))
	}
	return dir
}

func open(tb testing.TB, dir, command string) *serve.Target {
	tb.Helper()
	target, err := serve.Open(tb.Context(), serve.Options{Command: strings.Fields(command), Dir: dir, Timeout: time.Minute})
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

func resaveOf(save string) target.Request {
	return target.Request{Save: formats.SingleFile([]byte(save))}
}
