package harness

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/compatcheck/compatcheck/internal/fuzz/native"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/project/testlog"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/internal/target/launch"
	"github.com/compatcheck/compatcheck/reports"
)

// Check runs the gate, and fails the test if it finds an error.
//
// The game runs in copies of the test binary that are started again at this
// test, so whatever the test does before it calls Check is done in each.
// Each has a private home folder. go test does not cache the package's result, as it cannot see what they read.
// The history is in the folder "compat", unless a compatcheck.yaml says otherwise.
// COMPATCHECK_SEED and COMPATCHECK_CASES stand for the command's --seed and --cases.
func Check[T any](t testing.TB, game Game[T]) {
	t.Helper()
	game.mustBeWhole(t)
	if worker.IsWorker() {
		worker.Serve(game.untyped())
		t.SkipNow()
	}
	forbidCaching(t)
	result, err := check(t)
	if result != nil {
		testlog.Result(t, ownConfig, result)
	}
	if err != nil {
		t.Fatalf("%s", testlog.Message(ownConfig, err))
	}
}

// packageDir is where go test starts a test binary, whatever a test then changes to.
var packageDir, _ = os.Getwd()

func check(t testing.TB) (*reports.Result, error) {
	seed, seedErr := numberFromEnvironment("COMPATCHECK_SEED", "1")
	cases, casesErr := numberFromEnvironment("COMPATCHECK_CASES", "0")
	cfg, configErr := ownConfig()
	if err := errors.Join(seedErr, casesErr, configErr); err != nil {
		return nil, err
	}
	target, err := launch.Self(t.Context(), cfg, t.Name(), packageDir)
	if err != nil {
		return nil, err
	}
	p, err := project.OpenWith(t.Context(), cfg, target)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err := p.Close(); err != nil {
			t.Logf("compatcheck: cleaning up: %v", err)
		}
	}()
	return gate.Check(t.Context(), p, run.Options{
		Seed: seed, Cases: int(cases), ReplayCommand: func(id string) string { return "compatcheck replay " + id },
	})
}

func numberFromEnvironment(name, otherwise string) (int64, error) {
	n, err := strconv.ParseInt(cmp.Or(os.Getenv(name), otherwise), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%s must be a whole number, not %q", name, os.Getenv(name))
	}
	return n, nil
}

// ownConfig passes over a configuration further up that is about another game.
func ownConfig() (*config.Config, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	path, err := config.Find(dir)
	if errors.Is(err, config.ErrNotFound) {
		return config.Default(dir), nil
	}
	if err != nil {
		return nil, err
	}
	cfg, err := config.LoadInGame(path)
	if err != nil {
		return nil, err
	}
	return ownKind(cfg, dir)
}

// ownKind returns the kind of save whose Go target is the package in dir.
func ownKind(cfg *config.Config, dir string) (*config.Config, error) {
	kinds := cfg.Kinds()
	own := slices.DeleteFunc(slices.Clone(kinds), func(kind *config.Config) bool { return !names(kind, dir) })
	switch {
	case len(own) == 1:
		return own[0], nil
	case len(own) > 1:
		return nil, fmt.Errorf("%s: the kinds %s and %s both name this package as their Go target; give each a package of its own", cfg.Path, own[0].Kind, own[1].Kind)
	case cfg.Dir != dir:
		return config.Default(dir), nil
	case len(kinds) > 1:
		return nil, fmt.Errorf("%s: no kind names this package; give one target: {go: .}", cfg.Path)
	}
	return kinds[0], nil
}

// names reports whether the configuration's Go target, a folder or an import path, is the package in dir.
func names(cfg *config.Config, dir string) bool {
	inside, _ := filepath.Rel(cfg.Dir, dir)
	pkg := cfg.Target.Go
	asFolder := pkg != "" && filepath.Clean(pkg) == inside
	asImportPath := !strings.HasPrefix(pkg, ".") && strings.HasSuffix(pkg, "/"+filepath.ToSlash(inside))
	return asFolder || asImportPath
}

// forbidCaching keeps go test from storing the package's result.
//
// It would reuse one until a file or a variable in the test's log changes. That log cannot be made whole: it lacks what
// workers, init functions and C code read, and go test ignores files outside the module. A log with a wrong header is never used.
func forbidCaching(t testing.TB) {
	t.Helper()
	option := flag.Lookup("test.testlogfile")
	if option == nil || option.Value.String() == "" {
		return
	}
	if err := spoilHeader(option.Value.String()); err != nil {
		t.Fatalf("compatcheck: cannot keep go test from caching this result; run it with -count=1: %v", err)
	}
}

func spoilHeader(path string) error {
	// A line longer than the log's buffer gets the header written now, and not later over our mark.
	_ = os.Getenv(strings.Repeat("_", 16<<10))
	log, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = log.WriteString("!")
	return errors.Join(err, log.Close())
}

// Fuzz makes a fuzz test of the game's Save and Load, guided by their coverage.
//
//	func FuzzLoad(f *testing.F) { harness.Fuzz(f, game) }
//
// It starts from saves of every version. What stays valid must load with nothing lost, and
// the rest must be refused or repaired. A failure is printed and stored as [Check] does it.
// Without -fuzz, only the seeds run. As with Check, the test is started again in other processes.
func Fuzz[T any](f *testing.F, game Game[T]) {
	f.Helper()
	game.mustBeWhole(f)
	forbidCaching(f)
	native.Run(f, native.Test{Game: game.untyped(), Dir: packageDir, Config: ownConfig})
}

// FuzzApply is [Fuzz] for the entries that one game captures and another applies.
// It needs Game.Start, with Live.Objects, Live.Capture and Live.Apply.
func FuzzApply[T any](f *testing.F, game Game[T]) {
	f.Helper()
	game.mustBeWhole(f)
	forbidCaching(f)
	native.Run(f, native.Test{Game: game.untyped(), Applies: true, Dir: packageDir, Config: ownConfig})
}

func (g Game[T]) mustBeWhole(t testing.TB) {
	t.Helper()
	isFile := g.Save != nil && g.Load != nil
	isFolder := g.SaveFiles != nil || g.LoadFiles != nil
	if g.Version == nil || (!isFile && !isFolder) {
		t.Fatal("compatcheck: a Game needs a Version, a Save and a Load")
	}
}
