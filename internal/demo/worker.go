package demo

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"runtime/debug"
	"strings"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"

	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/gotarget"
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
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(2)
		}
		planted = append(planted, bug)
	}
	build := bugs.Build(planted...)
	load := func(data []byte) (game.World, error) {
		debug.SetMaxStack(smallStack)
		return build.Load(data)
	}
	serve(game.Version, build.Save, load, map[string]any{"sword": game.Sword{}, "flask": game.Flask{}})
}

// floats are given by hand, as a type that writes itself is known only by example.
var floats = gen.OneConstOf(game.Float(0), game.Float(61.5), game.Float(3600), game.Float(math.Inf(1)), game.Float(math.NaN()))

func serve[T any](version int, save func(T) ([]byte, error), load func([]byte) (T, error), types map[string]any) {
	gotarget.Serve(gotarget.Game{
		Type: reflect.TypeFor[T](), Version: version, Types: types,
		Generators: map[reflect.Type]gopter.Gen{reflect.TypeFor[game.Float](): floats},
		Save:       func(state any) ([]byte, error) { return save(state.(T)) },
		Load:       func(data []byte) (any, error) { return load(data) },
	})
}
