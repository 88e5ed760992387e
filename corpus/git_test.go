package corpus

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/git"
)

func runGit(t *testing.T, args ...string) string {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	out, err := git.Run(t.Context(), ".", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	require.NoError(t, err)
	return strings.TrimSpace(string(out))
}

func commitAll(t *testing.T, options ...string) {
	runGit(t, "init")
	runGit(t, append(options, "add", ".")...)
	runGit(t, "commit", "--allow-empty", "-m", "Release")
}

func editsSince(t *testing.T, s *Store, released ...string) []Edit {
	found, err := s.EditsSince(t.Context(), ".", "HEAD", released)
	require.NoError(t, err)
	return found
}

func TestFreezeRecordsTheCommit(t *testing.T) {
	s := newStore(t)
	commitAll(t)
	require.NoError(t, s.Freeze(snapshot("1")))
	assert.Equal(t, runGit(t, "rev-parse", "HEAD"), version(t, s, "1").Commit)
	assert.Empty(t, editsSince(t, s, "1"), "a version that is new since the ref")
}

func TestSurvivesLineEndConversion(t *testing.T) {
	for _, withAttributes := range []bool{true, false} {
		for _, autocrlf := range []string{"true", "false"} {
			s := newStore(t, "1")
			keep(t, s, leak)
			if !withAttributes {
				require.NoError(t, s.remove(".gitattributes"))
			}
			commitAll(t, "-c", "core.autocrlf=true")
			runGit(t, "clone", "-c", "core.autocrlf="+autocrlf, ".", "clone")
			clone := Open(filepath.Join("clone", "my game", "été"))

			saves := version(t, s, "1").Saves
			onDisk := func(s *Store) string { return get(t, s, saves[0].Path) + get(t, s, saves[1].Path) }
			assert.Equal(t, withAttributes, onDisk(s) == onDisk(clone), "git converts saves unless it is told not to")
			assertAsFrozen(t, clone, "1")
			assertOnlyCase(t, clone, leak)
			assert.Empty(t, editsSince(t, clone, "1"))
		}
	}
}

func TestEditsSince(t *testing.T) {
	s := newStore(t, "1", "2", "3", "4", "5")
	put(t, s, "6/schema.yaml", shipSchema)
	put(t, s, "7/schema.yaml", shipSchema)
	put(t, s, "1/saves/player.sav", "")
	commitAll(t)
	require.NoError(t, s.remove("1/saves/player.sav"))
	replace(t, s, "6/schema.yaml", "root: Ship", "# A comment.\nroot: Ship")
	assert.Empty(t, editsSince(t, s, "6"))

	refreeze := func(name string, change func(*Snapshot)) {
		require.NoError(t, s.remove(name))
		again := snapshot(name)
		change(&again)
		require.NoError(t, s.Freeze(again))
	}
	save := version(t, s, "3").Saves[0].Path
	refreeze("1", func(s *Snapshot) { s.Schema = []byte(shipSchema + "      fuel: int32\n") })
	require.NoError(t, s.remove("2"))
	replace(t, s, "3/frozen.json", digest([]byte(get(t, s, save))), digest([]byte("{}")))
	put(t, s, save, "{}")
	refreeze("4", func(s *Snapshot) { s.Saves = s.Saves[:2] })
	replace(t, s, "5/frozen.json", `"format": "json"`, `"format": "opaque"`)
	replace(t, s, "6/schema.yaml", "int32", "int64")
	replace(t, s, "7/schema.yaml", "int32", "int64")

	require.Empty(t, edits(t, s), "the hashes alone show nothing")
	several := "4/saves/" + frozenStem(2, snapshot("4").Saves[2].Save.Data())
	want := []Edit{
		{"1", "1/schema.yaml", changed}, {"2", "2", deleted}, {"3", save, changed},
		{"4", several + "/world.dat", deleted}, {"4", several + "/maps/0.dat", deleted},
		{"5", "5/frozen.json", changed}, {"6", "6/schema.yaml", changed},
	}
	assert.Equal(t, want, editsSince(t, s, "6"))

	gitDir, err := filepath.Abs(".git")
	require.NoError(t, err)
	t.Setenv("GIT_DIR", gitDir)
	assert.Equal(t, want, editsSince(t, s, "6"), "in a git hook")
}

func TestEditsSinceTheWholeHistoryWent(t *testing.T) {
	s := newStore(t, "1")
	commitAll(t)
	require.NoError(t, os.RemoveAll("my game"))
	assert.Equal(t, []Edit{{"1", "1", deleted}}, editsSince(t, s))
}

func TestEditsSinceErrors(t *testing.T) {
	s := newStore(t, "1")
	since := func(ref string) error {
		_, err := s.EditsSince(t.Context(), ".", ref, nil)
		return err
	}
	runGit(t, "version")
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(s.dir))
	assert.ErrorContains(t, since("main"), "cannot compare "+filepath.FromSlash("my game/été")+" with main: git: ")
	t.Setenv("GIT_CEILING_DIRECTORIES", "")
	commitAll(t)
	assert.ErrorContains(t, since("--all"), `"--all" is not a git ref`)
	assert.ErrorContains(t, since("v9"), `git knows no commit "v9"`)
	t.Setenv("PATH", t.TempDir())
	assert.ErrorContains(t, since("HEAD"), "git is not installed")
	assert.NoError(t, s.Freeze(snapshot("2")), "freezing needs no git")
}

func TestFileAt(t *testing.T) {
	s := newStore(t, "1")
	commitAll(t)
	require.NoError(t, s.remove("1"))
	data, err := FileAt(t.Context(), "HEAD", s.onDisk("1/schema.yaml"))
	require.NoError(t, err)
	assert.Equal(t, shipSchema, string(data))
	_, err = FileAt(t.Context(), "HEAD", "*.yaml")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}
