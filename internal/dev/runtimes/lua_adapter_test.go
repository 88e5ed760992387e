package runtimes

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/coverage"
	"github.com/compatcheck/compatcheck/internal/target/serve"
)

var luas = []string{"lua5.1", "lua5.2", "lua5.3", "lua5.4", "luajit"}

// onEachLua runs a test on testdata/corners.lua.
func onEachLua(t *testing.T, test func(*testing.T, *serve.Target)) {
	for _, lua := range luas {
		t.Run(lua, func(t *testing.T) {
			requireRuntime(t, lua)
			t.Parallel()
			test(t, open(t, withAdapters(t), lua+" corners.lua"))
		})
	}
}

func luaSave(text string) formats.Save { return formats.SingleFile([]byte(text)) }

func luaResave(t *testing.T, game *serve.Target, save string, cover bool) target.Outcome {
	t.Helper()
	outcome, err := game.Run(t.Context(), target.Request{Save: luaSave(save), Cover: cover})
	require.NoError(t, err)
	return outcome
}

func TestLuaErrors(t *testing.T) {
	onEachLua(t, func(t *testing.T, game *serve.Target) {
		for _, cover := range []bool{false, true} {
			for save, reason := range map[string]string{
				"overflow": "stack overflow", "object": "Damaged: the save is damaged", "table": "error: a table was thrown", "writer": "the writer failed",
			} {
				outcome := luaResave(t, game, save, cover)
				assert.Equal(t, target.Crashed, outcome.Status, save)
				assert.Contains(t, outcome.Reason, reason)
				assert.Regexp(t, `(?s)stack traceback:.*corners\.lua:\d+`, outcome.Output, save)
				assert.Equal(t, save == "writer", outcome.Saving, save)
				assert.False(t, outcome.CostsRestart, save)
			}
		}
		assert.Equal(t, target.Refused, luaResave(t, game, "refusal", false).Status)
		_, err := game.Run(t.Context(), target.Request{Save: luaSave("number")})
		assert.ErrorContains(t, err, "the hook resave has to return a string, or nil and a reason, and returned number")
	})
}

func TestLuaStateBecomesJSON(t *testing.T) {
	onEachLua(t, func(t *testing.T, game *serve.Target) {
		look := func(save string) (target.Outcome, error) {
			return game.Run(t.Context(), target.Request{Script: []target.Step{{Op: target.OpLoad, Save: luaSave(save)}, {Op: target.OpLook}}})
		}
		outcome, err := look("values")
		require.NoError(t, err)
		assert.Equal(t, `{"holes":{"1":true,"3":false},"list":[1,0.1,9007199254740992,Infinity,"a\u0000\n\"é"],"none":[]}`, outcome.Results[1].State.String())
		_, err = look("cycle")
		assert.ErrorContains(t, err, "a table that holds itself")
	})
}

func TestLuaPointsTellTheBranchesOfALineApart(t *testing.T) {
	onEachLua(t, func(t *testing.T, game *serve.Target) {
		seen := luaResave(t, game, "xxx", true).Points
		isNew := func(point uint64) bool { return !slices.Contains(seen, point) }
		for _, save := range []string{"axx", "abx", "abc"} {
			points := luaResave(t, game, save, true).Points
			assert.True(t, slices.ContainsFunc(points, isNew), save)
			seen = append(seen, points...)
		}
		assert.False(t, slices.ContainsFunc(luaResave(t, game, "aby", true).Points, isNew))
	})
}

func TestLuaLines(t *testing.T) {
	source, err := os.ReadFile("testdata/corners.lua")
	require.NoError(t, err)
	lineOf := func(comment string) int {
		before, _, found := bytes.Cut(source, []byte("-- "+comment))
		require.True(t, found, comment)
		return 1 + bytes.Count(before, []byte("\n"))
	}
	first, second := lineOf("first migration"), lineOf("second migration")
	onEachLua(t, func(t *testing.T, game *serve.Target) {
		files, err := game.LinesRun(t.Context(), []formats.Save{luaSave("migrate"), luaSave("coroutines"), luaSave("hot")})
		require.NoError(t, err)
		require.Len(t, files, 3)
		migrated := files[0]
		assert.Contains(t, migrated.Ran, first)
		assert.NotContains(t, migrated.Ran, second)
		assert.Contains(t, migrated.Functions, coverage.Function{Name: "migrations[2]", First: second - 1, Last: second + 5})
		ofMigrations := slices.DeleteFunc(migrated.Code, func(line int) bool { return line < first-2 || line > second+6 })
		assert.Equal(t, []int{first, second, second + 1, second + 2, second + 4}, ofMigrations)
		assert.Subset(t, files[1].Ran, []int{lineOf("early coroutine"), lineOf("wrapped coroutine")})
		assert.Contains(t, files[2].Ran, lineOf("hot loop"))
	})
}

func TestLuaCanaryIsCalledThroughEachGap(t *testing.T) {
	requireRuntime(t, "lua5.4")
	lua, err := formats.Parse("lua")
	require.NoError(t, err)
	for environment, want := range map[string]int{"_G": 4, "{_G = _G}": 1, "{load = load}": 1, "{}": 0} {
		dir := withAdapters(t)
		source := `require("compatcheck").serve({resave = function(save) load(save, "=save", "t", ` + environment + `)() return save end})`
		require.NoError(t, os.WriteFile(filepath.Join(dir, "gap.lua"), []byte(source), 0o644))
		game := open(t, dir, "lua5.4 gap.lua")
		base := hostile.BaseSave{Format: lua, Save: luaSave("return {gold=5}"), Canaries: game.Abilities().Canary}
		calls := 0
		for _, mutant := range slices.DeleteFunc(base.Mutants(), func(m hostile.Mutant) bool { return !m.IsCall() }) {
			save, err := mutant.Make()
			require.NoError(t, err)
			calls += luaResave(t, game, string(save.Data()), false).Canaries
		}
		assert.Equal(t, want, calls, environment)
	}
}

// Windows is only pretended here, so its rows show which way is chosen, and not that it works there.
func TestLuaSaysWhyItCannotServe(t *testing.T) {
	requireRuntime(t, "lua5.4")
	const onWindows = `package.config = "\\"; package.path = "./?.lua"; `
	const withFFI = `package.loaded.ffi = {cdef = type, C = {_setmode = function(...) print("setmode", ...) end}}; `
	for _, c := range []struct{ before, hooks, says string }{
		{"", "Load = print", "there is no hook called Load"},
		{"", "resave = 1", "resave has to be a function, and is a number"},
		{"", "load = print", "give the hook resave, or both load and save"},
		{"", "resave = print, objects = print", "need state"},
		{onWindows, "resave = print", "on Windows this needs LuaJIT or LuaSocket"},
		{onWindows + withFFI, "resave = print", "setmode\t0\t32768\nsetmode\t1\t32768\n@T hello"},
	} {
		cmd := exec.CommandContext(t.Context(), "lua5.4", "-e", c.before+`require("compatcheck").serve({`+c.hooks+`})`)
		cmd.Dir = "../../../adapters"
		cmd.Env = append(cmd.Environ(), "COMPATCHECK_TOKEN=T")
		output, err := cmd.CombinedOutput()
		assert.Contains(t, string(output), c.says)
		assert.Equal(t, strings.HasSuffix(c.says, "hello"), err == nil, c.says)
	}
}
