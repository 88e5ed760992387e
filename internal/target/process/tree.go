// Package process runs a game so that nothing of it outlives its turn, or a run that is killed.
package process

import (
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// pipePatience bounds the wait for output from a descendant that could not be found.
const pipePatience = time.Second

// A Tree is a started command with all its descendants.
type Tree struct {
	cmd    *exec.Cmd
	family *family
	wait   func() error

	mutex  sync.Mutex
	killed bool // a second time, the ids might be another program's
}

var trees atomic.Int64 // how many have been started

// Start starts cmd apart from the caller's process group, so Ctrl-C does not
// reach it. The caller must call Wait, and Kill when it is interrupted.
func Start(cmd *exec.Cmd) (*Tree, error) {
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = pipePatience
	}
	startReaper()
	// The name is what differs, so that a tree inside a tree carries both marks.
	mark := fmt.Sprintf("%s%d=1", thisRun.variablePrefix(), trees.Add(1))
	cmd.Env = append(cmd.Environ(), mark)
	started, err := startFamily(cmd, mark)
	if err != nil {
		return nil, err
	}
	t := &Tree{cmd: cmd, family: started}
	t.wait = sync.OnceValue(t.reap)
	return t, nil
}

// Wait waits for the command to exit, ends what it left running, and returns
// what [exec.Cmd.Wait] does. It may be called more than once.
func (t *Tree) Wait() error { return t.wait() }

func (t *Tree) reap() error {
	if t.family.awaitExit() {
		t.Kill() // first, because descendants may hold the pipes that cmd.Wait drains
	}
	defer t.Kill()
	if err := t.cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// Kill ends the command and its descendants. It is safe at any time and from any goroutine.
func (t *Tree) Kill() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !t.killed {
		t.killed = true
		t.family.kill()
	}
}

// Allowance is how long a game may take over a save: the timeout, and as much again for each further 512 KB.
func Allowance(timeout time.Duration, saveBytes int) time.Duration {
	const step = 512 << 10
	return timeout * time.Duration(1+saveBytes/step)
}
