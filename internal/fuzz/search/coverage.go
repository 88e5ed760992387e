package search

import (
	"context"
	"time"

	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/target"
)

// A fuzzTest is a test of the game's that calls the harness.
type fuzzTest struct {
	name  string
	scope Scope
}

// fuzzTests takes a nil game for one that has none.
func (c *campaign) fuzzTests(game target.Fuzzable) (tests []fuzzTest, err error) {
	if game == nil {
		return nil, nil
	}
	if c.options.Cases > 0 {
		c.runner.Notes.Skip("coverage-guided fuzzing", "", "Go's fuzzer cannot repeat a run; use --time in place of --cases")
		return nil, nil
	}
	for _, sort := range []struct {
		call, usualName string
		scope           Scope
	}{{"Fuzz", "FuzzLoad", LoadScope}, {"FuzzApply", "FuzzApply", ApplyScope}} {
		names, err := game.FuzzTests(sort.call)
		switch {
		case err != nil:
			return nil, err
		case len(c.fuzzer.Seeds(sort.scope, false)) == 0:
		case len(names) == 0:
			c.runner.Notes.Skip("coverage-guided fuzzing", "", "add to the package's tests: func %s(f *testing.F) { harness.%s(f, game) }", sort.usualName, sort.call)
		default:
			tests = append(tests, fuzzTest{names[0], sort.scope})
		}
	}
	return tests, nil
}

func (c *campaign) searchByCoverage(ctx context.Context, game target.Fuzzable, tests []fuzzTest, each time.Duration) (err error) {
	cfg := c.runner.Project.Config
	c.runner.Progress("building the game with coverage")
	engine, err := game.BuildFuzzer(ctx)
	if err != nil {
		return err
	}
	orders := fuzz.Orders{Config: cfg.Path, Kind: cfg.Kind, Only: c.runner.Only, GoOn: true}
	if orders.Settled, err = c.fuzzer.Excused(ctx); err != nil {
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

// drive starts the engine again whenever the game takes it down, and every few minutes, so that the corpus is trimmed.
func (c *campaign) drive(ctx context.Context, engine target.FuzzEngine, test fuzzTest, inbox fuzz.Inbox, orders fuzz.Orders, limit time.Duration) error {
	const shortest, longest, mostDeadly = time.Second, 10 * time.Minute, 4096
	tell, deadline := c.begin(test.name), time.Now().Add(limit)
	var before, total int64
	judged := map[string]bool{}
	round := target.FuzzRound{Test: test.name, Cache: c.shelves(), Env: []string{fuzz.InboxVariable + "=" + string(inbox)}, Jobs: c.runner.Jobs}
	round.Progress = func(executions int64) {
		total = before + executions
		// What has failed is looked at as it comes, so that the count of findings is live. Errors come again below.
		_ = c.fuzzer.judgeInbox(ctx, test.scope, inbox, judged, false)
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
			err = c.fuzzer.judgeInbox(context.WithoutCancel(ctx), test.scope, inbox, judged, died)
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

// JudgeInbox judges, in worker processes, all that the engine's processes have left.
func (z *Fuzzer) JudgeInbox(ctx context.Context, scope Scope, inbox fuzz.Inbox) error {
	return z.judgeInbox(ctx, scope, inbox, map[string]bool{}, true)
}

func (z *Fuzzer) judgeInbox(ctx context.Context, scope Scope, inbox fuzz.Inbox, judged map[string]bool, inHandToo bool) error {
	const afterAllOthers = 1 << 39
	for _, left := range inbox.Suspects().Read() {
		if judged[left.Name] || (left.WasInHand() && !inHandToo) {
			continue
		}
		if c := z.caseOf(ctx, scope, left.Input); c != nil {
			if _, err := z.try(ctx, c, afterAllOthers); err != nil {
				return err
			}
		}
		judged[left.Name] = true
	}
	return nil
}
