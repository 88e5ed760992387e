package process

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The test binary plays the game: it starts a child in the given way, prints the child's id, and exits or stays.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "game" {
		os.Exit(m.Run())
	}
	switch way := os.Args[2]; {
	case strings.HasPrefix(way, "run "):
		startRun(strings.TrimPrefix(way, "run "))
	case way == "daemon":
		middle := game("setsid no-environment", "exit")
		middle.Stdout = os.Stdout
		_ = middle.Run()
	case way != "none":
		fmt.Println(startChild(way))
	}
	if os.Args[3] == "stay" {
		time.Sleep(30 * time.Second)
	}
}

func game(way, then string) *exec.Cmd { return exec.Command(os.Args[0], "game", way, then) }

func startChild(way string) int {
	child := game("none", "stay")
	child.Stdout = os.Stdout
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: strings.Contains(way, "setsid")}
	if strings.Contains(way, "no-environment") {
		child.Env = []string{}
	}
	_ = child.Start()
	return child.Process.Pid
}

// startRun plays compatcheck, with a game that starts a child in the given way, and a folder that is read-only.
func startRun(way string) {
	dir, _ := TempDir()
	_ = os.WriteFile(filepath.Join(dir, "save"), nil, 0o600)
	_ = os.Chmod(dir, 0o500)
	child := game(way, "stay")
	child.Stdout = os.Stdout
	_, _ = Start(child)
}

func isAlive(pid int) bool {
	_, alive := readStat(pid)
	return alive
}

func firstPrintedID(t *testing.T, cmd *exec.Cmd, start func() error) int {
	t.Helper()
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, start())
	var pid int
	_, err = fmt.Fscanln(bufio.NewReader(stdout), &pid)
	require.NoError(t, err)
	require.True(t, isAlive(pid))
	return pid
}

func TestNormalExitLeavesNothing(t *testing.T) {
	for _, way := range []string{"plain", "setsid", "no-environment"} {
		cmd, output := game(way, "exit"), NewOutput()
		cmd.Stdout, cmd.WaitDelay = output, time.Minute
		began := time.Now()
		tree, err := Start(cmd)
		require.NoError(t, err)
		require.NoError(t, tree.Wait())
		assert.Less(t, time.Since(began), 20*time.Second, "waited for the child's pipe")
		child, err := strconv.Atoi(strings.TrimSpace(output.String()))
		require.NoError(t, err)
		assert.False(t, isAlive(child), way)
	}
}

func TestKillEndsItsOwnTreeOnly(t *testing.T) {
	var trees []*Tree
	var children []int
	for _, way := range []string{"plain", "setsid", "setsid no-environment"} {
		cmd := game(way, "stay")
		children = append(children, firstPrintedID(t, cmd, func() error {
			tree, err := Start(cmd)
			trees = append(trees, tree)
			return err
		}))
	}
	for i, tree := range trees {
		assert.True(t, isAlive(children[i]))
		tree.Kill()
		require.ErrorContains(t, tree.Wait(), "killed")
		assert.False(t, isAlive(children[i]))
	}
}

func TestAKilledRunLeavesNothingAndSparesOthers(t *testing.T) {
	other := game("run plain", "stay")
	spared := firstPrintedID(t, other, other.Start)
	for _, way := range []string{"plain", "setsid", "daemon"} {
		temp, killed := t.TempDir(), game("run "+way, "stay")
		killed.Env, killed.SysProcAttr = append(os.Environ(), "TMPDIR="+temp), &syscall.SysProcAttr{Setpgid: true}
		child := firstPrintedID(t, killed, killed.Start)
		require.NoError(t, syscall.Kill(-killed.Process.Pid, syscall.SIGKILL))
		require.Error(t, killed.Wait())
		require.Eventually(t, func() bool {
			left, err := os.ReadDir(temp)
			return err == nil && len(left) == 0
		}, 20*time.Second, 5*time.Millisecond, way)
		assert.False(t, isAlive(child), way)
	}
	assert.True(t, isAlive(spared))
	require.NoError(t, other.Process.Kill())
	require.Error(t, other.Wait())
}

func TestFamilyHasEachProcessAndNoThreadAtAnyAge(t *testing.T) {
	cmd := game("setsid", "stay")
	var tree *Tree
	child := firstPrintedID(t, cmd, func() (err error) {
		tree, err = Start(cmd)
		return err
	})
	for _, age := range []time.Duration{0, time.Hour} {
		tree.family.started = time.Now().Add(-age)
		assert.ElementsMatch(t, []int{cmd.Process.Pid, child}, slices.Collect(maps.Keys(tree.family.living())), age)
	}
	tree.Kill()
	require.Error(t, tree.Wait())
	assert.False(t, isAlive(child))
}
