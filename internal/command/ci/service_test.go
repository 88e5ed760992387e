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

// tools holds the programs that all jobs share, so that the command is linked once.
var tools string

func TestMain(m *testing.M) {
	var err error
	if tools, err = os.MkdirTemp("", "tools"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(tools) //nolint:errcheck // it is a temporary folder
	m.Run()
}

// A service stands in for a CI system. It has a small game's repository, and keeps artifacts and caches.
type service struct {
	*testing.T
	origin, game string
	// stores holds a folder for each artifact and cache.
	stores string
	base   string // the commit that a change is proposed to
}

const gitSettings = `
[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
[protocol "file"]
allow = always
[filter "lfs"]
process = git-lfs filter-process
required = true
`

// A layout is a script that says how the game's folder is kept in git. $OTHER is an empty folder.
type layout string

const (
	inPlainGit layout = ""
	inLFS      layout = `git lfs track 'compat/*/saves/**' 'compat/*/frozen.json' game.sh`
	besideGame layout = `mv compat ../history && echo 'history: ../history' >>compatcheck.yaml && (cd .. && git lfs track 'history/*/saves/**')`
	// The history has LFS files of its own.
	inSubmodule layout = `
		mv compat "$OTHER" && (cd "$OTHER/compat" && git init -q && git lfs track '*/saves/**' && git add . && git commit -q -m history)
		git submodule -q add "file://$OTHER/compat" compat`
)

// withArt adds an LFS file and a submodule that no server has, so that a job which asks for either fails.
const withArt = `
	git lfs track '*.psd'
	printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 9\n' 7 >hero.psd
	git config -f "$(git rev-parse --show-toplevel)/.gitmodules" submodule.art.path art
	git config -f "$(git rev-parse --show-toplevel)/.gitmodules" submodule.art.url "file://$OTHER/art"
	cd "$(git rev-parse --show-toplevel)" && mkdir art && git update-index --add --cacheinfo "160000,$(printf %040d 7),art"`

// newService has a main branch with the tag v1.0, and leaves a branch of it checked out.
func newService(t *testing.T, gameFolder string, kept layout) *service {
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("slow; set COMPATCHECK_LONG=1")
	}
	needsPrograms(t, "bash", "git", "git-lfs", "sed", "awk")
	s := &service{T: t, origin: t.TempDir(), stores: t.TempDir()}
	write(t, filepath.Join(s.stores, "gitconfig"), gitSettings)
	s.game = filepath.Join(s.origin, gameFolder)
	require.NoError(t, os.CopyFS(s.game, os.DirFS("testdata/game")))
	s.mustRun(checkoutRoot, "CGO_ENABLED=0 go build -buildvcs=false -o "+shellPath(tools+"/")+" ./cmd/compatcheck")
	s.mustRun(s.origin, "git init -q")
	s.mustRun(s.game, shellPath(tools)+"/compatcheck freeze --saves 2 --cases 2\n"+string(kept)+withArt, "OTHER="+t.TempDir())
	s.commit()
	s.base = strings.TrimSpace(s.mustRun(s.origin, "git rev-parse HEAD"))
	s.mustRun(s.origin, "git tag v1.0 && git switch -q -c change")
	s.change("game.sh", "# Version", "# Save version")
	return s
}

func (s *service) commit() { s.mustRun(s.origin, "git add . && git commit -q -m change") }

// change also commits in a submodule, and gives its server the commit.
func (s *service) change(file, old, replacement string) {
	write(s.T, filepath.Join(s.game, file), strings.Replace(read(s.T, s.game, file), old, replacement, 1))
	s.mustRun(s.game, "if [ -e compat/.git ]; then cd compat && git commit -q -a --allow-empty -m change && git push -q --no-verify origin HEAD:refs/heads/later; fi")
	s.commit()
}

func (s *service) breakOldSaves() { s.change("game.sh", `"hp"/"health"`, `"hp": *[0-9]*/"health":0`) }

// clone is as a runner's: with no tags, submodules or LFS files, and unless it is whole with one commit.
func (s *service) clone(isWhole bool) string {
	dir, options := s.TempDir(), "--depth=1 --no-tags "
	if isWhole {
		options = ""
	}
	s.mustRun(dir, "git clone -q "+options+"file://"+shellPath(s.origin)+" . && git checkout -q --detach", "GIT_LFS_SKIP_SMUDGE=1")
	return dir
}

func shellPath(absolute string) string { return "'" + filepath.ToSlash(absolute) + "'" }

// run starts with no old builds, as a job does.
func (s *service) run(dir, script string, env ...string) (output string, ok bool) {
	cmd := exec.CommandContext(s.Context(), "bash", "-eo", "pipefail", "-c", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+filepath.Join(s.stores, "gitconfig"), "COMPATCHECK_CACHE="+s.TempDir())
	cmd.Env = append(cmd.Env, env...)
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

// replay returns what a developer sees who replays an artifact in a fresh clone.
func (s *service) replay(artifact string) string {
	game := s.clone(true) + strings.TrimPrefix(s.game, s.origin)
	output, _ := s.run(game, `compatcheck fetch && compatcheck replay "$ARTIFACT"`, "ARTIFACT="+filepath.Join(s.stores, artifact), "PATH="+tools+":"+os.Getenv("PATH"))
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
