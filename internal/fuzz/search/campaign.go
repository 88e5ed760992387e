package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/reports"
)

// Options adjust a search. With Cases it is of that size in all, and else it lasts for Time.
type Options struct {
	run.Options
	Time  time.Duration
	Shard results.Shard
	// Corpus is the folder of kept inputs, if it is not the usual one.
	Corpus string
}

const (
	interrupted   = "the search was interrupted"
	corpusNotKept = "the fuzz corpus cannot be kept"
)

// Run searches each kind of save in turn. Whatever cuts it short, it returns what it has found.
func Run(ctx context.Context, kinds project.Kinds, options Options) (*reports.Result, error) {
	options.Time /= time.Duration(len(kinds))
	options.Shard = cmp.Or(options.Shard, results.Shard{Index: 1, Count: 1})
	var each []*reports.Result
	var undone []string
	for _, p := range kinds {
		result, err := runKind(ctx, p, options)
		if err != nil && each == nil {
			return nil, p.Config.InKind(err)
		}
		if err != nil && ctx.Err() != nil {
			err = errors.New(interrupted)
		}
		if err != nil {
			undone = append(undone, p.Config.InKind(err).Error())
			continue
		}
		if options.ForReport {
			gate.Annotate(result, p, options.Options)
		}
		each = append(each, result)
	}
	all := gate.Combine(kinds, each)
	all.Incomplete = append(all.Incomplete, undone...)
	all.Settle()
	all.Fuzz.Interrupted = ctx.Err() != nil
	all.Fuzz.Kept = each[len(each)-1].Fuzz.Kept
	all.Fuzz.AddUp()
	return all, nil
}

// A campaign is one run of the fuzz command on one kind of save.
type campaign struct {
	fuzzer  *Fuzzer
	runner  *testcase.Runner
	options Options
	corpus  fuzz.Corpus
	search  reports.Search
}

func runKind(ctx context.Context, p *project.Project, options Options) (*reports.Result, error) {
	z, err := NewFuzzer(ctx, p, options.Options)
	if err != nil {
		return nil, err
	}
	c := &campaign{fuzzer: z, runner: z.runner, options: options, search: reports.Search{Cases: options.Cases, Shards: []string{options.Shard.String()}}}
	if options.Shard.Count > 1 {
		c.search.Commit, _ = git.Resolve(ctx, p.Repository, "HEAD") // there may be no repository
	}
	release, err := c.openCorpus()
	if err != nil {
		return nil, err
	}
	defer release()
	err = c.searchAll(ctx)
	c.search.AddUp()
	c.search.Interrupted = ctx.Err() != nil
	// A run of fixed size may have fewer cases than shards.
	hasShare := options.Cases == 0 || options.Shard.Index <= options.Cases
	switch notes := c.runner.Notes; {
	case c.search.Interrupted:
		notes.LeftUndone(interrupted)
	case err != nil && z.judged == 0:
		return nil, err
	case err != nil:
		notes.LeftUndone("the search ended early: %v", err)
	case c.search.Executions == 0 && hasShare:
		notes.LeftUndone("the search made no case that the game could be given")
	}
	c.search.Kept = c.corpus.Trim()
	result, causes := z.conclude(ctx, c.shrinkingTime())
	c.search.Causes = causes
	result.Seed, result.Fuzz = options.Seed, &c.search
	return result, nil
}

// openCorpus falls back on a temporary one, so that a folder which cannot be written costs no finding.
func (c *campaign) openCorpus() (release func(), err error) {
	cfg := c.runner.Project.Config
	if c.corpus, err = fuzz.CorpusIn(cfg.Dir, c.options.Corpus); err != nil {
		return nil, err
	}
	err = c.corpus.Create()
	if err == nil {
		c.search.Corpus = cfg.Relative(string(c.corpus))
		return func() {}, nil
	}
	c.runner.Notes.LeftUndone("%s: %v", corpusNotKept, shortpath.Error(cfg.Relative(string(c.corpus)), err))
	dir, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	_ = fuzz.Corpus(dir).Absorb(c.corpus) // the old inputs only give a head start
	c.corpus = fuzz.Corpus(dir)
	return func() { process.Discard(dir) }, nil
}

// shelves is the folder of this kind's kept inputs.
func (c *campaign) shelves() string { return c.corpus.Shelves(c.runner.Project.Config.Kind) }

// shrinkingTime is how long a run may go on past its time. One of fixed size must not depend on the clock.
func (c *campaign) shrinkingTime() time.Duration {
	if c.options.Cases > 0 {
		return math.MaxInt64
	}
	return max(30*time.Second, c.options.Time/10)
}

// searchAll leaves most of the time to the game's own fuzz tests, if it has any. The rest is for what those do not do, such as play.
func (c *campaign) searchAll(ctx context.Context) error {
	const shareByStructure = 8
	if len(c.fuzzer.Seeds(fullScope, true)) == 0 {
		return errors.New("there is nothing to fuzz: no check that was asked for has a save, an entry or an action to start from")
	}
	if err := c.traceFirst(ctx); err != nil {
		return err
	}
	game, _ := c.runner.Game.Target.(target.Fuzzable)
	tests, err := c.fuzzTests(game)
	if err != nil {
		return err
	}
	if len(tests) == 0 {
		return c.searchByStructure(ctx, c.options.Time)
	}
	first := c.options.Time / shareByStructure
	if err := c.searchByStructure(ctx, first); err != nil {
		return err
	}
	return c.searchByCoverage(ctx, game, tests, (c.options.Time-first)/time.Duration(len(tests)))
}

// traceFirst makes the traces that judge valid saves, which would otherwise use up the time of a short search.
// A slow game's are cut short, as the gate is the place for all that they find.
func (c *campaign) traceFirst(ctx context.Context) error {
	const shareOfTime = 4
	if c.options.Cases == 0 {
		c.runner.TracesEnd = time.Now().Add(c.options.Time / shareOfTime)
	}
	for _, v := range slices.Backward(c.runner.Versions) {
		if v.Retired || !c.runner.IsLearned(v.Label) || !c.runner.Wants(testcase.CheckFor(v).Family) {
			continue
		}
		if err := c.fuzzer.takeTrace(ctx, v); err != nil {
			return err
		}
	}
	return nil
}

// begin adds a part to the search, and returns the function that tells of its executions so far.
func (c *campaign) begin(name string) func(executions int64) {
	c.search.Fuzzers = append(c.search.Fuzzers, reports.Fuzzer{Kind: c.runner.Project.Config.Kind, Name: name})
	part, started := &c.search.Fuzzers[len(c.search.Fuzzers)-1], time.Now()
	return func(executions int64) {
		c.fuzzer.mutex.Lock()
		defer c.fuzzer.mutex.Unlock()
		took := time.Since(started)
		part.Executions = max(part.Executions, executions)
		part.Seconds = took.Round(time.Millisecond).Seconds()
		c.runner.Progress(fmt.Sprintf("fuzzing (%s): %s, %d executions, %.0f a second, %d found",
			name, took.Round(time.Second), part.Executions, float64(part.Executions)/max(part.Seconds, 0.001), c.fuzzer.countNew()))
	}
}
