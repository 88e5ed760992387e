package search

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/internal/target"
)

const byStructure, byCoverage = "structure", "coverage"

// A population is the inputs that a search breeds from: its seeds, and one for each outcome that it has seen.
type population struct {
	seeds []fuzz.Input
	// byStrategy holds the seeds again, so that each strategy has the same share.
	byStrategy [][]fuzz.Input
	// guides is nil unless the game reports its coverage.
	guides *guides

	mutex    sync.Mutex
	kept     []fuzz.Input
	outcomes map[string]bool
	ran      map[string]bool
}

func newPopulation(seeds []fuzz.Input, kept []fuzz.Kept) *population {
	p := &population{seeds: seeds, outcomes: map[string]bool{}, ran: map[string]bool{}}
	for _, how := range fullScope {
		own := slices.DeleteFunc(slices.Clone(seeds), func(in fuzz.Input) bool { return fullScope.strategyOf(in) != how })
		if len(own) > 0 && how != intactCase {
			p.byStrategy = append(p.byStrategy, own)
		}
	}
	for _, k := range kept {
		p.keep(k)
	}
	return p
}

// keep reports whether the outcome that the input is named after is new, and there was room for it.
func (p *population) keep(k fuzz.Kept) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.outcomes[k.Name] || len(p.kept) == fuzz.MostInputs {
		return false
	}
	p.kept = append(p.kept, k.Input)
	p.outcomes[k.Name] = true
	return true
}

// isRepeat spares the game a case that it has had lately.
func (p *population) isRepeat(c *fuzzCase) bool {
	const mostRemembered = 1 << 15
	digest := c.digest()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.ran) == mostRemembered {
		clear(p.ran)
	}
	repeats := p.ran[digest]
	p.ran[digest] = true
	return repeats
}

// guideBy has the search follow coverage. The inputs of earlier runs go first, to show what they reach today.
func (p *population) guideBy(earlier []fuzz.Kept) {
	p.guides = &guides{reached: map[arrival]bool{}}
	for _, seed := range p.seeds {
		// These change nothing yet, and so would never be kept.
		if how := fullScope.strategyOf(seed); how == editedSave || how == editedEntry {
			p.guides.add(seed)
		}
	}
	slices.SortStableFunc(earlier, func(a, b fuzz.Kept) int { return a.Reach() - b.Reach() })
	for _, k := range earlier {
		p.seeds = append(slices.Clip(p.seeds), k.Input)
	}
}

func (p *population) breed(rng *rand.Rand) fuzz.Input {
	if roll := rng.IntN(4); p.guides != nil && roll > 0 {
		guide, found := p.guides.next(rng)
		switch how := fullScope.strategyOf(guide); {
		case found && roll > 1 && how.takesLanes():
			return guide.Nudged(rng)
		case found:
			return guide.Mutated(rng, how.takesText())
		}
	}
	p.mutex.Lock()
	parents := p.kept
	p.mutex.Unlock()
	if len(p.byStrategy) > 0 && (len(parents) == 0 || rng.IntN(2) == 0) {
		parents = p.byStrategy[rng.IntN(len(p.byStrategy))]
	} else if len(parents) == 0 {
		parents = p.seeds
	}
	in := parents[rng.IntN(len(parents))]
	for range 1 + rng.IntN(2) {
		in = in.Mutated(rng, fullScope.strategyOf(in).takesText())
	}
	return in
}

