package testcase

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A Runner makes and runs the cases of one run on one project.
type Runner struct {
	run.Options
	Project *project.Project
	// These are the project's.
	Game     *oracles.Game
	Versions project.History

	Notes *run.Notes
	// Policy is nil for a run that accepts no failure.
	Policy *accept.Policy

	sources map[*project.Version]*Source
	real    map[*project.Version]*realSaves
	traces  map[*project.Version]*tracing
	// TracesEnd, if set, is when traces leave out all that they can, though the run itself has time.
	TracesEnd time.Time
	// playersStates is nil but for a game that describes its own types.
	playersStates func() []schema.Value
	// turns holds a token for each request that the game is busy with.
	turns chan struct{}
	// choosesJobs means that the user has not said how many.
	choosesJobs bool
	// slowest is the longest that a small case took to pass, in nanoseconds.
	slowest atomic.Int64
}

// NewRunner starts a run that accepts no failure.
func NewRunner(p *project.Project, options run.Options) (*Runner, error) {
	choosesJobs := options.Jobs == 0
	options, err := options.Checked()
	r := &Runner{
		Options: options, Project: p, Game: p.Game, Versions: p.Versions,
		Notes: &run.Notes{Kind: p.Config.Kind}, sources: map[*project.Version]*Source{},
		real: map[*project.Version]*realSaves{}, traces: map[*project.Version]*tracing{},
		turns: make(chan struct{}, max(1, options.Jobs)), choosesJobs: choosesJobs,
	}
	for _, v := range p.Versions {
		r.real[v], r.traces[v] = &realSaves{}, &tracing{}
	}
	if p.Describer != nil {
		r.playersStates = sync.OnceValue(r.readPlayersStates)
	}
	return r, err
}

// NewRunnerWithPolicy starts a run that goes by the project's severities, waivers and baseline.
func NewRunnerWithPolicy(p *project.Project, options run.Options) (*Runner, error) {
	r, err := NewRunner(p, options)
	if err != nil {
		return nil, err
	}
	r.Policy, err = accept.Open(p, r.UpdateBaseline, r.Notes)
	return r, err
}

// Wants reports whether a family's checks are to run.
func (r *Runner) Wants(family finding.Family) bool {
	// The other families' cases run even so, as they say what a version's saves come to.
	canBeSilenced := family == finding.Hostile || family == finding.Counts
	if canBeSilenced && r.Project.Config.Severity.Silences(family) {
		return false
	}
	return len(r.Only) == 0 || slices.Contains(r.Only, string(family))
}

// Abilities are the target's.
func (r *Runner) Abilities() target.Abilities { return r.Game.Target.Abilities() }

// FitJobs runs more games at once than there are cores, if the loads so far have mostly waited. No case may be running.
func (r *Runner) FitJobs() {
	if game, mayIdle := r.Game.Target.(target.Idler); mayIdle && r.choosesJobs {
		r.Jobs = runtime.GOMAXPROCS(0) * game.JobsPerCore()
		r.turns = make(chan struct{}, r.Jobs)
	}
}

// Slowest returns the longest that a small case has taken to pass.
func (r *Runner) Slowest() time.Duration { return time.Duration(r.slowest.Load()) }

// Run puts a case to its oracle. An error means that it could not be judged.
func (r *Runner) Run(ctx context.Context, c Case) (Result, error) {
	const smallSave = 16 << 10
	start := time.Now()
	c, err := r.withSaves(ctx, c)
	c.Fixed, c.Stored = c.IsReference || c.Minimal, c.Minimal
	game, watcher := r.gameFor(c)
	var verdict oracles.Verdict
	if err == nil {
		verdict, err = c.Check.Oracle(ctx, game, c.Case)
	}
	err = cmp.Or(r.Project.ConverterError(), err)
	if errors.Is(err, oracles.ErrNotApplicable) {
		return Result{Case: c}, nil
	}
	verdict.Failures = append(verdict.Failures, game.InputHarmed(c.Check.Family, c.Version, watcher.harm)...)
	took := time.Since(start)
	isUsual := err == nil && c.Check != Traced && verdict.Save.Size() < smallSave && !slices.ContainsFunc(verdict.Failures, oracles.Failure.IsHang)
	if isUsual && took > r.Slowest() {
		r.slowest.Store(int64(took))
	}
	return Result{Case: c, Verdict: verdict, Applied: true, Cost: watcher.cost}, err
}

