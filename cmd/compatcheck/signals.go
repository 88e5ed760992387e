package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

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
