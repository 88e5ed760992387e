package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

const (
	// grace is how long a game that has closed its end has to finish dying.
	grace = 2 * time.Second
	// lastWords is how long what it printed has to arrive.
	lastWords = 50 * time.Millisecond
)

// A worker is our end of one game process.
type worker struct {
	link
	tree   *process.Tree
	home   *home.Home
	token  string
	hello  *hello
	log    *log
	buffer []byte
	broken bool
	// highWater gauges the memory of the processes that there were at the hello.
	highWater func() int64

	ended  chan struct{}
	ending error

	mutex   sync.Mutex
	closers []io.Closer
	closed  bool
}

// marker starts each message. An engine that prints its arguments or its environment shows the token without the @.
func (w *worker) marker() string { return "@" + w.token + " " }

func (w *worker) keep(closers ...io.Closer) {
	w.mutex.Lock()
	closed := w.closed
	w.closers = append(w.closers, closers...)
	w.mutex.Unlock()
	if closed {
		w.closeAll()
	}
}

func (w *worker) closeAll() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, c := range w.closers {
		_ = c.Close()
	}
	w.closers, w.closed = nil, true
}

// Usable reports whether the game is running, and in step with its requests.
func (w *worker) Usable() bool {
	select {
	case <-w.ended:
		return false
	default:
		return !w.broken
	}
}

// Reset puts the game's home back as it was at the hello.
func (w *worker) Reset() error { return w.home.Reset() }

// Stop ends the game's whole process tree, and removes its home.
func (w *worker) Stop() {
	w.tree.Kill()
	<-w.ended
	w.closeAll()
	w.home.Discard()
}

func (w *worker) howItEnded() string {
	if w.ending == nil {
		return "exit status 0"
	}
	return w.ending.Error()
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
	defer w.tree.AfterTurn(allowance, func() { cancel(errOutOfTime) })()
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
	return readMessage(w.from, w.marker(), w.log.output)
}

func (w *worker) interpret(request, reply *message) (answer, error) {
	a := answer{message: reply, status: statuses[reply.verb], reason: process.Cause(w.home.Hide(reply.text("reason")))}
	if a.status == "" {
		w.broken = true
		return a, fmt.Errorf("the adapter replied to %s with %.40q%s; a reply is ok, refused, recovered or crashed", request.verb, reply.verb, prefixed(": ", a.reason))
	}
	if w.hello.faults != nil {
		fault, inStep := w.log.firstFault(grace)
		w.broken = w.broken || !inStep
		if fault != "" {
			a.status, a.reason = target.Crashed, fault
		}
	}
	if a.status != target.Loaded {
		a.output = cmp.Or(bounded(w.home.Hide(reply.text("trace"))), w.log.String())
	}
	return a, nil
}

// bounded keeps both ends of a trace, which for a stack overflow has many megabytes.
func bounded(trace string) string {
	output := process.NewOutput()
	_, _ = output.Write([]byte(trace))
	return output.String()
}

func (w *worker) death(readError error) answer {
	how, ended := "the game closed its connection", false
	select {
	case <-w.ended:
		time.Sleep(lastWords)
		how, ended = "the process ended: "+w.howItEnded(), true
	case <-time.After(grace):
	}
	if errors.Is(readError, io.ErrUnexpectedEOF) {
		how += ", in the middle of its reply"
	}
	printed := w.log.String()
	if cause := process.Cause(printed); cause != "" {
		how = cause + " (" + how + ")"
	}
	return answer{message: &message{}, status: target.Crashed, reason: how, output: printed, ended: ended}
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