// withSaves makes the files that an oracle cannot: those of a leak, and those that an old build writes.
func (r *Runner) withSaves(ctx context.Context, c Case) (_ Case, err error) {
	if c.Check == Forward && c.Writer != nil && c.Save == nil {
		return r.writtenFromValue(ctx, c)
	}
	if c.Check == Leak && c.Before == nil {
		c.Before, err = r.Write(ctx, r.Versions.Current(), c.BeforeValue, c.Fresh)
	}
	if c.Check == Leak && c.Save == nil && err == nil {
		c.Save, err = r.Write(ctx, r.Versions.Find(c.Version), c.Value, c.Fresh)
	}
	return c, err
}

// Write makes a save of a value. A game that takes a state writes the current version's itself.
func (r *Runner) Write(ctx context.Context, v *project.Version, value schema.Value, fresh bool) (formats.Save, error) {
	if !v.IsCurrent || !r.Abilities().State {
		return r.Game.Encode(oracles.Case{Version: v.Label, Value: value})
	}
	outcome, err := r.Game.Target.Run(ctx, target.Request{State: value, Fresh: fresh})
	if err == nil && outcome.Status != target.Loaded {
		err = oracles.ErrNotApplicable
	}
	return outcome.Saved, err
}

// AsReference marks a case as one that every run has.
func (r *Runner) AsReference(c Case) Case {
	c.IsReference = true
	if r.Policy == nil || !r.Policy.Baseline.IsInUse() {
		return c
	}
	parts := []string{c.Check.Name, c.Version, strconv.FormatBool(c.Thorough)}
	for _, file := range c.Save {
		parts = append(parts, file.Name, strings.ReplaceAll(string(file.Data), "\r\n", "\n"))
	}
	if c.Save == nil {
		parts = append(parts, c.Value.String())
	}
	c.ID = accept.IDOf(parts...)
	return c
}

// A watcher stands between an oracle and the target, and sees what holds for any check at no further run of the game.
type watcher struct {
	target.Target
	// times asks for the cost of the first plain load.
	times bool
	cost  *Cost
	// harm is the worst that a load did to its file.
	harm     target.Outcome
	listener func(target.Request, target.Outcome)
	covers   bool
}

func (w *watcher) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	request.Cover = w.covers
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

// A takingTurns holds a target to the number of jobs. A trace has jobs of its own, and a case that needs one starts it beside the others.
type takingTurns struct {
	target.Target
	turns chan struct{}
}

func (t takingTurns) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	t.turns <- struct{}{}
	defer func() { <-t.turns }()
	return t.Target.Run(ctx, request)
}

// gameFor returns the game to judge a case on.
func (r *Runner) gameFor(c Case) (*oracles.Game, *watcher) {
	game := *r.Game
	w := &watcher{Target: game.Target, listener: c.Listener, covers: c.Cover, times: r.ForReport && (c.Check == RoundTrip || c.Check == Forward)}
	if c.Brief && !w.times { // a load is timed alone
		game.Reloader, _ = game.Target.(target.Reloader)
	}
	game.Target, game.Tracer, game.PlayersStates = takingTurns{w, r.turns}, r, r.playersStates
	if r.Policy != nil {
		game.Excuse = func(f oracles.Failure) string { return r.Policy.Excuse(f, c.ID) }
	}
	if c.Unread != nil {
		// What the game makes of a save that cannot be read may be as unreadable, through no fault of its own.
		game.Tracer = nil
		game.Describe = func(string) (*schema.Schema, formats.Format) { return nil, formats.Detect(nil) }
	}
	return &game, w
}
