package gotarget

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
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
	builder            goTool // what built the program
	// scratch is for the temporary files of workers, which end without running their tests' cleanups.
	scratch string
	// borrowed means that another command's target removes that folder.
	borrowed bool
	env      []string
	realHome bool
	faults   []string
	suite    *suite // nil unless builder has built the program
	marked   *markedBuild
	// coverDir, if set, is where workers leave the counters of a build with -cover.
	coverDir string
}

// environment returns the variables of a process that has this home.
func (c command) environment(h *home.Home) (variables []string) {
	for _, name := range []string{"TMPDIR", "TMP", "TEMP", "GOTMPDIR"} {
		variables = append(variables, name+"="+c.scratch)
	}
	// Under -race a worker would otherwise report a race only as it ends, to nobody.
	variables = append(variables, "GORACE="+strings.TrimSpace(os.Getenv("GORACE")+" halt_on_error=1 atexit_sleep_ms=0"))
	return append(variables, h.Variables(c.env)...)
}

// A workerProcess is the parent's end of one process.
type workerProcess struct {
	*process.Piped
	home     *home.Home
	meter    *process.Meter
	replies  *bufio.Reader
	output   process.Output
	faults   *process.Faults
	stdout   io.Writer
	stderr   *process.Tap
	closeTap func()
	rules    string // the last that it has followed
	marker   string
	buffer   []byte
	isUsable bool
	covers   bool // it writes its coverage as it ends
}

var errOtherProtocol = errors.New("the game's compatcheck library is of another release than this command, and the two cannot work together")

func (c command) start(ctx context.Context) (*workerProcess, error) {
	private, err := home.New(c.realHome)
	if err != nil {
		return nil, err
	}
	word := rand.Text()
	w := &workerProcess{home: private, marker: protocol.Marker(word), faults: process.NewFaults(c.faults), covers: c.coverDir != ""}
	w.stdout = w.faults.Watching(&w.output)
	if w.stderr, err = process.NewTap(w.marker, &w.output, w.faults); err != nil {
		private.Discard()
		return nil, err
	}
	w.closeTap = sync.OnceFunc(w.stderr.Close)
	cmd := exec.Command(c.program, "-test.run="+runPattern(c.test)) //nolint:noctx // the tree is killed by Stop
	if w.covers {
		cmd.Args = append(cmd.Args, "-test.gocoverdir="+c.coverDir)
	}
	cmd.Dir, cmd.Stderr = c.dir, w.stderr.File
	cmd.Env = slices.Concat(cmd.Environ(), c.environment(private), []string{protocol.Variable + "=" + word, "GOTRACEBACK=single"})
	if w.Piped, err = process.StartPiped(cmd); err != nil {
		w.closeTap()
		private.Discard()
		return nil, fmt.Errorf("cannot start %s: %w", c.program, err)
	}
	_ = w.ChildOut.Close()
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
	w.meter = w.NewMeter()
	return w, nil
}

// Usable reports whether the worker is running, and its last request left it whole.
func (w *workerProcess) Usable() bool { return w.isUsable && !w.HasEnded() }

// Reset puts the worker's home back as it was when the worker was ready. It fails for one that has leaked too much.
func (w *workerProcess) Reset() error { return errors.Join(w.meter.Settle(), w.home.Reset()) }

// Stop ends the worker's whole process tree, and removes its home.
func (w *workerProcess) Stop() {
	if w.covers {
		_ = w.In.Close()
		select {
		case <-w.Ended:
		case <-time.After(grace):
		}
	}
	w.Piped.Stop()
	w.stderr.Drain()
	w.closeTap()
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
		sent := *request
		if sent.Rules == w.rules {
			sent.Rules = ""
		}
		w.buffer = sent.AppendTo(w.buffer[:0], w.marker)
		if _, err := w.In.Write(w.buffer); err != nil {
			return r, err
		}
	}
	var stepFaults []string
	r, err = readResponse(func() (*protocol.Message, error) {
		reply, err := protocol.Read(w.replies, w.marker, w.stdout)
		if err == nil && (reply.Kind == protocol.Saved || reply.Kind == protocol.Stepped) {
			afterStep()
		}
		if err == nil && reply.Kind == protocol.Stepped && request.Kind == protocol.AskPlay && request.Value.Bool() {
			stepFaults = append(stepFaults, w.stderr.AwaitMark())
		}
		return reply, err
	})
	r.stepFaults = stepFaults
	if request != nil && err == nil && request.Kind != protocol.AskIntroduction {
		w.rules = request.Rules
		if r.Kind == protocol.Failed {
			w.rules = "" // it may have failed to follow them
		}
	}
	return r, err
}

// awaitAndListen is [workerProcess.await] for a request whose log is read. A fault in it makes a crash of what went well.
func (w *workerProcess) awaitAndListen(ctx context.Context, request *protocol.Message) (response, error) {
	w.stderr.Drain()
	if request.Kind == protocol.AskPlay {
		request.Value = schema.Bool(true)
	}
	r, err := w.await(ctx, request.Allowance, request)
	if err != nil || r.Kind != protocol.Done {
		return r, err
	}
	fault := w.stderr.Drain()
	r.output = w.home.Hide(w.output.String())
	for i, printed := range r.stepFaults {
		for _, event := range r.steps[i].Events {
			if event.Phase == target.PhaseLog {
				w.faults.Note(event.Subject)
			}
		}
		if inStep := cmp.Or(w.faults.Take(), printed); inStep != "" && !r.steps[i].Refused {
			fault, r.steps = inStep, r.steps[:i]
			break
		}
	}
	if fault != "" {
		r.Message, r.saving = &protocol.Message{Kind: protocol.Crashed, Text: target.LoggedFault(w.home.Hide(fault))}, false
	}
	return r, nil
}

func (w *workerProcess) explainDeath(r *response) {
	select {
	case <-w.Ended:
	case <-time.After(grace):
		w.Stop()
	}
	w.stderr.Drain()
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
	if strings.Contains(output, "WARNING: DATA RACE") {
		return "the race detector has found a data race"
	}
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
