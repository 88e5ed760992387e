// Package native runs a Go game under Go's own fuzzer.
//
// A fuzz test is run by several processes. One coordinates, and alone reports and stores findings.
// Those that it starts have the game in them, where its coverage is counted, and may die of it.
package native

import (
	"context"
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/project/testlog"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/launch"
)

// A Test is a fuzz test of a game.
type Test struct {
	Game worker.Game
	// Applies chooses Apply, and not the loader.
	Applies bool
	// Dir is the test's package.
	Dir    string
	Config func() (*config.Config, error)
}

// A session is a test in one process.
type session struct {
	Test
	f      *testing.F
	scope  search.Scope
	inbox  fuzz.Inbox
	orders fuzz.Orders
	target *gotarget.Target
	fuzzer *search.Fuzzer

	realHome bool
	home     *home.Home // of a fuzzing process
}

// Run is the body of a fuzz test.
func Run(f *testing.F, test Test) {
	f.Helper()
	if worker.IsWorker() {
		worker.Serve(test.Game)
		f.SkipNow()
	}
	s := &session{Test: test, f: f, scope: search.LoadScope, inbox: fuzz.Inbox(os.Getenv(fuzz.InboxVariable))}
	s.must(s.open(f.Context()))
	if test.Applies {
		s.scope = search.ApplyScope
	}
	switch {
	case test.Applies && !s.fuzzer.CanApply():
		f.Fatal("compatcheck: FuzzApply needs Game.Start, with Live.Objects, Live.Capture and Live.Apply")
	case len(s.fuzzer.Seeds(s.scope, true)) == 0:
		f.Fatal("compatcheck: there is no save or entry to start from; `compatcheck check` lists what is missing")
	case isFuzzingProcess():
		s.work()
	case isBeingFuzzed(f):
		s.coordinate()
	default:
		s.runSeeds()
	}
}

func flagValue(name string) string {
	if f := flag.Lookup(name); f != nil {
		return f.Value.String()
	}
	return ""
}

func isFuzzingProcess() bool { return flagValue("test.fuzzworker") == "true" }

func isBeingFuzzed(f *testing.F) bool {
	pattern := flagValue("test.fuzz")
	matches, _ := regexp.MatchString(pattern, f.Name())
	return pattern != "" && matches
}

func (s *session) must(err error) {
	s.f.Helper()
	if err != nil {
		s.f.Fatal(testlog.Message(s.config, err))
	}
}

func (s *session) open(ctx context.Context) (err error) {
	if s.inbox != "" {
		if s.orders, err = s.inbox.Orders(); err != nil {
			return err
		}
	}
	cfg, err := s.config()
	if err != nil {
		return err
	}
	s.realHome = cfg.Target.RealHome
	if isFuzzingProcess() && !s.realHome {
		if s.home, err = s.ownHome(); err != nil {
			return err
		}
	}
	if s.target, err = launch.Self(ctx, cfg, s.f.Name(), s.Dir); err != nil {
		return err
	}
	p, err := project.OpenWith(ctx, cfg, s.target)
	if err != nil {
		return err
	}
	s.f.Cleanup(func() { _ = p.Close() }) // only a temporary folder could stay
	s.fuzzer, err = search.NewFuzzer(ctx, p, run.Options{Only: s.orders.Only, ReplayCommand: func(id string) string { return "compatcheck replay " + id }})
	return err
}

func (s *session) config() (*config.Config, error) {
	if s.orders.Config == "" {
		return s.Config()
	}
	cfg, err := config.Load(s.orders.Config)
	if err != nil {
		return nil, err
	}
	kinds, err := cfg.Choose(strings.Fields(s.orders.Kind))
	if err != nil {
		return nil, err
	}
	return kinds[0], nil
}

func (s *session) fuzz(withIntact bool, try func(*testing.T, fuzz.Input)) {
	for _, seed := range s.fuzzer.Seeds(s.scope, withIntact) {
		s.f.Add(seed.Arguments()...)
	}
	s.f.Fuzz(func(t *testing.T, plan, focus, a, b, c, d, e, f, g, h string) {
		try(t, fuzz.Input{Plan: plan, Focus: focus, Lanes: [8]string{a, b, c, d, e, f, g, h}})
	})
}

// runSeeds has the game in worker processes, as the gate does, so that nothing can end the tests.
func (s *session) runSeeds() {
	s.f.Helper()
	s.fuzz(true, func(t *testing.T, in fuzz.Input) {
		t.Helper()
		if try := s.fuzzer.Prepare(t.Context(), s.scope, in); try != nil {
			if _, err := try.Judge(t.Context()); err != nil {
				t.Fatal(testlog.Message(s.config, err))
			}
		}
	})
	s.report()
}

func (s *session) coordinate() {
	s.f.Helper()
	// Go would spend up to a minute shortening each input that reaches new code. Findings are shrunk by their structure.
	chosen := false
	flag.Visit(func(f *flag.Flag) { chosen = chosen || f.Name == "test.fuzzminimizetime" })
	if !chosen {
		s.must(flag.Set("test.fuzzminimizetime", "0x"))
	}
	if s.orders.GoOn {
		s.fuzz(false, nil) // whoever gave the orders reports
		return
	}
	settled, err := s.fuzzer.Excused(s.f.Context())
	s.must(err)
	s.inbox, err = fuzz.NewInbox()
	s.must(err)
	s.f.Cleanup(s.inbox.Remove)
	s.must(s.inbox.Order(fuzz.Orders{Settled: settled}))
	s.f.Setenv(fuzz.InboxVariable, string(s.inbox))
	if !s.realHome {
		_, err = s.enterHome(s.f.Setenv)
		s.must(err)
	}
	s.fuzz(false, nil)
	if s.f.Failed() {
		s.must(s.fuzzer.JudgeInbox(s.f.Context(), s.scope, s.inbox))
		s.report()
	}
}

func (s *session) report() {
	s.f.Helper()
	testlog.Result(s.f, s.config, s.fuzzer.Conclude(s.f.Context()))
}
