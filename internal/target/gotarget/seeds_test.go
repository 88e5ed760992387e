package gotarget

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARoundLeavesTheSeedsAsTheyWere(t *testing.T) {
	pkg := t.TempDir()
	dir := filepath.Join(pkg, "testdata", "fuzz", "FuzzLoad")
	write := func(name string) string {
		require.NoError(t, os.MkdirAll(dir, 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		return filepath.Join(dir, name)
	}

	before := seedsOf(pkg, "FuzzLoad")
	write("0123456789abcdef")
	before.restore()
	assert.NoDirExists(t, filepath.Join(pkg, "testdata"))

	older := write("0123456789abcdef")
	before = seedsOf(pkg, "FuzzLoad")
	deadly, byHand := write("fedcba9876543210"), write("mine")
	before.restore()
	assert.FileExists(t, older)
	assert.FileExists(t, byHand)
	assert.NoFileExists(t, deadly)
}
