package fetch

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/project/checkout"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/reports"
)

// A site is a folder for repositories, with a git that is set up by the test alone.
type site struct {
	*testing.T
	dir string
}

func newSite(t *testing.T) site {
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("slow; set COMPATCHECK_LONG=1")
	}
	for _, program := range []string{"sh", "git", "git-lfs"} {
		if _, err := exec.LookPath(program); err != nil {
			require.Empty(t, os.Getenv("COMPATCHECK_REQUIRE_RUNTIMES"), "%s is not installed", program)
			t.Skipf("it needs %s", program)
		}
	}
	s := site{t, t.TempDir()}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(s.dir, "settings"))
	t.Setenv("GIT_TERMINAL_PROMPT", "0")
	t.Setenv(checkout.CacheVariable, t.TempDir())
	s.sh(`git config --global user.name Test; git config --global user.email test@example.com
		git config --global init.defaultBranch main; git config --global protocol.file.allow always`)
	return s
}

// sh runs a script, in which "put FILE TEXT" writes a file and "ship TAG" commits all.
func (s site) sh(script string) string {
	const helpers = `put() { mkdir -p "$(dirname "$1")"; echo "$2" >"$1"; }; ship() { git add .; git commit -q -m "$1"; git tag "$1"; }; `
	cmd := exec.CommandContext(s.Context(), "sh", "-ec", helpers+script)
	cmd.Dir = s.dir
	out, err := cmd.CombinedOutput()
	require.NoError(s, err, "%s", out)
	return strings.TrimSpace(string(out))
}

func (s site) config() *config.Config {
	cfg, err := config.Read(filepath.Join(s.dir, "clone"))
	require.NoError(s, err)
	return cfg
}

func (s site) fetch(options Options) (*reports.Fetch, error) {
	options.Progress = func(string) {}
	return Run(s.Context(), s.config(), options)
}

// oldFiles returns the first word of some files in the copy of a commit.
func (s site) oldFiles(ref string, files ...string) (words []string) {
	copied, err := checkout.Of(s.Context(), s.config(), s.sh("git -C clone rev-parse "+ref))
	require.NoError(s, err)
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(copied.Dir, file))
		require.NoError(s, err)
		words = append(words, strings.Fields(string(data))[0])
	}
	return words
}

const pointer = "version" // is its first word

// twoReleases has every .bin in LFS, with the release's name in it. The second has no gone.bin.
const twoReleases = `
	git init -q origin; cd origin; git lfs install --local >/dev/null; git lfs track '*.bin' >/dev/null
	put compatcheck.yaml 'versions: [{version: 1, ref: v1}, 2]
target: {serve: [game, --path, ., --items=items.bin]}'
	put gone.bin v1-gone
	for tag in v1 v2; do
		for file in compat/save items art art/compat/save 'data, [x]/table'; do put "$file.bin" "$tag-$file"; done
		ship $tag; rm -f gone.bin
	done
	cd ..; git clone -q --depth=1 --no-tags "file://$PWD/origin" clone`

func TestOnlyWhatIsNeededIsFetched(t *testing.T) {
	s := newSite(t)
	s.sh(twoReleases + `; cd clone; git config lfs.fetchexclude '*'; sed -i.old "s/]}\$/], needs: 'data, [x]'}/" compatcheck.yaml`)
	fetched, err := s.fetch(Options{})
	require.NoError(t, err)
	assert.Equal(t, &reports.Fetch{OK: true, Refs: []string{"v1"}, Fetched: reports.Assets{LFSFiles: 3}, LeftOut: reports.Assets{LFSFiles: 2}}, fetched)
	assert.Equal(t, "v1-compat/save v1-data, [x]/table v1-items v2-compat/save v2-data, [x]/table v2-items",
		s.sh(`cat clone/.git/lfs/objects/*/*/* | sort | xargs`))
	assert.Equal(t, "true", s.sh("git -C clone rev-parse --is-shallow-repository"))

	s.sh("rm -r origin")
	assert.Equal(t, []string{"v1-compat/save", "v1-items", pointer, pointer}, s.oldFiles("v1", "compat/save.bin", "items.bin", "art.bin", "gone.bin"))
}

