package gotarget

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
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
	*process.Piped
	home     *home.Home
	replies  *bufio.Reader
	output   process.Output
	marker   string
	buffer   []byte
	isUsable bool
}

var errOtherProtocol = errors.New("the game's compatcheck library is of another release than this command, and the two cannot work together")

func (c command) start(ctx context.Context) (*workerProcess, error) {
	private, err := home.New(c.realHome)
	if err != nil {
		return nil, err
	}
	word := rand.Text()
	w := &workerProcess{home: private, marker: protocol.Marker(word)}
	cmd := exec.Command(c.program, "-test.run="+runPattern(c.test)) //nolint:noctx // the tree is killed by Stop
	cmd.Dir, cmd.Stderr = c.dir, &w.output
	cmd.Env = slices.Concat(cmd.Environ(), c.environment(private), []string{protocol.Variable + "=" + word, "GOTRACEBACK=single"})
	if w.Piped, err = process.StartPiped(cmd); err != nil {
		private.Discard()
		return nil, fmt.Errorf("cannot start %s: %w", c.program, err)
	}
	w.replies = bufio.NewReaderSize(w.Out, 1<<16)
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

// Usable reports whether the worker is running, and its last request left it whole.
func (w *workerProcess) Usable() bool { return w.isUsable && !w.HasEnded() }

// Reset puts the worker's home back as it was when the worker was ready.
func (w *workerProcess) Reset() error { return w.home.Reset() }

// Stop ends the worker's whole process tree, and removes its home.
func (w *workerProcess) Stop() {
	w.Piped.Stop()
	w.home.Discard()
}

var errOutOfTime = errors.New("out of time")

// await sends a request, if there is one, and reads replies up to the last.
func (w *workerProcess) await(ctx context.Context, allowance time.Duration, request *protocol.Message) (response, error) {
	timed, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(allowance+grace, func() { cancel(errOutOfTime) })
	defer deadline.Stop()
	spare := context.AfterFunc(timed, w.Kill)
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
		if _, err := w.In.Write(w.buffer); err != nil {
			return r, err
		}
	}
	return readResponse(func() (*protocol.Message, error) {
		reply, err := protocol.Read(w.replies, w.marker, &w.output)
		if err == nil && (reply.Kind == protocol.Saved || reply.Kind == protocol.Stepped) {
			afterStep()
		}
		return reply, err
	})
}

func (w *workerProcess) explainDeath(r *response) {
	select {
	case <-w.Ended:
	case <-time.After(grace):
		w.Stop()
	}
	printed := w.home.Hide(w.output.String())
	r.Message = &protocol.Message{Kind: protocol.Crashed, Text: fatalReason(printed, w.Ending())}
	r.output = cmp.Or(trimTrace(protocol.GoroutineWith(printed, "[running")), printed)
}

var (
	frameLines  = regexp.MustCompile(`(?m)^(\S.*)\([^()]*\)\r?\n\t(.*?:\d+)`)
	fatalLine   = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
	bottomFrame = regexp.MustCompile(`(?m)^(main\.main|testing\.tRunner)\(`)
	ourFrame    = regexp.MustCompile(`^(panic$|runtime[./]|testing\.|reflect\.)|/compatcheck/(harness|internal/target/(gotypes|gotarget(/(worker|protocol|study))?))\.`)
)

// fatalReason picks the runtime's own words from what a dead worker printed.
func fatalReason(output, ending string) string {
	if line := fatalLine.FindString(output); line != "" {
		return protocol.FirstLine(line)
	}
	reason := "the process ended: " + ending
	if cause := process.Cause(output); cause != "" {
		reason += ", after printing: " + cause
	}
	return protocol.FirstLine(reason)
}

// trimTrace keeps the frames of one goroutine that say something, each once:
// not the runtime's or ours, and without the addresses that differ from run to run.
func trimTrace(dump string) string {
	const innermost, outermost = 6, 8
	const serveFrame = "/internal/target/gotarget/worker.Serve"
	if !strings.Contains(dump, serveFrame) && bottomFrame.MatchString(dump) {
		// A long dump lacks its middle. If Serve was in that, the frames after the gap only started the worker.
		dump, _, _ = strings.Cut(dump, "\n… ")
	}
	var frames []string
	for _, match := range frameLines.FindAllStringSubmatch(dump, -1) {
		if strings.HasSuffix(match[1], serveFrame) {
			break // what is below started the worker
		}
		if frame := match[1] + "\n\t" + match[2]; !ourFrame.MatchString(match[1]) && !slices.Contains(frames, frame) {
			frames = append(frames, frame)
		}
	}
	if len(frames) > innermost+outermost {
		frames = slices.Concat(frames[:innermost], []string{"..."}, frames[len(frames)-outermost:])
	}
	return strings.Join(frames, "\n")
}
