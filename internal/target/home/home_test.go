package home

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// user makes up a user whose home has these files, each holding its name.
func user(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"GOENV", "GOPATH", "GOCACHE", "PYENV_ROOT", "CARGO_HOME", winePrefix.variable, javaVariable} {
		t.Setenv(name, "")
	}
	for _, p := range places {
		t.Setenv(p.variable, filepath.Join(dir, p.path))
	}
	write(t, dir, files...)
	return dir
}

func write(t *testing.T, dir string, files ...string) {
	t.Helper()
	for _, name := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600))
	}
}

func private(t *testing.T) *Home {
	t.Helper()
	h, err := New(false)
	require.NoError(t, err)
	t.Cleanup(h.Discard)
	return h
}

// listing has what each file holds, and "" for a folder or a link.
func listing(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(content)
		return err
	}))
	return found
}

// seen returns a variable as the game sees it.
func seen(h *Home, name string, users ...string) string {
	variables := append(os.Environ(), h.Variables(users)...)
	slices.Reverse(variables)
	return valueIn(variables, name)
}

func needLinks(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("few users may make links")
	}
}

func TestEveryUsualVariableLeadsToAPrivateFolder(t *testing.T) {
	t.Setenv("OneDrive", user(t))
	h := private(t)
	for _, name := range strings.Fields("HOME USERPROFILE APPDATA LOCALAPPDATA CFFIXED_USER_HOME OneDrive XDG_DATA_HOME XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME") {
		assert.True(t, strings.HasPrefix(seen(h, name), h.dir), name)
		assert.DirExists(t, seen(h, name), name)
	}
	assert.Equal(t, h.dir, seen(h, "HOMEDRIVE")+seen(h, "HOMEPATH"))
	assert.Equal(t, javaOption(h.dir), seen(h, javaVariable))
}

func TestTheRealHomeChangesNoVariable(t *testing.T) {
	h, err := New(true)
	require.NoError(t, err)
	assert.Equal(t, []string{"TZ=UTC"}, h.Variables([]string{"TZ=UTC"}))
}

func TestTheUsersVariablesWin(t *testing.T) {
	user(t)
	h, other := private(t), t.TempDir()
	assert.Equal(t, other, seen(h, "XDG_DATA_HOME", "XDG_DATA_HOME="+other))
	assert.Equal(t, filepath.Join(other, ".config"), seen(h, "XDG_CONFIG_HOME", "HOME="+other, "USERPROFILE="+other))
	assert.Equal(t, javaOption(h.dir)+" -Duser.language=de", seen(h, javaVariable, javaVariable+"=-Duser.language=de"))
}

func TestToolsAreSharedAndSavesAreNot(t *testing.T) {
	needLinks(t)
	tools := []string{".pyenv/version", ".nvm/nvm.sh", ".m2/settings.xml", ".local/lib/python3.12/site-packages/lib.py", ".local/share/mise/installs/node"}
	saves := []string{".local/share/game/slot", ".config/unity3d/Studio/Game/slot", ".game/slot", "Documents/slot", ".java/.userPrefs/slot"}
	dir := user(t, slices.Concat(tools, saves)...)
	before, h := listing(t, dir), private(t)
	for _, name := range tools {
		assert.FileExists(t, filepath.Join(h.dir, name))
	}
	for _, name := range saves {
		assert.NoFileExists(t, filepath.Join(h.dir, name))
	}
	assert.Equal(t, filepath.Join(dir, ".pyenv"), seen(h, "PYENV_ROOT"))
	assert.Equal(t, filepath.Join(dir, ".cargo"), seen(h, "CARGO_HOME"))
	h.Discard()
	assert.NoDirExists(t, h.dir)
	assert.Equal(t, before, listing(t, dir))
}

func TestGoKeepsItsCachesAndItsSettings(t *testing.T) {
	dir := user(t)
	assert.Equal(t, filepath.Join(dir, "go"), seen(private(t), "GOPATH"))
	t.Setenv("GOENV", filepath.Join(dir, "env"))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "env"), []byte("GOPATH=/elsewhere\n"), 0o600))
	h := private(t)
	assert.Empty(t, seen(h, "GOPATH"))
	assert.True(t, strings.HasPrefix(seen(h, "GOCACHE"), dir))
}

