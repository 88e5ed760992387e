package native

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/command/merge"
	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/reports"
)

type purse struct {
	Owner string
	Coins []int32
	Level int32
}

// leaky has a fault that valid saves show, and two that only damaged ones do.
var leaky = worker.Game{
	Type: reflect.TypeFor[purse](), Version: 1,
	Save: json.Marshal,
	Load: func(data []byte) (any, error) {
		var p purse
		err := json.Unmarshal(data, &p)
		switch {
		case len(data) == 0:
			return p, nil
		case bytes.Contains(data, []byte(`"Level":null`)):
			panic("no level")
		case p.Level < -1000:
			p.Owner = ""
		}
		return p, err
	},
}

// fuzzIn runs a shard in a folder of its own, and leaves its result there.
func fuzzIn(t *testing.T, cfg *config.Config, shard results.Shard, jobs int) (result *reports.Result, path string) {
	t.Helper()
	target, err := gotarget.Self(t.Context(), "TestLeakyWorker", ".", gotarget.Options{})
	require.NoError(t, err)
	p, err := project.OpenWith(t.Context(), cfg, target)
	require.NoError(t, err)
	defer func() { assert.NoError(t, p.Close()) }()
	options := search.Options{Options: storing, Shard: shard}
	options.Cases, options.Jobs = 1000, jobs
	result, err = search.Run(t.Context(), project.Kinds{p}, options)
	require.NoError(t, err)
	var text bytes.Buffer
	require.NoError(t, reports.WriteJSON(&text, result))
	path = filepath.Join(cfg.Dir, "result.json")
	require.NoError(t, os.WriteFile(path, text.Bytes(), 0o600))
	return result, path
}

func TestLeakyWorker(t *testing.T) {
	if !worker.IsWorker() {
		t.Skip("it only serves the game for other tests")
	}
	worker.Serve(leaky)
}

func TestFourShardsMergedAreTheWholeRun(t *testing.T) {
	wholeConfig, mergedConfig := config.Default(t.TempDir()), config.Default(t.TempDir())
	whole, _ := fuzzIn(t, wholeConfig, results.Shard{}, 3)
	for _, fault := range []string{"roundtrip/lost", "hostile/empty", "no level"} {
		require.Contains(t, messagesOf(whole.Findings), fault)
	}
	var paths []string
	for i := range 4 {
		part, path := fuzzIn(t, config.Default(t.TempDir()), results.Shard{Index: 4 - i, Count: 4}, 1)
		assert.Less(t, part.Fuzz.Executions, whole.Fuzz.Executions/3)
		paths = append(paths, path)
	}
	merged, err := merge.Merge(mergedConfig, paths, "")
	require.NoError(t, err)
	asJSON := func(v any) string {
		var text strings.Builder
		require.NoError(t, reports.WriteJSON(&text, v))
		return text.String()
	}
	assert.Equal(t, asJSON(whole.Findings), asJSON(merged.Findings))
	require.Len(t, merged.Versions, len(whole.Versions))
	for i, v := range merged.Versions {
		assert.Equal(t, whole.Versions[i].Status, v.Status)
		assert.Positive(t, v.Cases)
		assert.LessOrEqual(t, v.Cases, whole.Versions[i].Cases, "no save is counted twice")
	}
	assert.Equal(t, whole.Fuzz.Executions, merged.Fuzz.Executions)
	assert.Equal(t, whole.Fuzz.Kept, merged.Fuzz.Kept)
	wholeCases, _ := corpus.Open(wholeConfig.History).Cases()
	mergedCases, _ := corpus.Open(mergedConfig.History).Cases()
	require.Len(t, mergedCases, len(wholeCases))
	for i, c := range wholeCases {
		assert.Equal(t, c.Save, mergedCases[i].Save, c.Message)
	}

	partial, err := merge.Merge(nil, paths[1:], "")
	require.NoError(t, err)
	assert.Contains(t, partial.Incomplete, "the result of shard 4/4 was not given")
	_, err = merge.Merge(nil, []string{paths[0], paths[0]}, "")
	assert.ErrorContains(t, err, "holds shard 4/4, which an earlier result has too")
}
