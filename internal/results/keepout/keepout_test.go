package keepout_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/results/keepout"
)

func TestEverySpellingOfAPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("compat/1/saves", 0o750))
	require.NoError(t, os.WriteFile("result.json", nil, 0o600))
	require.NoError(t, os.Link("result.json", "twin.json"))
	_ = os.Symlink("compat/1/saves", "door") // Wine reports success, and makes none
	if _, err := os.Lstat("door"); err != nil {
		t.Skip("links cannot be made here")
	}
	places := []keepout.Place{{Path: "compat/1"}, {Path: "result.json"}, {Path: "ci/known.json"}}
	for _, path := range []string{"./result.json", "twin.json", "compat/1/new/x", "door/new.json", "door/../new.json", "ci/Known.json", "out/../ci/known.json"} {
		assert.Error(t, keepout.Check(path, places), path)
	}
	for _, path := range []string{"report.html", "compat/report.html", "compat/10/x", "ci/other.json"} {
		assert.NoError(t, keepout.Check(path, places), path)
	}
}
