package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// genericArgument makes the test binary a game that keeps all of any JSON save but one named member.
const genericArgument = "generic-game"

func decodeAny(file string) (save any, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&save)
	return save, err
}

// eachObject visits objects in a fixed order, the outermost first.
func eachObject(v any, visit func(map[string]any)) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			eachObject(item, visit)
		}
	case map[string]any:
		visit(v)
		for _, key := range slices.Sorted(maps.Keys(v)) {
			eachObject(v[key], visit)
		}
	}
}

func resaveWithout(member, in, out string) int {
	save, err := decodeAny(in)
	if err == nil {
		eachObject(save, func(object map[string]any) { delete(object, member) })
		data, _ := json.Marshal(save)
		err = os.WriteFile(out, data, 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func strictJSONSaves(t *testing.T) []string {
	t.Helper()
	folder, err := filepath.Abs(repository + "/../shared/saves/json")
	require.NoError(t, err)
	manifest, err := os.ReadFile(filepath.Join(folder, "manifest.tsv"))
	if err != nil {
		t.Skip("the real saves are not beside the repository")
	}
	var files []string
	strict := slices.Index(strings.Split(string(manifest), "\t"), "strict_json")
	for line := range strings.Lines(string(manifest)) {
		if columns := strings.Split(line, "\t"); len(columns) > strict && columns[strict] == "yes" {
			files = append(files, filepath.Join(folder, columns[0]))
		}
	}
	require.NotEmpty(t, files)
	return files
}

func TestRealSavesRoundTripUnlessAFieldIsDropped(t *testing.T) {
	game, err := os.Executable()
	require.NoError(t, err)
	for i, file := range strictJSONSaves(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			if i > 0 {
				onlyIfLong(t)
			}
			const none = "no-such-member"
			p := project{t: t, dir: t.TempDir()}
			p.mustRun("init", file, "--", game, genericArgument, none, "{in}", "{out}")
			result := p.check("--only", "roundtrip", "--cases", "6")
			assert.Empty(t, result.Findings, describe(result))
			assert.Equal(t, "loads", string(result.Versions[0].Status))

			save, err := decodeAny(file)
			require.NoError(t, err)
			var dropped string
			eachObject(save, func(object map[string]any) {
				if keys := slices.Sorted(maps.Keys(object)); len(keys) > 3 && dropped == "" {
					dropped = keys[len(keys)/2]
				}
			})
			p.apply(patch{"compatcheck.yaml", none, fmt.Sprintf("%q", dropped)})
			result = p.check("--only", "roundtrip", "--cases", "2")
			require.False(t, result.OK, "dropping a member went unnoticed")
			assert.Equal(t, "roundtrip/lost", string(result.Findings[0].Rule), describe(result))
		})
	}
}
