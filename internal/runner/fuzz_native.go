package runner

import (
	"context"
	"time"

	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
)

// A nativeTest is a Go fuzz test that calls the harness.
type nativeTest struct {
	name  string
	scope Scope
}

func (c *campaign) nativeTests() (tests []nativeTest, err error) {
	if c.goGame == nil {
		return nil, nil
	}
	if c.options.Cases > 0 {
		c.skip("coverage-guided fuzzing", "", "Go's fuzzer cannot repeat a run; use --time in place of --cases")
		return nil, nil
	}
	for _, sort := range []struct {
		call, usualName string
		scope           Scope
	}{{"Fuzz", "FuzzLoad", LoadScope}, {"FuzzApply", "FuzzApply", ApplyScope}} {
		names, err := c.goGame.FuzzTests(sort.call)
		switch {
		case err != nil:
			return nil, err
		case len(c.Seeds(sort.scope, false)) == 0:
		case len(names) == 0:
			c.skip("coverage-guided fuzzing", "", "add to the package's tests: func %s(f *testing.F) { harness.%s(f, game) }", sort.usualName, sort.call)
		default:
			tests = append(tests, nativeTest{names[0], sort.scope})
		}
	}
	return tests, nil
}

func (c *campaign) searchNatively(ctx context.Context, tests []nativeTest, each time.Duration) (err error) {
	c.Progress("building " + c.config.Target.Go + " with coverage")
	engine, err := c.goGame.BuildFuzzer(ctx)
	if err != nil {
		return err
	}
	orders := fuzz.Orders{Config: c.config.Path, Kind: c.config.Kind, Only: c.Only, GoOn: true}
	if orders.Settled, err = c.Excused(ctx); err != nil {
		return err
	}
	inbox, err := fuzz.NewInbox()
	if err != nil {
		return err
	}
	defer inbox.Remove()
	for i := 0; i < len(tests) && err == nil && ctx.Err() == nil; i++ {
		err = c.drive(ctx, engine, tests[i], inbox, orders, each)
	}
	return err
}

// drive starts Go's fuzzer again whenever the game takes it down, and every few minutes, so that the corpus is trimmed.
func (c *campaign) drive(ctx context.Context, engine *gotarget.Fuzzer, test nativeTest, inbox fuzz.Inbox, orders fuzz.Orders, limit time.Duration) error {
	const shortest, longest, mostDeadly = time.Second, 10 * time.Minute, 4096
	tell, deadline := c.begin(test.name), time.Now().Add(limit)
	var before, total int64
	judged := map[string]bool{}
	round := gotarget.Round{Test: test.name, Cache: c.corpus.Shelves(c.config.Kind), Env: []string{fuzz.InboxVariable + "=" + string(inbox)}, Jobs: c.Jobs}
	round.Progress = func(executions int64) {
		total = before + executions
		// What has failed is looked at as it comes, so that the count of findings is live. Errors come again below.
		_ = c.hearInbox(ctx, test.scope, inbox, judged, false)
		tell(total)
	}
	for goesOn := true; goesOn; goesOn = time.Until(deadline) >= shortest && ctx.Err() == nil {
		if err := inbox.Order(orders); err != nil {
			return err
		}
		clear(judged)
		before, round.Time = total, min(max(time.Until(deadline), shortest), longest)
		died, err := engine.Run(ctx, round)
		if err == nil {
			err = c.hearInbox(context.WithoutCancel(ctx), test.scope, inbox, judged, died)
		}
		tell(total)
		if err != nil {
			return err
		}
		for _, left := range inbox.Suspects().Read() {
			if died && left.WasInHand() && len(orders.Deadly) < mostDeadly {
				orders.Deadly = append(orders.Deadly, fuzz.Digest(left.Marshal()))
			}
		}
		c.corpus.Trim()
	}
	return nil
}

// HearInbox judges, in worker processes, all that the processes of Go's fuzzer have left.
func (z *Fuzzer) HearInbox(ctx context.Context, scope Scope, inbox fuzz.Inbox) error {
	return z.hearInbox(ctx, scope, inbox, map[string]bool{}, true)
}

func (z *Fuzzer) hearInbox(ctx context.Context, scope Scope, inbox fuzz.Inbox, judged map[string]bool, inHandToo bool) error {
	const afterAllOthers = 1 << 39
	for _, left := range inbox.Suspects().Read() {
		if judged[left.Name] || (left.WasInHand() && !inHandToo) {
			continue
		}
		if s := z.specimenOf(ctx, scope, left.Input); s != nil {
			if _, err := z.try(ctx, s, afterAllOthers); err != nil {
				return err
			}
		}
		judged[left.Name] = true
	}
	return nil
}

// A Try is an input that has been made into a case.
type Try struct {
	fuzzer   *Fuzzer
	specimen *specimen
}

// Prepare returns nil for an input that stands for no case.
func (z *Fuzzer) Prepare(ctx context.Context, scope Scope, in fuzz.Input) *Try {
	if s := z.specimenOf(ctx, scope, in); s != nil {
		return &Try{z, s}
	}
	return nil
}

// Survives gives the case to the game alone, with no oracle. It calls mark just before the game's part.
func (t *Try) Survives(game *gotarget.Local, mark func()) bool {
	switch s := t.specimen; {
	case s.attempt.Object != "":
		return game.Apply(s.Moves, s.attempt.Object, s.attempt.Text, mark)
	case s.way == carriedEntry && !s.file.IsFolder():
		return game.Carry(s.file, mark)
	case s.way != carriedEntry && s.file != nil:
		return game.Resave(s.file, mark)
	case s.way == intactCase:
		mark()
		return true
	}
	mark()
	return false // the game could not even write it
}

// Judge puts the case to its oracle. It returns the message of each error that no earlier case has shown, by its cause.
func (t *Try) Judge(ctx context.Context) (map[string]string, error) {
	fresh, err := t.fuzzer.try(ctx, t.specimen, 0)
	messages := map[string]string{}
	for _, s := range fresh {
		messages[causeOf(s.failure)] = string(s.failure.Rule) + ": " + s.failure.Message
	}
	return messages, err
}
