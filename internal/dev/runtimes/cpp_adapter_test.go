package runtimes

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/coverage"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

const (
	tracePC   = " -fsanitize-coverage=trace-pc"
	strictCpp = " -std=c++11 -Wall -Wextra -Wshadow -Werror -pedantic"
)

// cppLines builds testdata/cpplines, and returns what a save of version 2 runs.
func cppLines(t *testing.T, language string, commands ...string) ([]coverage.File, error) {
	t.Helper()
	requireRuntime(t, language)
	t.Parallel()
	dir := withAdapters(t)
	copyInto(t, dir, "testdata/cpplines")
	for _, command := range commands {
		require.NoError(t, process.Build(t.Context(), strings.Fields(command), dir))
	}
	return open(t, dir, "./game").LinesRun(t.Context(), []formats.Save{formats.SingleFile([]byte("2"))})
}

func TestCppLines(t *testing.T) {
	for name, build := range map[string]struct {
		language string
		commands []string
	}{
		"fixed addresses and DWARF 4": {"cpp", []string{"g++ -gdwarf-4 -no-pie -ffunction-sections -Wl,--gc-sections -pthread -o game main.cpp rules.cpp" + tracePC}},
		"a shared library": {"cpp", []string{
			"g++ -g -shared -fPIC -o librules.so rules.cpp" + tracePC,
			"g++ -g -fvisibility=hidden -pthread -o game main.cpp ./librules.so" + tracePC,
		}},
		"clang": {"clang", []string{"clang++-14 -g -fdebug-compilation-dir=. -pthread -o game main.cpp rules.cpp" + tracePC + ",no-prune"}},
	} {
		t.Run(name, func(t *testing.T) {
			files, err := cppLines(t, build.language, build.commands...)
			require.NoError(t, err)
			require.Len(t, files, 2)
			rules := files[slices.IndexFunc(files, func(f coverage.File) bool { return filepath.Base(f.Path) != "main.cpp" })]
			assert.FileExists(t, rules.Path)
			assert.Subset(t, rules.Ran, []int{17, 23, 24, 28})
			unreached := slices.DeleteFunc(rules.Code, func(line int) bool { return slices.Contains(rules.Ran, line) })
			assert.Subset(t, unreached, []int{12, 25, 26})
			assert.Subset(t, []int{11, 12, 13, 25, 26, 27}, unreached)
			require.Len(t, rules.Functions, 3)
			assert.Equal(t, coverage.Function{Name: "rules::Purse::FromVersion1", First: 11, Last: 13}, rules.Functions[0])
			assert.Equal(t, "rules::Twice", rules.Functions[1].Name)
			assert.Equal(t, coverage.Function{Name: "Migrate", First: 22, Last: 29}, rules.Functions[2])
		})
	}
}

func TestCppBuildWithNoLinesSaysWhy(t *testing.T) {
	for _, build := range []struct{ language, compiler, advice string }{
		{"cpp", "g++", "build it with -g"},
		{"clang", "clang++-14 -g", "build with -fsanitize-coverage=trace-pc,no-prune"},
	} {
		t.Run(build.language, func(t *testing.T) {
			_, err := cppLines(t, build.language, build.compiler+" -pthread -o game main.cpp rules.cpp"+tracePC)
			assert.ErrorContains(t, err, build.advice)
		})
	}
}

func TestEachCharacterOfTheCppSealHasAPoint(t *testing.T) {
	requireRuntime(t, "cpp")
	t.Parallel()
	game := open(t, echoGame{build: buildSealedCpp}.built(t), "./game")
	var seen []uint64
	for i, name := range []string{"aaaa", "~aaa", "~^aa", "~^|a", "~^|`"} {
		save := formats.SingleFile([]byte(`{"version":1,"name":"` + name + `","gold":5}`))
		outcome, err := game.Run(t.Context(), target.Request{Save: save, Cover: true})
		require.NoError(t, err)
		assert.Equal(t, i == 4, outcome.Status == target.Crashed, name)
		assert.NotSubset(t, seen, outcome.Points, name)
		seen = append(seen, outcome.Points...)
	}
}
