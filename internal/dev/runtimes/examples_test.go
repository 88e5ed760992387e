package runtimes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

// A behaviour is what a serializer is known to do, and how the finding that shows it starts.
type behaviour struct{ name, finding, saying string }

var behaviours = map[string][]behaviour{
	"godot": {
		{"2^53+1 loses 1", "roundtrip/lost /track_seed", "passed through a float"},
		{"floats keep six places", "roundtrip/lost /tyre_wear", ""},
		{"integer keys become text", "roundtrip/lost /stars/*", "(absent)"},
		{"inf is written", "roundtrip/lost /best_lap", "inf"},
		{"inf is not read", "hostile/unstable", "writes one that it refuses"},
		{"deep nesting crashes", "hostile/crash", "deep"},
		{"the dice start again", "play/diverges /credits", "practise"},
	},
	"csharp": {
		{"$type builds any class", "hostile/canary /ModData", "CompatCheck.Bait"},
		{"a list grows on each load", "roundtrip/drift /Skills", `["walk","walk"]`},
		{"a stack is reversed", "roundtrip/lost /Trail/*", "reverse order"},
		{"an empty file loads as null", "hostile/empty", ""},
		{"deep nesting kills", "hostile/crash /ModData", "nested very deep"},
		{"1.5 is 15 in German", "roundtrip/environment /Scale", "german"},
		{"a private reference is not linked again", "play/diverges", "loot"},
	},
	"cpp": {
		{"NaN becomes null, and is not read", "roundtrip/refused", "must be number, but is null"},
		{"a large number is cut to an int", "roundtrip/lost /score", "32 bits"},
		{"an unknown name is the first member", "forward/lost /ship", "scout"},
		{"a short file allocates a huge string", "hostile/memory", ""},
		{"swapped fields load silently", "forward/lost /fuel", ""},
		{"a derived value is not rebuilt", "play/diverges /score", "race"},
	},
	"python": {
		{"a set comes back as a list", "play/crash /act/prune", "no attribute 'add'"},
		{"the dice start again", "play/diverges /moisture", "sleep"},
		{"or takes 0 for a missing value", "roundtrip/corrupted /twine", "Zero"},
		{"a class's dict is shared by every game", "roundtrip/leak /options/music", ""},
		{"1e999 is read as infinity", "hostile/crash", "OverflowError"},
		{"deep nesting overflows the stack", "hostile/crash", "RecursionError"},
	},
	"lua": {
		{"numbers keep 14 digits", "roundtrip/corrupted /oil", "rounded"},
		{"inf is read as nil", "roundtrip/drift /best_time", "(absent)"},
		{"# stops at a hole", "roundtrip/lost /belt/*", "(absent)"},
		{"or turns false into the default", "roundtrip/lost /music", "true"},
		{"a quote ends the text", "roundtrip/refused", "writes one that it does not load"},
		{"a save runs code", "hostile/canary", "calls compatcheck_canary"},
		{"the dice start again", "play/diverges /gold", "pan"},
		{"a shared table becomes two", "play/diverges", "/tools/*/wear"},
	},
	"java": {
		{"a skipped constructor leaves a default null", "forward/changed /tools/*", ""},
		{"that null crashes play", "play/crash /act/buy", "NullPointerException"},
		{"a number in an Object becomes a double", "roundtrip/lost /quests/mazeSeed", "E18"},
		{"a subclass is lost", "roundtrip/lost /animals/kind=hen/eggs", "(absent)"},
		{"an unknown enum name becomes null", "forward/lost /season", "(absent)"},
		{"an empty file loads as null", "hostile/empty", ""},
		{"infinity is read, and not written", "hostile/crash", "is not a valid double value"},
		{"a transient field is not worked out again", "play/diverges /gold", "harvest"},
		{"2.5 is 25 in German", "roundtrip/environment /acres", "german"},
		{"the default charset garbles a name", "roundtrip/environment /farmer", "ascii"},
	},
	"node": {
		{"a Map becomes {}", "roundtrip/lost /hold", "{}"},
		{"a Set becomes {}", "roundtrip/lost /charts", ""},
		{"a Date comes back as text", "play/crash /act/sleep", "getUTCDate is not a function"},
		{"Infinity becomes null", "roundtrip/lost /fastestTrip", "null"},
		{"a number holds 53 bits", "roundtrip/lost /seed", "15485907386658062000"},
		{"|| takes 0 for missing", "roundtrip/corrupted /coins", "Zero is taken"},
		{"a shallow merge drops new defaults", "play/crash /act/auction", "reading 'level'"},
		{"an object loses its class", "play/crash /act/repair", "repair is not a function"},
		{"a deep merge follows __proto__", "hostile/canary /settings", "Object.prototype"},
		{"deep nesting overflows the writer", "hostile/crash", "Maximum call stack size"},
	},
}

