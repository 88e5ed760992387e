package shortpath

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOf(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	assert.Equal(t, filepath.Join("compat", "1"), Of(filepath.Join(dir, "compat", "1")))
	far := filepath.VolumeName(dir) + filepath.FromSlash("/x")
	assert.Equal(t, far, Of(far))
}

func TestErrorNamesTheFileOnce(t *testing.T) {
	err := Error("a.yaml", &fs.PathError{Op: "open", Path: "/long/a.yaml", Err: fs.ErrNotExist})
	assert.EqualError(t, err, "a.yaml: file does not exist")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}
