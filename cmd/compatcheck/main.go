// Command compatcheck proves that a game's old saves still load.
package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/compatcheck/compatcheck/internal/demo"
)

const (
	exitFindings  = 1
	exitCannotRun = 2
)

// gcPercent trades memory for time, as a run makes many values and keeps few.
const gcPercent = 300

// These end a command that has printed its result, and only choose the exit code.
var (
	errFindings = errors.New("errors were found")
	errReported = errors.New("something could not run")
)

func main() {
	demo.ServeIfWorker()
	os.Exit(execute())
}

func execute() int {
	ctx := untilSignal()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	app := newApp()
	err := app.root().ExecuteContext(ctx)
	app.progress.Clear()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, errReported):
		return exitCannotRun
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	}
	app.fail(err)
	return exitCannotRun
}

// stampedVersion is set by the linker in a release's archives.
var stampedVersion string

func version() string {
	var module string
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return cmp.Or(stampedVersion, module, "(devel)")
}

// sameRequest is how far apart two signals may be and still count as one.
// The timeout command, for one, signals the process and then its whole group.
const sameRequest = 200 * time.Millisecond

// untilSignal returns a context that the first signal cancels. A second ends the process.
// The game is in a process group of its own, so a signal reaches it only through the context.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// A log that has gone away is to fail a write, and not to end the run before its files are written.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		first := time.Now()
		cancel()
		for range signals {
			if time.Since(first) > sameRequest {
				os.Exit(exitCannotRun)
			}
		}
	}()
	return ctx
}
