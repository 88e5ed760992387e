//go:build unix

package native

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachFuzzingProcessHasItsOwnHome(t *testing.T) {
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("it builds and fuzzes a game; set COMPATCHECK_LONG")
	}
	dir, users := t.TempDir(), t.TempDir()
	program := filepath.Join(dir, "slot.test")
	output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-o", program, "./testdata/slot").CombinedOutput()
	require.NoError(t, err, "%s", output)

	fuzz := exec.CommandContext(t.Context(), program, "-test.fuzz=FuzzLoad", "-test.fuzztime=5000x", "-test.parallel=4", "-test.fuzzcachedir=cache")
	fuzz.Dir, fuzz.Env = dir, append(os.Environ(), "HOME="+users)
	output, err = fuzz.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.NoFileExists(t, filepath.Join(users, "slot"))
}
