package checkout

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

func TestACopyGetsASubmoduleOnceThatIsFetched(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	t.Setenv(CacheVariable, t.TempDir())
	top := t.TempDir()
	engine := filepath.Join(top, "engine")
	run := func(dir string, args ...string) string {
		settings := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"}
		out, err := git.Line(t.Context(), dir, append(settings, args...)...)
		require.NoError(t, err)
		return out
	}
	require.NoError(t, os.Mkdir(engine, 0o750))
	require.NoError(t, os.WriteFile(filepath.Join(engine, "core.txt"), nil, 0o600))
	for _, dir := range []string{engine, top} {
		run(dir, "init")
		run(dir, "add", ".")
		run(dir, "commit", "-m", "Start")
	}
	commit, aside := run(top, "rev-parse", "HEAD"), filepath.Join(t.TempDir(), "aside")

	require.NoError(t, os.Rename(engine, aside))
	copied, err := Of(t.Context(), config.Default(top), commit)
	require.NoError(t, err)
	require.ErrorContains(t, copied.Explain(errors.New("it does not build")), "not fetched: engine")

	require.NoError(t, os.Mkdir(engine, 0o750))
	run(engine, "init")
	_, err = Of(t.Context(), config.Default(top), commit)
	require.ErrorContains(t, err, "the submodule engine cannot be checked out")

	require.NoError(t, errors.Join(os.RemoveAll(engine), os.Rename(aside, engine)))
	copied, err = Of(t.Context(), config.Default(top), commit)
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(copied.Dir, "engine", "core.txt"))
}
