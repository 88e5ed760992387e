package process

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

const megabytesHeld = 96

// The test binary plays the game.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "game" {
		os.Exit(m.Run())
	}
	switch os.Args[2] {
	case "arguments":
		_ = json.NewEncoder(os.Stdout).Encode(os.Args[3:])
	case "console":
		fmt.Print(windows.RtlGetCurrentPeb().ProcessParameters.ConsoleFlags & 1)
	case "grow":
		held := bytes.Repeat([]byte("x"), megabytesHeld<<20)
		time.Sleep(2 * time.Minute)
		os.Exit(int(held[len(os.Args)]))
	case "run":
		game := exec.Command(os.Args[0], "game", "hold", os.Args[3])
		game.Stdout = os.Stdout
		_ = Run(context.Background(), game)
	case "hold":
		file, _ := os.Create(os.Args[3])
		fmt.Println("held")
		time.Sleep(2 * time.Minute)
		_ = file.Close()
	}
}

// batchFile returns one that passes its arguments on to the game, from a folder whose name means much to cmd.exe.
func batchFile(t *testing.T, name string) string {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	t.Setenv("GAME", self)
	path := filepath.Join(t.TempDir(), "R&D (été)", name)
	require.NoError(t, os.Mkdir(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte("@\"%GAME%\" game %*\r\n"), 0o700))
	return path
}

func printedBy(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	require.NoError(t, Run(t.Context(), cmd), &output)
	return output.String()
}

func assertArrive(t *testing.T, batchName string, arguments ...string) {
	t.Helper()
	printed := printedBy(t, exec.Command(batchFile(t, batchName), append([]string{"arguments"}, arguments...)...))
	var got []string
	assert.NoError(t, json.Unmarshal([]byte(printed), &got), printed)
	assert.Equal(t, arguments, got)
}

func TestABatchFileGetsItsArgumentsAsTheyAre(t *testing.T) {
	assertArrive(t, "start game.bat", "plain", `C:\my saves\in.json`, "", `C:\my saves\`, "--load=Zoé's")
	assertArrive(t, "START.CMD", "a&b", "a|b", "a>b", "<a", "a^b", "(a)", "a;b,c", "!OS!", `{"a b":1}`, `a&"b\"`)
}

func TestABatchFileGetsPercentSigns(t *testing.T) {
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		t.Skip("Wine's cmd.exe expands what it has just expanded")
	}
	assertArrive(t, "100%.bat", "50% of 10%", "%OS%")
}

func TestNoPartOfAnArgumentIsRun(t *testing.T) {
	for _, argument := range []string{"one\ntwo", `"a&b"`, `6" nails`} {
		_, err := Start(exec.Command(batchFile(t, "start.bat"), "arguments", argument))
		assert.ErrorContains(t, err, "put it in the file itself", argument)
	}
}

func TestTheGameIgnoresCtrlC(t *testing.T) {
	assert.Equal(t, "1", printedBy(t, exec.Command(os.Args[0], "game", "console")), "the flag by which Windows passes a process over")
}

func TestAKilledTreeHasLetGoOfItsFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "save")
	game, err := StartPiped(exec.Command(batchFile(t, "start.bat"), "hold", file))
	require.NoError(t, err)
	defer game.Stop()
	_, err = game.Out.Read(make([]byte, 1))
	require.NoError(t, err)
	require.ErrorIs(t, os.Remove(file), windows.ERROR_SHARING_VIOLATION)
	game.Kill()
	assert.NoError(t, os.Remove(file))
}

func TestTheGameEndsWithARunThatIsKilled(t *testing.T) {
	file := filepath.Join(t.TempDir(), "save")
	run := exec.Command(os.Args[0], "game", "run", file)
	printed, err := run.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, run.Start())
	_, err = printed.Read(make([]byte, 1))
	require.NoError(t, err)
	require.NoError(t, run.Process.Kill())
	require.Error(t, run.Wait())
	assert.Eventually(t, func() bool { return os.Remove(file) == nil }, time.Minute, 10*time.Millisecond)
}

func TestTheCapOnMemoryHoldsForABatchFilesGame(t *testing.T) {
	const limit = megabytesHeld << 20 * 3 / 4
	tree, err := Start(exec.Command(batchFile(t, "start.bat"), "grow"))
	require.NoError(t, err)
	stop := tree.Watch(limit)
	require.EqualError(t, tree.Wait(), "exit status 1")
	assert.Greater(t, stop(), int64(limit))
}

func TestABareNameIsTheProjectsOwnProgramFirst(t *testing.T) {
	project, installed, elsewhere := t.TempDir(), t.TempDir(), t.TempDir()
	for dir, names := range map[string]string{project: "game.exe start.bat node.js", installed: "game.exe node.exe", elsewhere: "node.exe stray.exe"} {
		for name := range strings.FieldsSeq(names) {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o700))
		}
	}
	t.Setenv("PATH", installed)
	t.Setenv("PATHEXT", ".EXE;.BAT;.JS")
	for _, here := range []string{project, elsewhere} {
		t.Chdir(here)
		for name, want := range map[string]string{
			"game.exe": filepath.Join(project, "game.exe"),
			"start":    filepath.Join(project, "start.bat"),
			"node":     filepath.Join(installed, "node.exe"),
		} {
			found, err := FindProgram(name, project)
			require.NoError(t, err)
			assert.Equal(t, want, found)
		}
		_, err := FindProgram("stray.exe", project)
		require.ErrorIs(t, err, exec.ErrNotFound)
		_, err = FindProgram("node.js", project)
		assert.ErrorContains(t, err, "put its interpreter first")
	}
}

func TestAPathIsFoundHoweverTheGameSpellsIt(t *testing.T) {
	assert.Equal(t, "~ ~ ~", PathReplacer(`C:\Temp\home`, "~").Replace(`C:\Temp\home C:/Temp/home C:\\Temp\\home`))
}
