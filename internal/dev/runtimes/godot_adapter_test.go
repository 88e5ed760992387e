package runtimes

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/adapters"
)

func TestGodotAdapterLoadsBesideAGlobalClassCalledMessage(t *testing.T) {
	requireRuntime(t, "godot")
	dir := withAdapters(t)
	for name, text := range map[string]string{
		"message.gd":    "class_name Message\n",
		"project.godot": "config_version=4\n" + `_global_script_classes=[{"base": "Reference", "class": "Message", "language": "GDScript", "path": "res://message.gd"}]` + "\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	assert.Equal(t, []string{"add"}, open(t, dir, "godot3-server -s echo.gd").Abilities().Actions)
}

// Only the adapter for Godot 3 is run in an engine, so that for Godot 4 has to be the same code wherever it can.
func TestGodot4AdapterIsGodot3sInOtherNames(t *testing.T) {
	renames := strings.NewReplacer(
		"extends Reference", "extends RefCounted", "Pool", "Packed", "FuncRef", "Callable", ".call_func(", ".call(", "to_utf8(", "to_utf8_buffer(",
		"to_json(", "JSON.stringify(", `parts.join(",")`, `",".join(parts)`, "get_script().new(", "CompatCheckMessage.new(",
		"var _hooks: Dictionary", "var _hooks := {}",
		`funcref(self, "_validate")`, "_validate", `funcref(self, "_report")`, "_report", `funcref(self, "_restored")`, "_restored",
	)
	three, four := gdFunctions(t, "compatcheck_godot3.gd", renames), gdFunctions(t, "compatcheck_godot4.gd", strings.NewReplacer())
	for name, difference := range map[string]string{"serve": "str(hook)", "_mistake": "root.is_inside_tree()", "_open": "_peer.poll()", "_take": ".slice("} {
		assert.Contains(t, four[name], difference)
		delete(three, name)
		delete(four, name)
	}
	assert.Equal(t, three, four)
}

var gdComment = regexp.MustCompile(`(?m)^#.*\n`)

// gdFunctions cuts an adapter at each function that is not in a class, and names the parts by their first word.
func gdFunctions(t *testing.T, file string, renames *strings.Replacer) map[string]string {
	t.Helper()
	source, err := adapters.Files.ReadFile(file)
	require.NoError(t, err)
	functions := map[string]string{}
	for part := range strings.SplitSeq(renames.Replace(gdComment.ReplaceAllString(string(source), "")), "\nfunc ") {
		functions[part[:strings.IndexAny(part, "( ")]] = part
	}
	return functions
}
