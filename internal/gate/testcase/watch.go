package testcase

import (
	"context"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A watcher stands between an oracle and the target, and sees what holds for any check at no further run of the game.
type watcher struct {
	target.Target
	// times asks for the cost of the first plain load.
	times bool
	cost  *Cost
	// harm is the worst that a load did to its file.
	harm     target.Outcome
	listener func(target.Request, target.Outcome)
}

func (w *watcher) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	start := time.Now()
	outcome, err := w.Target.Run(ctx, request)
	isPlainLoad := request.Save != nil && request.Before == nil && !request.Fresh
	if w.times && isPlainLoad && w.cost == nil && outcome.Status == target.Loaded {
		w.cost = &Cost{Micros: time.Since(start).Microseconds(), Bytes: int64(request.Save.Size())}
	}
	if outcome.Input > w.harm.Input {
		w.harm = outcome
	}
	if w.listener != nil {
		w.listener(request, outcome)
	}
	return outcome, err
}

// gameFor returns the game to judge a case on.
func (r *Runner) gameFor(c Case) (*oracles.Game, *watcher) {
	game := *r.Game
	w := &watcher{Target: game.Target, listener: c.Listener, times: r.ForReport && (c.Check == RoundTrip || c.Check == Forward)}
	if !w.times { // a load is timed alone
		game.Reloader, _ = game.Target.(target.Reloader)
	}
	game.Target = w
	if r.Policy != nil {
		game.Excuse = func(f oracles.Failure) string { return r.Policy.Excuse(f, c.ID) }
	}
	if c.Unread != nil {
		// What the game makes of a save that cannot be read may be as unreadable, through no fault of its own.
		game.Describe = func(string) (*schema.Schema, formats.Format) { return nil, formats.Detect(nil) }
	}
	return &game, w
}
