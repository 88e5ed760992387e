package serve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// grace is how long a game that has closed its end has to finish dying.
const grace = 2 * time.Second

// A worker is our end of one game process.
type worker struct {
	link
	*process.Piped
	home   *home.Home
	token  string
	hello  *hello
	log    *log
	buffer []byte
	broken bool

	// faults are the user's. The adapter's own are the log's.
	faults        *process.Faults
	stderr        *process.Tap
	closeTap      func()
	stdout        io.Writer
	stdoutDrained chan struct{}

	meter *process.Meter
	// highWater gauges the memory of the processes that there were at the hello.
	highWater func() int64
	// connected ends when the worker is stopped, which closes the game's connections.
	connected  context.Context //nolint:containedctx // it lasts as long as the worker
	disconnect context.CancelFunc
}

// marker starts each message. An engine that prints its arguments or its environment shows the token without the @.
func (w *worker) marker() string { return "@" + w.token + " " }

// Usable reports whether the game is running, and in step with its requests.
func (w *worker) Usable() bool { return !w.broken && !w.HasEnded() }

// Reset puts the game's home back as it was at the hello. It fails for a game that has leaked too much.
func (w *worker) Reset() error { return errors.Join(w.meter.Settle(), w.home.Reset()) }

// Stop ends the game's whole process tree, and removes its home.
func (w *worker) Stop() {
	w.Piped.Stop()
	w.stderr.Drain()
	w.closeTap()
	w.disconnect()
	w.home.Discard()
}

// verbDrain is a message that compatcheck sends itself, down the game's standard output.
const verbDrain = "drain"

// drain waits for all that the game has printed, and returns its first line that the user has said means a fault.
func (w *worker) drain() (fault string) {
	if _, err := w.ChildOut.WriteString(w.marker() + verbDrain + "\n"); err == nil {
		select {
		case <-w.stdoutDrained:
		case <-time.After(grace):
		}
	}
	return w.home.Hide(w.stderr.Drain())
}

// An answer is how a game met one message.
type answer struct {
	*message
	status         target.Status
	reason, output string
	exhausted      bool
	// ended means that the crash took the game's process with it.
	ended bool
}

var statuses = map[string]target.Status{"ok": target.Loaded, "refused": target.Refused, "recovered": target.Recovered, "crashed": target.Crashed}

var errOutOfTime = errors.New("out of time")

// ask returns an error if the adapter, and not the game, is at fault.
func (w *worker) ask(ctx context.Context, request *message, timeout time.Duration) (answer, error) {
	allowance := process.Allowance(timeout, request.size())
	timed, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer w.AfterTurn(allowance, func() { cancel(errOutOfTime) })()
	spare := context.AfterFunc(timed, w.Stop)
	reply, err := w.exchange(request)
	w.broken = !spare() || err != nil
	switch {
	case ctx.Err() != nil:
		return answer{}, ctx.Err()
	case err == nil:
		return w.interpret(request, reply)
	case errors.Is(context.Cause(timed), errOutOfTime):
		return answer{message: &message{}, status: target.Hung, reason: fmt.Sprintf("no answer after %s", allowance), output: w.log.String()}, nil
	case errors.Is(err, errGarbled):
		return answer{}, w.withOutput(fmt.Errorf("in the reply to %s, %w", request.verb, err))
	}
	return w.death(err), nil
}

func (w *worker) exchange(request *message) (*message, error) {
	w.log.output.Reset()
	w.buffer = request.appendTo(w.buffer[:0], w.marker())
	if _, err := w.to.Write(w.buffer); err != nil {
		return nil, err
	}
	return readMessage(w.from, w.marker(), w.stdout)
}

func (w *worker) interpret(request, reply *message) (answer, error) {
	a := answer{message: reply, status: statuses[reply.verb], reason: process.Message(w.home.Hide(reply.text("reason")))}
	if a.status == "" {
		w.broken = true
		said := strings.TrimSuffix(": "+a.reason, ": ")
		return a, fmt.Errorf("the adapter replied to %s with %.40q%s; a reply is ok, refused, recovered or crashed", request.verb, reply.verb, said)
	}
	if w.hello.faults != nil {
		fault, inStep := w.log.firstFault(grace)
		w.broken = w.broken || !inStep
		if fault != "" {
			a.status, a.reason = target.Crashed, fault
		}
	}
	if a.status != target.Loaded {
		w.stderr.Drain()
		a.output = cmp.Or(process.Bounded(w.home.Hide(reply.text("trace"))), w.log.String())
	}
	return a, nil
}

func (w *worker) death(readError error) answer {
	how, ended := "the game closed its connection", false
	select {
	case <-w.Ended:
		how, ended = "the process ended: "+w.Ending(), true
	case <-time.After(grace):
	}
	if errors.Is(readError, io.ErrUnexpectedEOF) {
		how += ", in the middle of its reply"
	}
	w.drain()
	printed := w.log.String()
	how = process.WithCause(how, process.Cause(printed))
	return answer{message: &message{}, status: target.Crashed, reason: how, output: printed, ended: ended}
}

// A log is what a game prints. Some engines report an error there and carry on.
type log struct {
	output process.Output
	home   *home.Home

	mutex  sync.Mutex
	faults []string
	fence  string
	line   []byte // as far as it has come
	fault  string
	fences chan struct{}
}

func (l *log) watchFor(faults []string, fence string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.faults, l.fence = faults, strings.TrimSpace(fence)
}

func (l *log) Write(p []byte) (int, error) {
	const longestLine = 4 << 10
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.faults == nil {
		return l.output.Write(p)
	}
	for part := range bytes.Lines(p) {
		l.line = append(l.line, part...)
		if part[len(part)-1] == '\n' || len(l.line) > longestLine {
			l.endLine()
		}
	}
	return len(p), nil
}

func (l *log) endLine() {
	line := l.line
	l.line = l.line[:0]
	if bytes.Contains(line, []byte(l.fence)) {
		offer(l.fences, struct{}{})
		return
	}
	for _, fault := range l.faults {
		if l.fault == "" && bytes.Contains(line, []byte(fault)) {
			l.fault = process.Cause(l.home.Hide(string(bytes.TrimSpace(line))))
		}
	}
	_, _ = l.output.Write(line)
}

// firstFault waits for the line that the game prints before each reply, since what it printed travels apart from that reply.
func (l *log) firstFault(patience time.Duration) (fault string, inStep bool) {
	select {
	case <-l.fences:
		inStep = true
	case <-time.After(patience):
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	fault, l.fault = l.fault, ""
	return fault, inStep
}

func (l *log) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.home.Hide(l.output.String() + strings.ToValidUTF8(string(l.line), "\uFFFD"))
}
