package native

import (
	"context"
	"errors"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/project/testlog"
	"github.com/compatcheck/compatcheck/internal/target/home"
)

// gcPercent trades memory for time, as each input makes many values and keeps none.
const gcPercent = 400

// work is the life of a process that Go's fuzzer gives inputs to.
//
// Coverage is counted only while the game alone runs a case. The oracles come after, in a cleanup,
// for about a third of the time: an input that reaches new code is kept, and is then varied many times over.
func (s *session) work() {
	const headStart = 2 * time.Second // in which all is judged, the seeds above all
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	inHand, err := s.inbox.InHand()
	s.must(err)
	s.f.Cleanup(func() { _ = inHand.Close() })
	game, forget := s.target.MoveIn(s.Game, s.home), coverageReset(s.f)
	ctx, started, judging := s.f.Context(), time.Now(), time.Duration(0)
	s.fuzz(false, func(t *testing.T, in fuzz.Input) {
		t.Helper()
		file := in.Marshal()
		var try *search.Try
		if len(s.orders.Deadly) == 0 || !slices.Contains(s.orders.Deadly, fuzz.Digest(file)) {
			_, _ = inHand.WriteAt(file, 0) // without it, Go still keeps a deadly input
			try = s.fuzzer.Prepare(ctx, s.scope, in)
		}
		if try == nil {
			forget()
			return
		}
		survived := true
		t.Cleanup(func() {
			if now := time.Now(); !survived || judging < headStart+now.Sub(started)/3 {
				s.judge(ctx, t, try, in)
				judging += time.Since(now)
			}
		})
		survived = try.Survives(game, forget)
	})
}

func (s *session) judge(ctx context.Context, t *testing.T, try *search.Try, in fuzz.Input) {
	t.Helper()
	messages, err := try.Judge(ctx)
	for cause, message := range messages {
		if slices.Contains(s.orders.Settled, cause) {
			continue
		}
		err = errors.Join(err, s.inbox.Suspects().Keep(fuzz.Kept{Input: in, Name: fuzz.Digest([]byte(cause))}))
		if !s.orders.GoOn {
			t.Error(testlog.Message(s.config, message))
		}
	}
	if err != nil {
		t.Error(testlog.Message(s.config, err))
	}
}

// coverageReset returns the function with which package testing clears the counters before each input.
// It is not exported. If a release of Go moves it, the making of a case counts too, and fuzzing is only slower.
func coverageReset(f *testing.F) func() {
	holder := reflect.ValueOf(f)
	for _, name := range []string{"fstate", "deps"} {
		if holder.Kind() != reflect.Pointer || holder.IsNil() || holder.Elem().Kind() != reflect.Struct {
			return func() {}
		}
		holder = holder.Elem().FieldByName(name)
	}
	if holder.CanAddr() {
		if deps, ok := reflect.NewAt(holder.Type(), holder.Addr().UnsafePointer()).Elem().Interface().(interface{ ResetCoverage() }); ok {
			return deps.ResetCoverage
		}
	}
	return func() {}
}

// homeVariable tells a fuzzing process that has started again where its home is.
const homeVariable = "COMPATCHECK_FUZZ_HOME"

// enterHome gives this process, and those that it starts, a private home that goes with the inbox.
func (s *session) enterHome(setenv func(name, value string)) (dir string, err error) {
	dir, err = os.MkdirTemp(string(s.inbox), "home-")
	if err != nil {
		return "", err
	}
	private, err := home.In(dir)
	if err != nil {
		return "", err
	}
	for _, variable := range private.Variables(nil) {
		name, value, _ := strings.Cut(variable, "=")
		setenv(name, value)
	}
	return dir, nil
}

// ownHome gives a fuzzing process a home apart from the others'. Go starts them all with the same
// variables, which the game's init functions have read by now, so the process starts again where it can.
func (s *session) ownHome() (*home.Home, error) {
	if dir := os.Getenv(homeVariable); dir != "" {
		return home.At(dir), nil
	}
	dir, err := s.enterHome(func(name, value string) { _ = os.Setenv(name, value) })
	if err != nil {
		return nil, err
	}
	return home.At(dir), restart(s.Dir, homeVariable+"="+dir)
}
