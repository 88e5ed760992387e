package acceptance

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/reports"
)

var seeds = flag.Int("seeds", 0, "also check examples/rpg with default settings on this many seeds")

// pythonFolder looks past a version manager's shim, which takes longer to start than the game does.
var pythonFolder = sync.OnceValues(func() (string, error) {
	const script = "import sys; assert sys.version_info >= (3, 10); print(sys.executable)"
	output, err := exec.Command("python3", "-c", script).Output()
	return filepath.Dir(strings.TrimSpace(string(output))), err
})

// copyModule returns a copy of an example with a Go module, which a test may change.
func copyModule(t testing.TB, name string) project {
	t.Helper()
	p := project{t: t, dir: t.TempDir()}
	require.NoError(t, os.CopyFS(p.dir, os.DirFS(repository+"/examples/"+name)))
	root, err := filepath.Abs(repository)
	require.NoError(t, err)
	p.apply(patch{"go.mod", "=> ../..", "=> " + strconv.Quote(root)})
	return p
}

func (p project) withPython() project {
	p.t.Helper()
	folder, err := pythonFolder()
	if err != nil {
		p.t.Skipf("the example's world is loaded by python3, 3.10 or later, which did not run: %v", err)
	}
	p.env = []string{
		"PATH=" + folder + string(os.PathListSeparator) + os.Getenv("PATH"),
		"PYTHONDONTWRITEBYTECODE=", // so that the game is compiled once
	}
	return p
}

func assertClean(t *testing.T, result reports.Result, versions int) {
	t.Helper()
	require.True(t, result.OK, describe(result))
	assert.Empty(t, result.Findings, describe(result))
	assert.Empty(t, result.Waived)
	assert.Len(t, result.Versions, versions)
	for _, v := range result.Versions {
		assert.Equal(t, "loads", string(v.Status), "version %s", v.Version)
		assert.Positive(t, v.Cases, "version %s", v.Version)
		assert.Positive(t, v.StoredSaves, "version %s", v.Version)
	}
}

func TestWorldPasses(t *testing.T) {
	onlyIfLong(t)
	assertClean(t, copyModule(t, "rpg").withPython().check("--kind", "world", "--cases", "25"), 4)
}

func TestProfilePasses(t *testing.T) {
	assertClean(t, copyModule(t, "rpg").check("--kind", "profile"), 2)
}

func TestRPGPassesOnManySeeds(t *testing.T) {
	if *seeds == 0 {
		t.Skip("slow; run with -seeds 20")
	}
	for seed := 1; seed <= *seeds; seed++ {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			assertClean(t, copyModule(t, "rpg").withPython().check("--seed", strconv.Itoa(seed)), 6)
		})
	}
}

func TestRPGExcusesOnlyItsTimestamp(t *testing.T) {
	p := copyModule(t, "rpg")
	assert.NotContains(t, p.read("compatcheck.yaml"), "waivers")
	baselines, err := filepath.Glob(filepath.Join(p.dir, "compat/*/baseline.json"))
	require.NoError(t, err)
	assert.Empty(t, baselines)

	schemas, err := filepath.Glob(filepath.Join(p.dir, "compat/*/*/schema.yaml"))
	require.NoError(t, err)
	require.Len(t, schemas, 6)
	for _, file := range schemas {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for line := range strings.Lines(string(text)) {
			if strings.Contains(line, "volatile") {
				assert.Contains(t, line, "savedAt: {type: time,", file)
			}
		}
	}
}
