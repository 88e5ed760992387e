package ci

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A service stands in for a CI system. It has a small game's repository, and keeps artifacts and caches.
type service struct {
	*testing.T
	origin, game string
	// stores holds a folder for each artifact and cache, and tools the programs that all jobs share.
	stores, tools string
	base          string // the commit that a change is proposed to
}

func newService(t *testing.T, gameFolder string) *service {
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("slow; set COMPATCHECK_LONG=1")
	}
	needsPrograms(t, "bash", "git", "sed", "find")
	s := &service{T: t, origin: t.TempDir(), stores: t.TempDir(), tools: t.TempDir()}
	s.game = filepath.Join(s.origin, gameFolder)
	require.NoError(t, os.CopyFS(s.game, os.DirFS("testdata/game")))
	s.mustRun(s.origin, "git init -q")
	s.commit()
	s.base = strings.TrimSpace(s.mustRun(s.origin, "git rev-parse HEAD"))
	return s
}

func (s *service) commit() {
	s.mustRun(s.origin, "git add . && git -c user.name=a -c user.email=a@example.com commit -q -m change")
}

func (s *service) change(file, old, replacement string) {
	write(s.T, filepath.Join(s.game, file), strings.Replace(read(s.T, s.game, file), old, replacement, 1))
	s.commit()
}

func (s *service) breakOldSaves() { s.change("game.sh", `"hp"/"health"`, `"hp": *[0-9]*/"health":0`) }

func (s *service) clone() string {
	dir := s.TempDir()
	s.mustRun(s.origin, "git clone -q . "+shellPath(dir))
	return dir
}

func shellPath(absolute string) string { return "'" + filepath.ToSlash(absolute) + "'" }

func (s *service) run(dir, script string, env ...string) (output string, ok bool) {
	cmd := exec.CommandContext(s.Context(), "bash", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	printed, err := cmd.CombinedOutput()
	if err != nil {
		s.Logf("%s\n%s%v", script, printed, err)
	}
	return string(printed), err == nil
}

func (s *service) mustRun(dir, script string, env ...string) string {
	output, ok := s.run(dir, script, env...)
	require.True(s, ok)
	return output
}

// copy does nothing if there is nothing to copy.
func (s *service) copy(from, to string) {
	_ = filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			write(s.T, to+strings.TrimPrefix(path, from), read(s.T, path))
		}
		return err
	})
}

// stored returns the files of artifacts and caches that fit a pattern.
func (s *service) stored(pattern string) []string {
	found, err := filepath.Glob(filepath.Join(s.stores, pattern))
	require.NoError(s, err)
	return found
}
