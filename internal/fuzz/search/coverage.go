package search

import (
	"context"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/gate/play"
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

// A Try is an input that has been made into a case.
type Try struct {
	fuzzer *Fuzzer
	made   *fuzzCase
}

// Prepare returns nil for an input that stands for no case.
func (z *Fuzzer) Prepare(ctx context.Context, scope Scope, in fuzz.Input) *Try {
	if c := z.caseOf(ctx, scope, in); c != nil {
		return &Try{z, c}
	}
	return nil
}

// An InProcess game runs where the engine counts coverage. Each call reports whether the game survived, and calls mark just before the game's part.
type InProcess interface {
	Resave(save formats.Save, mark func()) bool
	Carry(save formats.Save, mark func()) bool
	Apply(actions []target.Step, id, entry string, mark func()) bool
}

// Survives gives the case to the game alone, with no oracle.
func (t *Try) Survives(game InProcess, mark func()) bool {
	switch c := t.made; {
	case c.attempt.Object != "":
		return game.Apply(play.Actions(c.Moves), c.attempt.Object, c.attempt.Text, mark)
	case c.strategy == carriedEntry && !c.given.IsFolder():
		return game.Carry(c.given, mark)
	case c.strategy != carriedEntry && c.given != nil:
		return game.Resave(c.given, mark)
	}
	mark()
	return t.made.strategy == intactCase // else the game could not even write it
}

// Judge puts the case to its oracle. It returns the message of each error that no earlier case has shown, by its cause.
func (t *Try) Judge(ctx context.Context) (map[string]string, error) {
	fresh, err := t.fuzzer.try(ctx, t.made, 0)
	messages := map[string]string{}
	for _, f := range fresh {
		messages[f.Cause().Key()] = string(f.Rule) + ": " + f.Message
	}
	return messages, err
}
