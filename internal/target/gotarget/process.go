package gotarget

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

const (
	// startAllowance covers the game's init functions and its TestMain.
	startAllowance = time.Minute
	// grace is how long a worker has to report its own hang, with a trace, before it is killed.
	grace = 2 * time.Second
)

// A command starts the test that serves requests.
type command struct {
	program, test, dir string
	builder            goTool // what built the program
	// scratch is for the temporary files of workers, which end without running their tests' cleanups.
	scratch string
	// borrowed means that another command's target removes that folder.
	borrowed bool
	env      []string
	realHome bool
}

// environment returns the variables of a process that has this home.
func (c command) environment(h *home.Home) (variables []string) {
	for _, name := range []string{"TMPDIR", "TMP", "TEMP", "GOTMPDIR"} {
		variables = append(variables, name+"="+c.scratch)
	}
	return append(variables, h.Variables(c.env)...)
}

// A workerProcess is the parent's end of one process.
type workerProcess struct {
	tree     *process.Tree
	home     *home.Home
	in, out  *os.File
	replies  *bufio.Reader
	output   *process.Output
	marker   string
	buffer   []byte
	ended    chan struct{}
	ending   error
	isUsable bool
}

var errOtherProtocol = errors.New("the game's compatcheck library is of another release than this command, and the two cannot work together")

func (c command) start(ctx context.Context) (*workerProcess, error) {
	private, err := home.New(c.realHome)
	if err != nil {
		return nil, err
	}
	w, err := c.launch(private)
	if err != nil {
		private.Discard()
		return nil, fmt.Errorf("cannot start %s: %w", c.program, err)
	}
	r, err := w.await(ctx, startAllowance, nil)
	if err == nil && r.Kind != protocol.Ready {
		err = fmt.Errorf("%s did not reach harness.Check when run alone (%s)\n%s", c.test, r.Text, strings.TrimSpace(w.output.String()))
	}
	if err == nil && r.Text != protocol.Version {
		err = errOtherProtocol
	}
	if err != nil {
		w.Stop()
		return nil, err
	}
	private.Started()
	return w, nil
}

// launch makes its own pipes, as those of exec.Cmd close when the process ends, with replies unread.
func (c command) launch(h *home.Home) (*workerProcess, error) {
	childIn, in, errIn := os.Pipe()
	out, childOut, errOut := os.Pipe()
	defer closeAll(childIn, childOut)
	widen(childIn, childOut)
	word := rand.Text()
	w := &workerProcess{home: h, in: in, out: out, replies: bufio.NewReaderSize(out, 1<<16), output: process.NewOutput(), marker: protocol.Marker(word), ended: make(chan struct{})}

	cmd := exec.Command(c.program, "-test.run="+runPattern(c.test)) //nolint:noctx // the tree is killed by stop
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.dir, childIn, childOut, w.output
	cmd.Env = slices.Concat(cmd.Environ(), c.environment(h), []string{protocol.Variable + "=" + word, "GOTRACEBACK=single"})
	err := cmp.Or(errIn, errOut)
	if err == nil {
		w.tree, err = process.Start(cmd)
	}
	if err != nil {
		closeAll(in, out)
		return nil, err
	}
	go func() {
		w.ending = w.tree.Wait()
		close(w.ended)
	}()
	return w, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// Usable reports whether the worker is running, and its last request left it whole.
func (w *workerProcess) Usable() bool {
	select {
	case <-w.ended:
		return false
	default:
		return w.isUsable
	}
}

// Reset puts the worker's home back as it was when the worker was ready.
func (w *workerProcess) Reset() error { return w.home.Reset() }

// Stop ends the worker's whole process tree, and removes its home.
func (w *workerProcess) Stop() {
	w.tree.Kill()
	<-w.ended
	closeAll(w.in, w.out)
	w.home.Discard()
}

var errOutOfTime = errors.New("out of time")

// await sends a request, if there is one, and reads replies up to the last.
func (w *workerProcess) await(ctx context.Context, allowance time.Duration, request *protocol.Message) (response, error) {
	timed, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(allowance+grace, func() { cancel(errOutOfTime) })
	defer deadline.Stop()
	spare := context.AfterFunc(timed, w.tree.Kill)
	r, err := w.exchange(request, func() { deadline.Reset(allowance + grace) })
	wasSpared := spare()
	gaveUp := err == nil && (r.Kind == protocol.Crashed || r.Kind == protocol.Hung)
	w.isUsable = wasSpared && err == nil && !gaveUp
	switch {
	case ctx.Err() != nil:
		return r, ctx.Err()
	case gaveUp:
		r.output = trimTrace(protocol.GoroutineWith(string(r.Data), "(*server).serve"))
	case err == nil:
	case errors.Is(context.Cause(timed), errOutOfTime):
		r.Message = protocol.Timeout(allowance)
	default:
		w.explainDeath(&r)
	}
	r.Text = w.home.Hide(r.Text)
	return r, nil
}

func (w *workerProcess) exchange(request *protocol.Message, afterStep func()) (r response, err error) {
	if request != nil {
		w.output.Reset()
		w.buffer = request.AppendTo(w.buffer[:0], w.marker)
		if _, err := w.in.Write(w.buffer); err != nil {
			return r, err
		}
	}
	return readResponse(func() (*protocol.Message, error) {
		reply, err := protocol.Read(w.replies, w.marker, w.output)
		if err == nil && (reply.Kind == protocol.Saved || reply.Kind == protocol.Stepped) {
			afterStep()
		}
		return reply, err
	})
}

func (w *workerProcess) explainDeath(r *response) {
	select {
	case <-w.ended:
	case <-time.After(grace):
		w.Stop()
	}
	printed := w.home.Hide(w.output.String())
	r.Message = &protocol.Message{Kind: protocol.Crashed, Text: fatalReason(printed, w.ending)}
	r.output = cmp.Or(trimTrace(protocol.GoroutineWith(printed, "[running")), printed)
}
