package runtimes

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/gate/run"
)

// The engine writes a save of every type that it has, and then reads those that the trace makes of it.
func TestGodotFormats(t *testing.T) {
	requireRuntime(t, "godot")
	saves := t.TempDir()
	copyInto(t, saves, "testdata/godotformats")
	writer := exec.CommandContext(t.Context(), "godot3-server", "-s", "game.gd", "--write")
	writer.Dir = saves
	output, err := writer.CombinedOutput()
	require.NoError(t, err, "%s", output)

	for form, format := range map[string]string{
		"store_var": "godot3", "several": "godot3", "var2bytes": "godot3", "var2str": "godot-text", "config": "godot-text", "tres": "godot-text",
	} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			findings := func(flags ...string) []string {
				dir := t.TempDir()
				copyInto(t, dir, "testdata/godotformats")
				result, err := adopt.Init(t.Context(), adopt.Options{
					Dir: dir, Paths: []string{filepath.Join(saves, form, "1")}, Adapter: "godot3",
					Resave: append([]string{"godot3-server", "-s", "game.gd", "--form=" + form}, flags...),
				})
				require.NoError(t, err)
				require.Equal(t, format, result.Format)
				found := check(t, dir, "compatcheck.yaml", run.Options{Cases: 20, Only: []string{"roundtrip", "forward"}})
				// The engine's text has six digits of a float, which is a warning.
				return slices.DeleteFunc(found, func(f string) bool { return format == "godot-text" && strings.HasPrefix(f, "roundtrip/trimmed") })
			}
			assert.Empty(t, findings())
			found := findings("--drop")
			require.Len(t, found, 1)
			assert.Regexp(t, "^roundtrip/lost \\S*/(gold|value1):", found[0])
		})
	}
}
