package onpath

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheWorkingFolderHidesNoProgram(t *testing.T) {
	here, installed := t.TempDir(), t.TempDir()
	for _, dir := range []string{here, installed} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "go.bat"), nil, 0o700))
	}
	t.Chdir(here)
	t.Setenv("PATH", "."+string(filepath.ListSeparator)+installed)
	assert.Equal(t, filepath.Join(installed, "go.bat"), Of("go.bat"))
	assert.Equal(t, "absent", Of("absent"))
}
