package native

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/reports"
)

// guided opens a game in testdata, with its history in a new folder.
func guided(t *testing.T, name string) *project.Project {
	t.Helper()
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("it builds and fuzzes a game; set COMPATCHECK_LONG")
	}
	pkg, err := filepath.Abs(filepath.Join("testdata", name))
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "compatcheck.yaml")
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, "target: {go: %q}\n", pkg), 0o600))
	cfg, err := config.Load(path)
	require.NoError(t, err)
	p, err := project.Open(t.Context(), cfg)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	return p
}

var storing = run.Options{Seed: 1, ReplayCommand: func(id string) string { return id }}

// fuzzUntil interrupts a run, as Ctrl-C would, once it says that it has found so many.
func fuzzUntil(t *testing.T, p *project.Project, found int, only ...string) *reports.Result {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options := search.Options{Options: storing, Time: 2 * time.Minute}
	options.Only = only
	options.Progress = func(line string) {
		if strings.Contains(line, "(Fuzz") && strings.HasSuffix(line, fmt.Sprintf(" %d found", found)) {
			interrupt()
		}
	}
	result, err := search.Run(ctx, project.Kinds{p}, options)
	require.NoError(t, err)
	t.Logf("%+v", result.Fuzz.Fuzzers)
	return result
}

func messagesOf(findings []finding.Finding) (all string) {
	for _, f := range findings {
		all += string(f.Rule) + ": " + f.Message + "\n"
	}
	return all
}

func TestCoverageClimbsThroughAChecksumAndAMagicValue(t *testing.T) {
	p := guided(t, "sigil")
	checked, err := gate.Check(t.Context(), p, storing)
	require.NoError(t, err)
	require.True(t, checked.OK, messagesOf(checked.Findings))

	result := fuzzUntil(t, p, 1, "apply")
	require.Len(t, result.Findings, 1)
	assert.Regexp(t, "apply/crash: .*ancient seal", messagesOf(result.Findings))
	assert.True(t, result.Fuzz.Interrupted)
	assert.Positive(t, result.Fuzz.Kept)

	checked, err = gate.Check(t.Context(), p, storing)
	require.NoError(t, err)
	assert.Contains(t, messagesOf(checked.Findings), "ancient seal", "the gate runs what fuzzing stored")
}

func TestFuzzingGoesOnPastADeadProcess(t *testing.T) {
	p := guided(t, "vault")
	result := fuzzUntil(t, p, 3)
	// An interrupted run does not shrink, so two crashes can share an id. The second is then listed as skipped.
	found := messagesOf(result.Findings) + fmt.Sprint(result.Skipped)
	for _, fault := range []string{"roundtrip/lost", "the lock jams", "stack overflow"} {
		assert.Contains(t, found, fault)
	}
	assert.NoDirExists(t, filepath.Join("testdata", "vault", "testdata"))
}

func TestTheCoverageCountersCanBeReached(t *testing.T) {
	const moved = "this release of Go needs another path in coverageReset"
	state, found := reflect.TypeFor[testing.F]().FieldByName("fstate")
	require.True(t, found, moved)
	deps, found := state.Type.Elem().FieldByName("deps")
	require.True(t, found, moved)
	assert.True(t, deps.Type.Implements(reflect.TypeFor[interface{ ResetCoverage() }]()), moved)
}
