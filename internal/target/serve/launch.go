package serve

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A greeting is the first message on one of the ways that a game may answer by.
type greeting struct {
	hello *message
	err   error
	link  link
}

// A link is one way to talk to a game.
type link struct {
	from      *bufio.Reader
	to        io.Writer
	transport string
}

const readBuffer = 1 << 16

// start offers the game both its standard streams and a port, and goes on with the one that it greets by.
func (t *Target) start(ctx context.Context, coverage string) (*worker, error) {
	private, err := home.New(t.RealHome)
	if err != nil {
		return nil, t.cannotStart(err)
	}
	w := &worker{token: rand.Text(), home: private, log: &log{home: private, fences: make(chan struct{}, 1)}}
	w.faults = process.NewFaults(t.Faults)
	w.stdout, w.stdoutDrained = w.faults.Watching(&w.log.output), make(chan struct{}, 1)
	if w.stderr, err = process.NewTap("\x00"+w.token, w.log, w.faults); err != nil {
		private.Discard()
		return nil, t.cannotStart(err)
	}
	w.closeTap = sync.OnceFunc(w.stderr.Close)
	w.connected, w.disconnect = context.WithCancel(context.Background())
	greetings, port := make(chan greeting, 1), ""
	// Where there is no loopback, the standard streams may still do.
	if listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:0"); err == nil {
		defer func() { _ = listener.Close() }()
		port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
		go w.accept(listener, greetings)
	}
	cmd := exec.Command(t.program, process.FillIn(t.Command[1:], "{port}", port, "{token}", w.token)...) //nolint:noctx // the tree is killed by Stop
	cmd.Dir, cmd.Stderr = t.Dir, w.stderr.File
	cmd.Env = append(append(cmd.Environ(), private.Variables(t.Env)...), "COMPATCHECK_TOKEN="+w.token, "COMPATCHECK_PORT="+port, coverageVariable+"="+coverage)
	if w.Piped, err = process.StartPiped(cmd); err != nil {
		w.disconnect()
		w.closeTap()
		private.Discard()
		return nil, t.cannotStart(process.ExplainStart(t.program, err))
	}
	go w.readStdout(greetings)
	if err := w.awaitGreeting(ctx, greetings, t.Startup); err != nil {
		w.Stop()
		return nil, cmp.Or(ctx.Err(), t.cannotStart(w.withOutput(err)))
	}
	w.home.Started()
	w.meter, w.highWater = w.NewMeter(), w.HighWater()
	return w, nil
}

const (
	overStreams = "standard streams"
	overTCP     = "loopback TCP"
)

// readStdout stops at the game's first message. For a game that answers over TCP, there are none but those of [worker.drain].
func (w *worker) readStdout(greetings chan<- greeting) {
	streams := link{bufio.NewReaderSize(w.Out, readBuffer), w.In, overStreams}
	for {
		first, err := readMessage(streams.from, w.marker(), w.stdout)
		if err == nil && first.verb == verbDrain {
			offer(w.stdoutDrained, struct{}{})
			continue
		}
		if !errors.Is(err, io.EOF) {
			offer(greetings, greeting{first, err, streams})
		}
		return
	}
}

// offer drops a value that the channel has no room for.
func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// accept hears out only a connection that starts with the token.
func (w *worker) accept(listener net.Listener, greetings chan<- greeting) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		context.AfterFunc(w.connected, func() { _ = conn.Close() })
		go func() {
			from := bufio.NewReaderSize(conn, readBuffer)
			if first, _ := from.Peek(len(w.marker())); string(first) != w.marker() {
				_ = conn.Close()
				return
			}
			hello, err := readMessage(from, w.marker(), io.Discard)
			offer(greetings, greeting{hello, err, link{from, conn, overTCP}})
		}()
	}
}

func (w *worker) awaitGreeting(ctx context.Context, greetings <-chan greeting, allowance time.Duration) (err error) {
	select {
	case g := <-greetings:
		w.link = g.link
		if w.transport == overStreams {
			_ = w.ChildOut.Close()
		}
		if g.err != nil {
			return g.err
		}
		w.hello, err = readHello(g.hello)
		if err == nil {
			w.log.watchFor(w.hello.faults, w.marker())
		}
		return err
	case <-w.Ended:
		w.drain()
		return fmt.Errorf("it ended without saying hello (%s); the adapter's serve function has to be called, and must not return", w.Ending())
	case <-time.After(allowance):
		return fmt.Errorf("it did not say hello within %s; if it is only slow, raise target.startup, and otherwise check that it reaches the adapter's serve function and flushes what it writes", allowance)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *worker) withOutput(err error) error {
	if printed := strings.TrimSpace(w.log.String()); printed != "" {
		return fmt.Errorf("%w\nIt printed:\n%s", err, process.Excerpt(printed))
	}
	return err
}

func (t *Target) cannotStart(cause error) error {
	return fmt.Errorf("cannot start the serve command %q: %w", strings.Join(t.Command, " "), cause)
}