func TestAnOldBuildHasWhatTheWorkingTreeHas(t *testing.T) {
	s := newSite(t)
	s.sh(twoReleases + "; cd clone; git fetch -q --tags; git lfs install --local; git lfs pull --include=/art.bin")
	t.Setenv("GIT_LFS_SKIP_SMUDGE", "1")
	files := []string{"art.bin", "art/compat/save.bin", "gone.bin"}
	assert.Equal(t, []string{"v1-art", pointer, pointer}, s.oldFiles("v1", files...))
	s.sh("git -C clone lfs pull")
	assert.Equal(t, []string{"v1-art", "v1-art/compat/save", "v1-gone"}, s.oldFiles("v1", files...))

	t.Setenv(checkout.CacheVariable, t.TempDir())
	s.sh(`sed -i.old 's/]}$/], needs: []}/' clone/compatcheck.yaml`)
	assert.Equal(t, []string{pointer, pointer, pointer}, s.oldFiles("v1", files...), "unless the configuration lists what is needed")
}

func TestANeededFileThatTheServerLacksIsAnError(t *testing.T) {
	s := newSite(t)
	s.sh(twoReleases + "; rm $(grep -rl v1-items origin/.git/lfs/objects); git -C clone config lfs.skipdownloaderrors true")
	_, err := s.fetch(Options{})
	require.ErrorContains(t, err, "for v1: cannot fetch the LFS files")
	_, err = checkout.Of(t.Context(), s.config(), s.sh("git -C clone rev-parse v1"))
	assert.ErrorContains(t, err, "items.bin is only a Git LFS pointer at that commit")
}

func TestEveryKindOfRefIsFetched(t *testing.T) {
	s := newSite(t)
	first := s.sh(`git init -q origin; cd origin; put compatcheck.yaml 'versions: [1]'; ship v1; git branch old; put a a; ship v2; git rev-parse v1`)
	for _, ref := range []string{first, first[:8], "v1", "origin/old", "HEAD~1"} {
		s.sh(`rm -rf clone; git clone -q --depth=1 --no-tags "file://$PWD/origin" clone`)
		_, err := s.fetch(Options{Against: ref})
		require.NoError(t, err, ref)
		assert.Equal(t, first, s.sh("git -C clone rev-parse "+ref))
	}
	_, err := s.fetch(Options{Against: "v9"})
	assert.ErrorContains(t, err, `origin has no commit or tag "v9"`)
}

func TestTheTokenOpensASubmoduleAndIsNotStored(t *testing.T) {
	s := newSite(t)
	program, _ := exec.LookPath("git") // the site has looked
	backend := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + s.dir, "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, token, _ := r.BasicAuth(); user != "job" || token != "made-up-token" {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()
	s.sh(`git config --global credential.helper "store --file=$PWD/stored"
		git init -q history; (cd history; put 1/saves/a a; ship v1)
		git init -q origin; cd origin; put compatcheck.yaml 'versions: [1]'; git submodule -q add "$PWD/../history" compat
		git config -f .gitmodules submodule.compat.url git@127.0.0.1:history; ship v1; cd ..; git clone -q origin clone`)

	_, err := s.fetch(Options{Login: strings.Replace(server.URL, "//", "//job:wrong@", 1)})
	require.ErrorContains(t, err, "cannot fetch the submodule compat")
	_, err = s.fetch(Options{Login: strings.Replace(server.URL, "//", "//job:made-up-token@", 1)})
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(s.dir, "clone", "compat", "1", "saves", "a"))
	assert.Empty(t, s.sh("grep -rl made-up-token . || true"))
}
