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
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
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

// A worker is the parent's end of one process.
type worker struct {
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

// A result is how a request ended.
type result struct {
	*message
	saving bool
	state  schema.Value
	saved  *message
	steps  [][]byte
	output string
}

// take notes a reply, and reports whether it is the last.
func (r *result) take(reply *message) (last bool) {
	r.message = reply
	switch reply.kind {
	case saving:
		r.saving, r.state = true, reply.value
	case saved:
		r.saved = reply
	case stepped:
		r.steps = append(r.steps, reply.data)
	default:
		return true
	}
	return false
}

func (c command) start(ctx context.Context) (*worker, error) {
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
	if err == nil && r.kind != ready {
		err = fmt.Errorf("%s did not reach harness.Check when run alone (%s)\n%s", c.test, r.text, strings.TrimSpace(w.output.String()))
	}
	if err == nil && r.text != protocol {
		err = fmt.Errorf("%s was built with a later compatcheck than this one (it speaks protocol %q, and not %q); update the compatcheck command", c.test, r.text, protocol)
	}
	if err != nil {
		w.Stop()
		return nil, err
	}
	private.Started()
	return w, nil
}

// launch makes its own pipes, as those of exec.Cmd close when the process ends, with replies unread.
func (c command) launch(h *home.Home) (*worker, error) {
	childIn, in, errIn := os.Pipe()
	out, childOut, errOut := os.Pipe()
	defer closeAll(childIn, childOut)
	widen(childIn, childOut)
	word := rand.Text()
	w := &worker{home: h, in: in, out: out, replies: bufio.NewReaderSize(out, 1<<16), output: process.NewOutput(), marker: "\x00" + word, ended: make(chan struct{})}

	cmd := exec.Command(c.program, "-test.run="+runPattern(c.test)) //nolint:noctx // the tree is killed by stop
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.dir, childIn, childOut, w.output
	cmd.Env = append(append(cmd.Environ(), c.environment(h)...), workerVariable+"="+word, "GOTRACEBACK=single")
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
func (w *worker) Usable() bool {
	select {
	case <-w.ended:
		return false
	default:
		return w.isUsable
	}
}

// Reset puts the worker's home back as it was when the worker was ready.
func (w *worker) Reset() error { return w.home.Reset() }

// Stop ends the worker's whole process tree, and removes its home.
func (w *worker) Stop() {
	w.tree.Kill()
	<-w.ended
	closeAll(w.in, w.out)
	w.home.Discard()
}

var errOutOfTime = errors.New("out of time")

// await sends a request, if there is one, and reads replies up to the last.
func (w *worker) await(ctx context.Context, allowance time.Duration, request *message) (result, error) {
	timed, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(allowance+grace, func() { cancel(errOutOfTime) })
	defer deadline.Stop()
	spare := context.AfterFunc(timed, w.tree.Kill)
	r, err := w.exchange(request, func() { deadline.Reset(allowance + grace) })
	w.isUsable = spare() && err == nil && r.kind != crashed && r.kind != hung
	switch {
	case ctx.Err() != nil:
		return r, ctx.Err()
	case err == nil && (r.kind == crashed || r.kind == hung):
		r.output = trimTrace(goroutineWith(string(r.data), "(*server).serve"))
	case err == nil:
	case errors.Is(context.Cause(timed), errOutOfTime):
		r.message = &message{kind: hung, text: hangReason(allowance)}
	default:
		w.explainDeath(&r)
	}
	r.text = w.home.Hide(r.text)
	return r, nil
}

func (w *worker) exchange(request *message, afterStep func()) (r result, err error) {
	if request != nil {
		w.output.Reset()
		w.buffer = request.appendTo(w.buffer[:0], w.marker)
		if _, err := w.in.Write(w.buffer); err != nil {
			return r, err
		}
	}
	for {
		reply, err := readMessage(w.replies, w.marker, w.output)
		if err != nil || r.take(reply) {
			return r, err
		}
		if reply.kind != saving {
			afterStep()
		}
	}
}

func (w *worker) explainDeath(r *result) {
	select {
	case <-w.ended:
	case <-time.After(grace):
		w.Stop()
	}
	printed := w.home.Hide(w.output.String())
	r.message = &message{kind: crashed, text: fatalReason(printed, w.ending)}
	r.output = cmp.Or(trimTrace(goroutineWith(printed, "[running")), printed)
}
