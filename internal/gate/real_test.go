package gate_test

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/schema"
)

// Seven versions of one game, with one thin sample each, are where inference excuses most.
func TestEachValueOfRealOldSavesIsMissed(t *testing.T) {
	folder, err := filepath.Abs("../../../shared/saves/json/Poobslag_turbofat")
	require.NoError(t, err)
	files, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	if len(files) == 0 {
		t.Skip("the real saves are not beside the repository")
	}
	inProject(t)
	adoption, err := adopt.Init(t.Context(), adopt.Options{Dir: ".", Paths: []string{folder}})
	require.NoError(t, err)
	labels := load(t).Versions
	keeps := setting(adoption.Stamp, schema.String(labels[len(labels)-1]))
	options := run.Options{Seed: 1, Cases: 1, Only: []string{"forward"}}
	require.Empty(t, errorsIn(checkWith(t, keeps, options)))

	each := 4
	if os.Getenv("COMPATCHECK_LONG") != "" {
		each = 20
	}
	tried := 0
	for _, file := range files[:len(files)-1] {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		save, err := json.Parse(data)
		require.NoError(t, err)
		numbers := slices.DeleteFunc(save.Find("/**"), func(at string) bool {
			n, isNumber := save.At(at).Float()
			return !isNumber || n == 0
		})
		for i := 0; i < len(numbers); i += 1 + len(numbers)/each {
			at := numbers[i]
			zeroes := game(func(given []byte) []byte {
				if bytes.Equal(given, data) {
					return save.WithAt(at, schema.Int(0)).AppendJSON(nil)
				}
				return given
			})
			result := checkWith(t, zeroes.then(keeps), options)
			require.Len(t, errorsIn(result), 1, "%s in %s", at, filepath.Base(file))
			f := result.Findings[slices.IndexFunc(result.Findings, func(f finding.Finding) bool { return f.Severity == finding.Error })]
			assert.Equal(t, save.At(adoption.Stamp).Text(), f.Version)
			assert.Equal(t, path.Base(at), path.Base(f.At), f.At)
			tried++
		}
	}
	t.Logf("%d values", tried)
}
