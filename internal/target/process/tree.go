// Package process runs a game so that nothing of it outlives its turn, or a run that is killed.
//
// On Linux and macOS a second process waits for the run to end, kills what is left, and removes the run's temporary folders. On
// macOS it misses a daemon that has also cleared its environment. On Windows the game is in a job object, which ends with the run,
// and a killed run's folders stay behind.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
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

// Run starts cmd, and waits for its tree. If the context ends first, it kills that and returns the context's error.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	tree, err := Start(cmd)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, tree.Kill)()
	err = tree.Wait()
	return cmp.Or(ctx.Err(), err)
}

// A Piped is a tree that takes requests on its standard input, and answers on its standard output.
type Piped struct {
	*Tree
	In, Out *os.File
	Ended   chan struct{} // closed once the tree has
	// ChildOut is the tree's own end of Out, which shows no end of file until this is closed.
	ChildOut *os.File
}

// StartPiped makes its own pipes, as those of exec.Cmd close when the process ends, with replies unread.
func StartPiped(cmd *exec.Cmd) (*Piped, error) {
	childIn, in, errIn := os.Pipe()
	out, childOut, errOut := os.Pipe()
	defer func() { _ = childIn.Close() }()
	widen(childIn, childOut)
	cmd.Stdin, cmd.Stdout = childIn, childOut
	p := &Piped{In: in, Out: out, ChildOut: childOut, Ended: make(chan struct{})}
	err := cmp.Or(errIn, errOut)
	if err == nil {
		p.Tree, err = Start(cmd)
	}
	if err != nil {
		_, _, _ = in.Close(), out.Close(), childOut.Close()
		return nil, err
	}
	go func() {
		_ = p.Wait() // Ending reports it
		close(p.Ended)
	}()
	return p, nil
}

// HasEnded does not wait.
func (p *Piped) HasEnded() bool { return isClosed(p.Ended) }

// Ending waits for the tree, and says how it ended.
func (p *Piped) Ending() string {
	if err := p.Wait(); p.cmd.ProcessState == nil {
		return err.Error()
	}
	return Ending(p.cmd.ProcessState)
}

// Stop ends the tree, and closes the pipes.
func (p *Piped) Stop() {
	p.Kill()
	<-p.Ended
	_, _, _ = p.In.Close(), p.Out.Close(), p.ChildOut.Close()
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// Allowance is how long a game may take over a save: the timeout, and as much again for each further 512 KB.
func Allowance(timeout time.Duration, saveBytes int) time.Duration {
	const step = 512 << 10
	return timeout * time.Duration(1+saveBytes/step)
}

// Build runs a game's build command in dir. If that fails, the error has what it printed.
func Build(ctx context.Context, command []string, dir string) error {
	failed := func(cause error) error {
		return fmt.Errorf("the build command %q failed: %w", strings.Join(command, " "), cause)
	}
	program, err := FindProgram(command[0], dir)
	if err != nil {
		return failed(err)
	}
	output := NewOutput()
	cmd := exec.Command(program, command[1:]...) //nolint:noctx // the whole tree is killed
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
	switch err := Run(ctx, cmd); {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case cmd.Process == nil:
		return failed(ExplainStart(program, err))
	default:
		return failed(fmt.Errorf("%w\n%s", err, Excerpt(output.String())))
	}
}

// FillIn returns the arguments with their placeholders replaced, each of which is followed by its value.
func FillIn(arguments []string, placeholders ...string) (filled []string) {
	replacer := strings.NewReplacer(placeholders...)
	for _, argument := range arguments {
		filled = append(filled, replacer.Replace(argument))
	}
	return filled
}
