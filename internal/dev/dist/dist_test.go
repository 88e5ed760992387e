package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/compatcheck/compatcheck"

func TestWindowsArchiveOpens(t *testing.T) {
	data, err := zipped(member{"compatcheck.exe", 0o755, []byte("MZ")})
	require.NoError(t, err)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	program, err := fs.ReadFile(archive, "compatcheck.exe")
	require.NoError(t, err)
	assert.Equal(t, "MZ", string(program))
}

func TestVersionMustBeATag(t *testing.T) {
	assert.ErrorContains(t, release("1.0 -X", t.TempDir(), nil), "such as v1.2.0")
}

func slowAndNeeds(t *testing.T, program string) {
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("slow; set COMPATCHECK_LONG=1")
	}
	if _, err := exec.LookPath(program); err != nil {
		require.Empty(t, os.Getenv("COMPATCHECK_REQUIRE_RUNTIMES"), "%s is not installed", program)
		t.Skipf("it needs %s", program)
	}
}

func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%v\n%s", command, output)
	return string(output)
}

// requireWorks needs what the command embeds, far from the checkout.
func requireWorks(t *testing.T, program, version string) {
	t.Helper()
	dir := t.TempDir()
	assert.Equal(t, "compatcheck version "+version+"\n", run(t, dir, program, "--version"))
	assert.Contains(t, run(t, dir, program, "demo", "--cases", "5", "--only", "forward"), "PASSED")
	run(t, dir, program, "init", "--ci", "github")
	run(t, dir, program, "report", "--write", "html=report.html")
}

func TestCommandWorksFromAnArchive(t *testing.T) {
	slowAndNeeds(t, "tar")
	t.Chdir("../../..")
	out := t.TempDir()
	require.NoError(t, release("v1.2.3", out, []string{runtime.GOOS + "/" + runtime.GOARCH}))

	checksums, err := os.ReadFile(filepath.Join(out, "checksums.txt"))
	require.NoError(t, err)
	sum, name, _ := strings.Cut(strings.TrimSpace(string(checksums)), "  ")
	archive, err := os.ReadFile(filepath.Join(out, name))
	require.NoError(t, err)
	assert.Equal(t, sum, fmt.Sprintf("%x", sha256.Sum256(archive)))

	run(t, out, "tar", "-xf", name)
	program, err := exec.LookPath(filepath.Join(out, "compatcheck"))
	require.NoError(t, err)
	requireWorks(t, program, "v1.2.3")
	info, err := buildinfo.ReadFile(program)
	require.NoError(t, err)
	assert.Contains(t, info.String(), "CGO_ENABLED=0")
}

// published returns a repository of what git would take from the working tree, tagged as a release.
func published(t *testing.T) string {
	slowAndNeeds(t, "git")
	root, err := filepath.Abs("../../..")
	require.NoError(t, err)
	origin := t.TempDir()
	run(t, origin, "git", "init", "-q")
	run(t, origin, "git", "--work-tree", root, "add", "--all")
	run(t, origin, "git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-q", "-m", "release")
	run(t, origin, "git", "tag", "v0.9.9")
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("GOFLAGS", "-trimpath") // so that Go's cache serves a copy in another folder
	return origin
}

func TestCommandInstallsFromAClone(t *testing.T) {
	origin, clone, bin := published(t), t.TempDir(), t.TempDir()
	run(t, origin, "git", "clone", "-q", ".", clone)
	t.Setenv("GOBIN", bin)
	run(t, clone, "go", "install", "./cmd/compatcheck")
	requireWorks(t, filepath.Join(bin, "compatcheck"), "v0.9.9")
}

func TestLibraryWorksFromItsGitURL(t *testing.T) {
	origin, game := published(t), t.TempDir()
	// The made-up release must not stay in the real module cache, which serves as the proxy for the rest.
	cache := strings.TrimSpace(run(t, game, "go", "env", "GOMODCACHE"))
	// A new machine's cache lacks the go.mod files that only a game's module graph needs.
	proxies := fileURL(filepath.Join(cache, "cache", "download")) + "," + strings.TrimSpace(run(t, game, "go", "env", "GOPROXY"))
	for name, value := range map[string]string{
		"GOMODCACHE": t.TempDir(), "GOFLAGS": "-trimpath -modcacherw -mod=mod", "GOPROXY": proxies,
		"GONOPROXY": module, "GOSUMDB": "off", "COMPATCHECK_CASES": "5", "GIT_ALLOW_PROTOCOL": "file",
		"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "url." + fileURL(origin) + ".insteadOf", "GIT_CONFIG_VALUE_0": "https://" + module,
	} {
		t.Setenv(name, value)
	}
	require.NoError(t, os.CopyFS(filepath.Join(game, "save"), os.DirFS("../../../examples/go/save")))
	run(t, game, "go", "mod", "init", "example.com/game")
	run(t, game, "go", "mod", "edit", "-require", module+"@v0.9.9")
	assert.Contains(t, run(t, game, "go", "test", "-vet=off", "-v", "-run", "TestSaves", "./save"), "PASSED")
}

func fileURL(path string) string {
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
}
