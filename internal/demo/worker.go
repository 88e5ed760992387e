package demo

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
)

// A worker is started at a "test", and the demo's is named after its bugs: demo/panic/wrong-skip.
const workerName = "demo"

// smallStack is ample for this game, and makes an overflow quick.
const smallStack = 1 << 20

func testName(planted []bugs.Bug) string {
	name := workerName
	for _, bug := range planted {
		name += "/" + bug.Name
	}
	return name
}

// workerTest returns the parts of the name that this process was started at, if it is a worker.
func workerTest() []string {
	if !gotarget.IsWorker() || len(os.Args) != 2 {
		return nil
	}
	return strings.Split(strings.NewReplacer("-test.run=", "", "^", "", "$", "").Replace(os.Args[1]), "/")
}

// ServeIfWorker runs the game, and never returns, in a process that [Check]
// started. A program that calls Check must call this first.
func ServeIfWorker() {
	names := workerTest()
	if len(names) == 0 || names[0] != workerName {
		return
	}
	var planted []bugs.Bug
	for _, name := range names[1:] {
		bug, err := bugs.Named(name)
		exitOn(err)
		planted = append(planted, bug)
	}
	described, err := bugs.Game(planted...)
	exitOn(err)
	load := described.Load
	described.Load = func(data []byte) (any, error) {
		defer debug.SetMaxStack(debug.SetMaxStack(smallStack)) // or what follows a load would differ from a fresh worker's
		return load(data)
	}
	runtime.GOMAXPROCS(1) // the game has one thread, and idle ones would spin between requests
	gotarget.Serve(described)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}
