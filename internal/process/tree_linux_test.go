package process

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"os/exec"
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
	if way := os.Args[2]; way != "none" {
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
	if way == "tree" {
		_, _ = Start(child)
	} else {
		_ = child.Start()
	}
	return child.Process.Pid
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

func TestGameDiesWithItsStarter(t *testing.T) {
	starter := game("tree", "stay")
	child := firstPrintedID(t, starter, starter.Start)
	require.NoError(t, starter.Process.Kill())
	require.Error(t, starter.Wait())
	assert.Eventually(t, func() bool { return !isAlive(child) }, 5*time.Second, 5*time.Millisecond)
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
