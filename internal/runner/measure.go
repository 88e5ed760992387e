package runner

import (
	"context"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// A loadCost is what one save took to load and save again.
type loadCost struct {
	measured      bool
	micros, bytes int64
}

// A stopwatch times the first plain load that an oracle asks for, so that measuring costs no run of the game.
type stopwatch struct {
	oracles.Target
	cost *loadCost
}

func (s stopwatch) Run(ctx context.Context, request oracles.Request) (oracles.Outcome, error) {
	start := time.Now()
	request.Reload = false // a load is timed alone
	outcome, err := s.Target.Run(ctx, request)
	isPlainLoad := request.Save != nil && request.Before == nil && !request.Fresh
	if isPlainLoad && !s.cost.measured && outcome.Status == oracles.Loaded {
		*s.cost = loadCost{true, time.Since(start).Microseconds(), int64(request.Save.Size())}
	}
	return outcome, err
}

// gameFor returns the game to judge a trial on, and where the cost of its load will be.
func (r *run) gameFor(t trial) (*oracles.Game, *loadCost) {
	cost := &loadCost{}
	if !r.ForReport || t.check != checkRoundTrip && t.check != checkForward {
		return r.game, cost
	}
	timed := *r.game
	timed.Target = stopwatch{timed.Target, cost}
	return &timed, cost
}

func (r *run) addMeasurements(result *reports.Result) {
	for i, v := range r.versions {
		var micros, bytes []int64
		for _, cost := range r.tallies[v].costs {
			micros, bytes = append(micros, cost.micros), append(bytes, cost.bytes)
		}
		if len(micros) > 0 {
			result.Versions[i].Measured = &reports.Measured{Saves: len(micros), LoadMicros: spreadOf(micros), SaveBytes: spreadOf(bytes)}
		}
	}
}

// spreadOf takes percentiles by nearest rank, so each is a value that was measured.
func spreadOf(values []int64) reports.Spread {
	slices.Sort(values)
	percentile := func(p int) int64 { return values[(len(values)*p+99)/100-1] }
	return reports.Spread{Median: percentile(50), P99: percentile(99)}
}
