// Command compatcheck proves that a game's old saves still load.
package main

import (
	"errors"
	"os"
	"runtime/debug"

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