// searchByStructure is for any target. A run of fixed size is made of strands that know nothing
// of each other or of earlier runs, so that it finds the same however it is shared out.
func (c *campaign) searchByStructure(ctx context.Context, limit time.Duration) error {
	name := byStructure
	// What a process has run before shows in its coverage, so a run that is to repeat goes without.
	if c.runner.Abilities().Points && c.options.Cases == 0 {
		name = byCoverage
	}
	seeds, shard, tell, jobs := c.fuzzer.Seeds(fullScope, true), c.options.Shard, c.begin(name), c.runner.Jobs
	var executions, next atomic.Int64
	step := func(p *population, number int) error {
		ran, err := c.step(ctx, p, number)
		if ran {
			tell(executions.Add(1))
		}
		return err
	}
	if c.options.Cases > 0 {
		_, err := parallel.Do(ctx, jobs, results.Strands, func(n int) (err error) {
			p, strand := newPopulation(seeds, nil), shard.Nth(n)
			for number := strand; strand < results.Strands && number < c.options.Cases && err == nil; number += results.Strands {
				err = step(p, number)
			}
			return err
		})
		return err
	}
	p, deadline := newPopulation(seeds, c.shelf(byStructure).Read()), time.Now().Add(limit)
	if name == byCoverage {
		p.guideBy(c.shelf(byCoverage).Read())
	}
	var failed atomic.Bool
	_, err := parallel.Do(ctx, jobs, jobs, func(int) error {
		for goesOn := true; goesOn; goesOn = time.Now().Before(deadline) && !failed.Load() {
			if err := step(p, shard.Nth(int(next.Add(1))-1)); err != nil {
				failed.Store(true)
				return err
			}
		}
		return nil
	})
	return err
}

func (c *campaign) shelf(name string) fuzz.Shelf { return fuzz.Shelf(filepath.Join(c.shelves(), name)) }

// step runs the case with a number. The first are the seeds.
func (c *campaign) step(ctx context.Context, p *population, number int) (ran bool, err error) {
	const mostDraws = 16
	rng := rand.New(rand.NewPCG(uint64(c.options.Seed), uint64(number)))
	for draw := range mostDraws {
		in := p.breed(rng)
		if number < len(p.seeds) && draw == 0 {
			in = p.seeds[number]
		}
		made := c.fuzzer.caseOf(ctx, fullScope, in)
		if made == nil || p.isRepeat(made) {
			continue
		}
		var said string
		var points []uint64
		made.Cover = p.guides != nil
		made.Listener = func(request target.Request, answer target.Outcome) {
			points = append(points, answer.Points...)
			if said == "" {
				said = gistOf(request, answer)
			}
		}
		if _, err := c.fuzzer.try(ctx, made, number); err != nil {
			return false, err
		}
		outcome := fmt.Append(nil, made.strategy, made.Version, made.attempt.Object, said)
		if len(made.edits) > 0 {
			outcome = append(outcome, made.edits[len(made.edits)-1].Pattern...)
		}
		if k := (fuzz.Kept{Input: in, Name: fuzz.Digest(outcome)}); made.strategy != intactCase && p.keep(k) {
			c.store(byStructure, k)
		}
		if made.Cover && made.strategy != intactCase && p.guides.keep(in, points) {
			c.store(byCoverage, fuzz.Kept{Input: in, Name: fuzz.Digest(in.Marshal())})
		}
		return true, nil
	}
	return false, ctx.Err()
}

// store lets the search go on if the input cannot be written.
func (c *campaign) store(shelf string, k fuzz.Kept) {
	if err := c.shelf(shelf).Keep(k); err != nil {
		c.fuzzer.mutex.Lock()
		defer c.fuzzer.mutex.Unlock()
		c.runner.Notes.LeftUndone("%s: %v", corpusNotKept, shortpath.Error(c.search.Corpus, err))
	}
}

// gistOf is what a game said of a request, less the particulars. How it refuses is all that shows of its code from outside.
func gistOf(request target.Request, answer target.Outcome) string {
	gist := func(words string) string {
		const longest = 100
		words = finding.WithoutParticulars(words)
		return words[:min(len(words), longest)]
	}
	said := []string{string(answer.Status) + gist(answer.Reason)}
	for i, result := range answer.Results {
		if result.Refused {
			said = append(said, string(request.Script[i].Op)+gist(result.Reason))
		}
		for _, e := range result.Events {
			if e.Phase == target.PhaseLog {
				said = append(said, gist(e.Subject))
			}
		}
	}
	slices.Sort(said)
	return strings.Join(slices.Compact(said), "\n")
}