func TestWineHasItsProgramsAndNotItsSaves(t *testing.T) {
	needLinks(t)
	dir := user(t, ".wine/system.reg", ".wine/drive_c/windows/notepad.exe", ".wine/drive_c/users/ann/AppData/Roaming/Game/slot", ".wine/dosdevices/note")
	require.NoError(t, os.Symlink("../drive_c", filepath.Join(dir, ".wine/dosdevices/c:")))
	before, h := listing(t, dir), private(t)
	drive := filepath.Join(h.dir, ".wine/dosdevices/c:")
	assert.FileExists(t, filepath.Join(drive, "windows/notepad.exe"))
	assert.DirExists(t, filepath.Join(drive, "users/ann/AppData/Roaming"))
	assert.NoDirExists(t, filepath.Join(drive, "users/ann/AppData/Roaming/Game"))
	write(t, h.dir, ".wine/user.reg", ".wine/dosdevices/c:/users/ann/AppData/Roaming/Game/slot")
	require.NoError(t, os.Truncate(filepath.Join(h.dir, ".wine/system.reg"), 0))
	assert.Equal(t, before, listing(t, dir))
}

func TestResetUndoesWhateverTheGameDid(t *testing.T) {
	needLinks(t)
	dir := user(t, ".pyenv/version", "saves/slot")
	h := private(t)
	usersBefore, before := listing(t, dir), listing(t, h.dir)
	at := func(name string) string { return filepath.Join(h.dir, name) }
	for name, act := range map[string]func() error{
		"a save":             func() error { write(t, h.dir, ".local/share/game/slot"); return nil },
		"a link removed":     func() error { return os.Remove(at(".pyenv")) },
		"everything removed": func() error { return process.RemoveAll(h.dir) },
		"a folder made a link": func() error {
			require.NoError(t, os.Remove(at("Documents")))
			return os.Symlink(filepath.Join(dir, "saves"), at("Documents"))
		},
		"folders locked": func() error {
			write(t, h.dir, ".config/game/slot")
			require.NoError(t, os.Chmod(at(".config/game"), 0))
			return os.Chmod(at(".config"), 0o500)
		},
	} {
		require.NoError(t, act(), name)
		require.NoError(t, h.Reset(), name)
		assert.Equal(t, before, listing(t, h.dir), name)
	}
	assert.Equal(t, usersBefore, listing(t, dir))
}

func TestARunningGameKeepsWhatItStartedWithAndItsFolders(t *testing.T) {
	user(t)
	h := private(t)
	write(t, h.dir, "game/settings", "game/profile")
	h.Started()
	want := listing(t, h.dir)
	want["game/saves"] = ""
	for range 2 {
		write(t, h.dir, "game/saves/slot")
		require.NoError(t, os.WriteFile(filepath.Join(h.dir, "game/settings"), []byte("GAME/SETTINGS"), 0o600))
		require.NoError(t, os.Remove(filepath.Join(h.dir, "game/profile")))
		require.NoError(t, h.Reset())
		assert.Equal(t, want, listing(t, h.dir))
	}
	for i := range mostNewDirs {
		require.NoError(t, os.Mkdir(filepath.Join(h.dir, strconv.Itoa(i)), 0o700))
	}
	assert.Error(t, h.Reset())
}

func TestAFileThatARunningGameHasOpenGoesOnceItIsClosed(t *testing.T) {
	user(t)
	h := private(t)
	h.Started()
	log, err := os.Create(filepath.Join(h.dir, "log"))
	require.NoError(t, err)
	if !isOpen(log.Name()) {
		t.Skip("this system does not tell")
	}
	require.NoError(t, h.Reset())
	assert.FileExists(t, log.Name())
	require.NoError(t, log.Close())
	require.NoError(t, h.Reset())
	assert.NoFileExists(t, log.Name())
}

func TestHideLeavesNothingThatVaries(t *testing.T) {
	user(t)
	h := private(t)
	printed := "Picked up JAVA_TOOL_OPTIONS: " + seen(h, javaVariable) + "\ncannot read " + h.dir + "/slot\n"
	assert.Equal(t, "cannot read ~/slot\n", h.Hide(printed))
}
