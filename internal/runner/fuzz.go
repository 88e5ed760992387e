package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/reports"
)

// FuzzOptions adjust a search. With Cases it is of that size in all, and else it lasts for Time.
type FuzzOptions struct {
	Options
	Time  time.Duration
	Shard fuzz.Shard
	// Corpus is the folder of kept inputs, if it is not the usual one.
	Corpus string
}

// A Fuzzer makes cases of a fuzzer's inputs, judges them, and keeps the first failure of each cause.
type Fuzzer struct {
	*run
	stock
	sieve *sieve

	mutex    sync.Mutex
	judged   int64
	suspects map[string]*suspect
	tried    map[string]int // valid saves, by version
	// excused holds the waived and known findings of the gate, by cause. It is nil until that has run.
	excused map[string]*lead
}

// NewFuzzer gathers the saves and entries that inputs start from.
func (p *Project) NewFuzzer(ctx context.Context, options Options) (*Fuzzer, error) {
	if p.game.Target == nil {
		return nil, errors.New("there is no target to fuzz; add one to the configuration")
	}
	options.Seed = 1 // so that a kept input means the same in every run and process
	r, err := p.newRun(options)
	if err != nil {
		return nil, err
	}
	z := &Fuzzer{run: r, suspects: map[string]*suspect{}, tried: map[string]int{}}
	if z.sieve, err = r.newSieve(); err != nil {
		return nil, err
	}
	return z, z.gather(ctx)
}

// Fuzz searches each kind of save in turn. Whatever cuts it short, it returns what it has found.
func (s *Suite) Fuzz(ctx context.Context, options FuzzOptions) (*reports.Result, error) {
	options.Time /= time.Duration(len(s.projects))
	var results []*reports.Result
	var undone []string
	for _, p := range s.projects {
		result, err := p.Fuzz(ctx, options)
		if err != nil && results == nil {
			return nil, inKind(p.config, err)
		}
		if err != nil && ctx.Err() != nil {
			err = errors.New(searchInterrupted)
		}
		if err != nil {
			undone = append(undone, inKind(p.config, err).Error())
			continue
		}
		if options.ForReport {
			p.annotate(result, options.Options)
		}
		results = append(results, result)
	}
	all := s.combine(results)
	all.Incomplete = append(all.Incomplete, undone...)
	all.Settle()
	all.Fuzz.Interrupted = ctx.Err() != nil
	all.Fuzz.Kept = results[len(results)-1].Fuzz.Kept
	all.Fuzz.AddUp()
	return all, nil
}

// A campaign is one run of the fuzz command on one kind of save.
type campaign struct {
	*Fuzzer
	options FuzzOptions
	corpus  fuzz.Corpus
	search  reports.Search
}

const (
	searchInterrupted = "the search was interrupted"
	corpusNotKept     = "the fuzz corpus cannot be kept"
)

// Fuzz searches one kind of save.
func (p *Project) Fuzz(ctx context.Context, options FuzzOptions) (*reports.Result, error) {
	z, err := p.NewFuzzer(ctx, options.Options)
	if err != nil {
		return nil, err
	}
	options.Shard = cmp.Or(options.Shard, fuzz.Shard{Index: 1, Count: 1})
	c := &campaign{Fuzzer: z, options: options, search: reports.Search{Cases: options.Cases, Shards: []string{options.Shard.String()}}}
	if options.Shard.Count > 1 {
		c.search.Commit, _ = git.Resolve(ctx, p.repository, "HEAD") // there may be no repository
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
	switch {
	case c.search.Interrupted:
		c.leftUndone(searchInterrupted)
	case err != nil && c.judged == 0:
		return nil, err
	case err != nil:
		c.leftUndone("the search ended early: %v", err)
	case c.search.Executions == 0 && hasShare:
		c.leftUndone("the search made no case that the game could be given")
	}
	c.search.Kept = c.corpus.Trim()
	result, causes, err := z.conclude(ctx, c.shrinkingTime())
	if err != nil {
		return nil, err
	}
	c.search.Causes = causes
	result.Seed, result.Fuzz, result.Incomplete = options.Seed, &c.search, c.incomplete
	result.OK = result.OK && len(result.Incomplete) == 0
	return result, nil
}

// openCorpus falls back on a temporary one, so that a folder which cannot be written costs no finding.
func (c *campaign) openCorpus() (release func(), err error) {
	if c.corpus, err = fuzz.CorpusIn(c.config.Dir, c.options.Corpus); err != nil {
		return nil, err
	}
	err = c.corpus.Create()
	if err == nil {
		c.search.Corpus = c.relative(string(c.corpus))
		return func() {}, nil
	}
	c.leftUndone("%s: %v", corpusNotKept, shortpath.Error(c.relative(string(c.corpus)), err))
	dir, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	_ = fuzz.Corpus(dir).Absorb(c.corpus) // the old inputs only give a head start
	c.corpus = fuzz.Corpus(dir)
	return func() { process.Discard(dir) }, nil
}

// shrinkingTime is how long a run may go on past its time. One of fixed size must not depend on the clock.
func (c *campaign) shrinkingTime() time.Duration {
	if c.options.Cases > 0 {
		return math.MaxInt64
	}
	return max(30*time.Second, c.options.Time/10)
}

// searchAll leaves most of the time to Go's fuzzer, if it can be had. The rest is for what that does not do, such as play.
func (c *campaign) searchAll(ctx context.Context) error {
	const shareByStructure = 8
	if len(c.Seeds(everyWay, true)) == 0 {
		return errors.New("there is nothing to fuzz: no check that was asked for has a save, an entry or an action to start from")
	}
	tests, err := c.nativeTests()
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
	return c.searchNatively(ctx, tests, (c.options.Time-first)/time.Duration(len(tests)))
}

// begin adds a part to the search, and returns the function that tells of its executions so far.
func (c *campaign) begin(name string) func(executions int64) {
	c.search.Fuzzers = append(c.search.Fuzzers, reports.Fuzzer{Kind: c.config.Kind, Name: name})
	part, started := &c.search.Fuzzers[len(c.search.Fuzzers)-1], time.Now()
	return func(executions int64) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		took := time.Since(started)
		part.Executions, part.Seconds = max(part.Executions, executions), took.Round(time.Millisecond).Seconds()
		c.Progress(fmt.Sprintf("fuzzing (%s): %s, %d executions, %.0f a second, %d found",
			name, took.Round(time.Second), part.Executions, float64(part.Executions)/max(part.Seconds, 0.001), c.countNew()))
	}
}
