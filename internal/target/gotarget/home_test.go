package gotarget_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
)

func TestEachRequestFindsAnEmptyHome(t *testing.T) {
	users := t.TempDir()
	if !worker.IsWorker() {
		t.Setenv("HOME", users)
		t.Setenv("USERPROFILE", users)
	}
	loader := start(t, gameOf(func(p purse) ([]byte, error) { return json.Marshal(p) }, func(data []byte, p *purse) error {
		dir, _ := os.UserHomeDir()
		slot := filepath.Join(dir, "slot")
		if _, err := os.Stat(slot); err == nil {
			return fmt.Errorf("%s is taken", filepath.ToSlash(slot[len(dir):]))
		}
		_ = os.WriteFile(slot, data, 0o600)
		return json.Unmarshal(data, p)
	}))
	save := formats.SingleFile([]byte(`{"Gold":1}`))
	for range 2 {
		assert.Equal(t, target.Loaded, run(t, loader, target.Request{Save: save}).Status)
	}
	assert.Equal(t, "/slot is taken", run(t, loader, target.Request{Before: save, Save: save}).Reason)
	left, err := os.ReadDir(users)
	require.NoError(t, err)
	assert.Empty(t, left)
}
