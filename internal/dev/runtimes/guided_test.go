package runtimes

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/reports"
)

const sealedJSON, sealedLua = `{"version":1,"name":"Annabel","gold":5}`, `return {version=1,name="Annabel",gold=5}`

// The parser is built without coverage, as the other games' parsers are their runtimes' own.
const buildSealedCpp = "g++ -c sealed_json.cpp\ng++ -g" + tracePC + " -o game sealed.cpp sealed_json.o"

// Each of these games crashes only on a name that starts with four characters, which it compares one at a time.
func TestCoverageClimbsThroughAMagicValue(t *testing.T) {
	for _, game := range []struct{ language, build, serve, save string }{
		{"node", "", "node sealed.cjs", sealedJSON},
		{"python", "", "python3 sealed.py", sealedJSON},
		{"cpp", buildSealedCpp, "./game", sealedJSON},
		{"lua", "", "lua5.4 sealed.lua", sealedLua},
	} {
		t.Run(game.language, func(t *testing.T) {
			requireRuntime(t, game.language)
			dir := echoGame{build: game.build}.built(t)
			sample := filepath.Join(t.TempDir(), "slot.sav")
			require.NoError(t, os.WriteFile(sample, []byte(game.save), 0o600))
			_, err := adopt.Init(t.Context(), adopt.Options{Dir: dir, Paths: []string{sample}, Resave: []string{"game", "{in}", "{out}"}})
			require.NoError(t, err)
			settings := "stamp: /version\nversions: [1]\ntarget: {serve: [" + strings.ReplaceAll(game.serve, " ", ", ") + "]}\n"
			if game.save == sealedLua {
				settings += "format: lua\n"
			}
			require.NoError(t, os.WriteFile(filepath.Join(dir, "compatcheck.yaml"), []byte(settings), 0o600))

			assert.False(t, breaksTheSeal(fuzzed(t, dir, search.Options{Options: run.Options{Cases: 2000}})), "a run of fixed size is not guided")
			// Each run goes on from the corpus of those before it. The limit is on inputs, so that a busy machine only takes longer.
			const mostInputs = 1_000_000
			inputs := 0
			for seed := int64(0); inputs < mostInputs; seed++ {
				result := fuzzed(t, dir, search.Options{Options: run.Options{Seed: seed}, Time: time.Duration(5+5*seed) * time.Second})
				inputs += int(result.Fuzz.Executions)
				if breaksTheSeal(result) {
					t.Logf("found within %d inputs", inputs)
					return
				}
			}
			t.Errorf("the crash was not found in %d inputs", inputs)
		})
	}
}

func fuzzed(t *testing.T, dir string, options search.Options) *reports.Result {
	t.Helper()
	kinds := opened(t, dir, "compatcheck.yaml")
	defer func() { require.NoError(t, kinds.Close()) }()
	result, err := search.Run(t.Context(), kinds, options)
	require.NoError(t, err)
	return result
}

func breaksTheSeal(result *reports.Result) bool {
	return slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return strings.Contains(f.Message, "seal") })
}
