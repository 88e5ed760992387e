package harness_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGoTestSeesAChangeInWhatOnlyWorkersRead(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a game")
	}
	// The file is outside the module, where go test would not look even if it knew of it.
	rules := filepath.Join(t.TempDir(), "rules.json")
	goTest := func(tax int) (string, error) {
		data, err := json.Marshal(tax)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(rules, data, 0o600))
		cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "./testdata/taxed")
		cmd.Env = append(os.Environ(), "RULES="+rules, "COMPATCHECK_CASES=5")
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	output, err := goTest(0)
	require.NoError(t, err, output)
	output, err = goTest(1)
	require.Error(t, err, output)
	assert.Contains(t, output, "/Gold")
}
