package runner

import (
	"context"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A loadCost is what one save took to load and save again.
type loadCost struct {
	measured      bool
	micros, bytes int64
}

// A watcher stands between an oracle and the target, and sees what holds for any check at no further run of the game.
type watcher struct {
	target.Target
	// times asks for the cost of the first plain load.
	times bool
	cost  loadCost
	// harm is the worst that a load did to its file.
	harm target.Outcome
}

func (w *watcher) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	start := time.Now()
	request.Reload = request.Reload && !w.times // a load is timed alone
	outcome, err := w.Target.Run(ctx, request)
	isPlainLoad := request.Save != nil && request.Before == nil && !request.Fresh
	if w.times && isPlainLoad && !w.cost.measured && outcome.Status == target.Loaded {
		w.cost = loadCost{true, time.Since(start).Microseconds(), int64(request.Save.Size())}
	}
	if outcome.Input > w.harm.Input {
		w.harm = outcome
	}
	return outcome, err
}

// gameFor returns the game to judge a trial on.
func (r *run) gameFor(t trial) (*oracles.Game, *watcher) {
	game := *r.game
	w := &watcher{Target: game.Target, times: r.ForReport && (t.check == checkRoundTrip || t.check == checkForward)}
	game.Target = w
	game.Excuse = func(f oracles.Failure) string { return r.excuses.excuse(f, t.id) }
	if t.unread != nil {
		// What the game makes of a save that cannot be read may be as unreadable, through no fault of its own.
		game.Describe = func(string) (*schema.Schema, formats.Format) { return nil, formats.Detect(nil) }
	}
	return &game, w
}
