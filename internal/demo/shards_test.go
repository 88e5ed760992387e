package demo

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/reports"
)

var (
	shardCount  = flag.Int("shards", 3, "how many shards to compare with a whole run")
	shardedBugs = flag.String("sharded", "^(int64-through-float|extra-slots-accepted|mark-forgotten)$", "the bugs to do so on, by name or rule")
)

func TestShardsFindWhatOneRunDoes(t *testing.T) {
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("set COMPATCHECK_LONG=1 to run it")
	}
	pattern := regexp.MustCompile(*shardedBugs)
	for _, bug := range bugs.All() {
		if !pattern.MatchString(bug.Name) && !pattern.MatchString(string(bug.Rule)) {
			continue
		}
		t.Run(bug.Name, func(t *testing.T) {
			t.Parallel()
			var files []string
			for index := 1; index <= *shardCount; index++ {
				files = append(files, storedResult(t, bug, results.Shard{Index: index, Count: *shardCount}))
			}
			merged, err := results.Merge(files)
			require.NoError(t, err)
			whole, err := results.Read(storedResult(t, bug, results.Shard{}))
			require.NoError(t, err)
			require.NotEmpty(t, whole.Findings)
			assert.ElementsMatch(t, outline(whole), outline(merged.Result))
		})
	}
}

func storedResult(t *testing.T, bug bugs.Bug, shard results.Shard) string {
	dir := t.TempDir()
	require.NoError(t, unpack(dir))
	p, err := open(t.Context(), dir, testName([]bugs.Bug{bug}), bug)
	require.NoError(t, err)
	defer func() { require.NoError(t, p.Close()) }()
	options := run.Options{Seed: 1, Cases: defaultCases, Jobs: 1, Shard: shard}
	if *ownFamily {
		options.Only = []string{string(bug.Family())}
	}
	result, err := gate.Check(t.Context(), p, options)
	require.NoError(t, err)
	result.Redacted = true
	data, err := reports.JSON(result)
	require.NoError(t, err)
	file := filepath.Join(dir, "result.json")
	require.NoError(t, os.WriteFile(file, data, 0o600))
	return file
}

func outline(r *reports.Result) (lines []string) {
	for _, f := range slices.Concat(r.Findings, r.Waived, r.Known) {
		lines = append(lines, fmt.Sprint(f.Severity, " ", f.Rule, " ", f.Version, " ", f.Path, slices.Sorted(slices.Values(f.AlsoVersions))))
	}
	for _, v := range r.Versions {
		lines = append(lines, fmt.Sprint(v.Version, " ", v.Status, " ", v.StoredSaves))
	}
	return append(lines, fmt.Sprint(r.OK, finding.HasError(r.Findings), r.Incomplete))
}