func TestExamples(t *testing.T) {
	for language, known := range behaviours {
		t.Run(language, func(t *testing.T) {
			requireRuntime(t, language)
			t.Parallel()
			dir := copyOfExample(t, language)
			assert.Empty(t, check(t, dir, "compatcheck.yaml", run.Options{}))

			found := check(t, dir, "naive.yaml", run.Options{Cases: 30})
			for _, b := range known {
				assert.True(t, slices.ContainsFunc(found, b.isShownBy), "%s: not among\n%s", b.name, strings.Join(found, "\n"))
			}
		})
	}
}

func (b behaviour) isShownBy(finding string) bool {
	return strings.HasPrefix(finding, b.finding) && strings.Contains(finding, b.saying)
}

func TestRunningGameOverTheProtocol(t *testing.T) {
	for _, bug := range []struct{ family, sound, broken, finding string }{
		{"incremental", "Put(room, turned);", "Data.Chests[room] = turned;", "incremental/unsignalled /actions/turn-key"},
		{"apply", `if (Saves.Text(entry["GUID"]) != room) return false;`, "", "apply/wrong-guid"},
	} {
		t.Run(bug.family, func(t *testing.T) {
			requireRuntime(t, "csharp")
			t.Parallel()
			dir := copyOfExample(t, "csharp")
			replaceIn(t, filepath.Join(dir, "Game.cs"), bug.sound, bug.broken)

			found := check(t, dir, "compatcheck.yaml", run.Options{Cases: 20, Only: []string{bug.family}})
			require.Len(t, found, 1)
			assert.Contains(t, found[0], bug.finding)
		})
	}
}

func copyOfExample(t *testing.T, language string) string {
	t.Helper()
	root := t.TempDir()
	dir := filepath.Join(root, "examples", language)
	copyInto(t, filepath.Join(root, "adapters"), "../../../adapters")
	copyInto(t, dir, "../../../examples/"+language)
	return dir
}

// replaceIn changes the first place where a file has some text, which it must have.
func replaceIn(t *testing.T, path, old, with string) {
	t.Helper()
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(source), old)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(source), old, with, 1)), 0o644))
}

func opened(t *testing.T, dir, configName string) project.Kinds {
	t.Helper()
	cfg, err := config.Load(filepath.Join(dir, configName))
	require.NoError(t, err)
	kinds, err := project.OpenKinds(t.Context(), cfg, nil)
	require.NoError(t, err)
	return kinds
}

// check returns a line for each finding.
func check(t *testing.T, dir, configName string, options run.Options) (found []string) {
	t.Helper()
	suite := opened(t, dir, configName)
	defer func() { require.NoError(t, suite.Close()) }()
	options.Seed = 1
	result, err := gate.CheckKinds(t.Context(), suite, options)
	require.NoError(t, err)
	for _, f := range result.Findings {
		found = append(found, fmt.Sprintf("%s %s: %s %s %s", f.Rule, f.Path, f.Message, f.Loaded, strings.Join(f.AlsoPaths, " ")))
	}
	return found
}
