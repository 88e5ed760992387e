package runner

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

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/target"
)

const byStructure = "structure"

// A brood is the inputs that a search breeds from: its seeds, and one for each outcome that it has seen.
type brood struct {
	seeds []fuzz.Input
	// families holds the seeds by their way, so that each way has the same share.
	families [][]fuzz.Input

	mutex    sync.Mutex
	kept     []fuzz.Input
	outcomes map[string]bool
	ran      map[string]bool
}

func newBrood(seeds []fuzz.Input, kept []fuzz.Kept) *brood {
	b := &brood{seeds: seeds, outcomes: map[string]bool{}, ran: map[string]bool{}}
	for _, w := range everyWay {
		family := slices.DeleteFunc(slices.Clone(seeds), func(in fuzz.Input) bool { return everyWay.wayOf(in) != w })
		if len(family) > 0 && w != intactCase {
			b.families = append(b.families, family)
		}
	}
	for _, k := range kept {
		b.keep(k)
	}
	return b
}

// keep reports whether the outcome that the input is named after is new, and there was room for it.
func (b *brood) keep(k fuzz.Kept) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.outcomes[k.Name] || len(b.kept) == fuzz.MostInputs {
		return false
	}
	b.kept, b.outcomes[k.Name] = append(b.kept, k.Input), true
	return true
}

// isRepeat spares the game a case that it has had lately.
func (b *brood) isRepeat(s *specimen) bool {
	const mostRemembered = 1 << 15
	digest := s.digest()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.ran) == mostRemembered {
		clear(b.ran)
	}
	repeats := b.ran[digest]
	b.ran[digest] = true
	return repeats
}

func (b *brood) breed(rng *rand.Rand) fuzz.Input {
	b.mutex.Lock()
	parents := b.kept
	b.mutex.Unlock()
	if len(b.families) > 0 && (len(parents) == 0 || rng.IntN(2) == 0) {
		parents = b.families[rng.IntN(len(b.families))]
	} else if len(parents) == 0 {
		parents = b.seeds
	}
	in := parents[rng.IntN(len(parents))]
	for range 1 + rng.IntN(2) {
		in = in.Mutated(rng, everyWay.wayOf(in).takesText())
	}
	return in
}

// searchByStructure is for any target. A run of fixed size is made of strands that know nothing
// of each other or of earlier runs, so that it finds the same however it is shared out.
func (c *campaign) searchByStructure(ctx context.Context, limit time.Duration) error {
	game := c.game.Target
	c.game.Target = overheard{game}
	defer func() { c.game.Target = game }()
	seeds, shard, tell := c.Seeds(everyWay, true), c.options.Shard, c.begin(byStructure)
	var executions, next atomic.Int64
	step := func(b *brood, number int) error {
		ran, err := c.step(ctx, b, number)
		if ran {
			tell(executions.Add(1))
		}
		return err
	}
	if c.options.Cases > 0 {
		_, err := inParallel(ctx, c.Jobs, fuzz.Strands, func(n int) (err error) {
			b, strand := newBrood(seeds, nil), shard.Nth(n)
			for number := strand; strand < fuzz.Strands && number < c.options.Cases && err == nil; number += fuzz.Strands {
				err = step(b, number)
			}
			return err
		})
		return err
	}
	b, deadline := newBrood(seeds, c.shelf().Read()), time.Now().Add(limit)
	var failed atomic.Bool
	_, err := inParallel(ctx, c.Jobs, c.Jobs, func(int) error {
		for goesOn := true; goesOn; goesOn = time.Now().Before(deadline) && !failed.Load() {
			if err := step(b, shard.Nth(int(next.Add(1))-1)); err != nil {
				failed.Store(true)
				return err
			}
		}
		return nil
	})
	return err
}

func (c *campaign) shelf() fuzz.Shelf {
	return fuzz.Shelf(filepath.Join(c.corpus.Shelves(c.config.Kind), byStructure))
}

// step runs the case with a number. The first are the seeds.
func (c *campaign) step(ctx context.Context, b *brood, number int) (ran bool, err error) {
	const mostDraws = 16
	rng := rand.New(rand.NewPCG(uint64(c.options.Seed), uint64(number)))
	for draw := range mostDraws {
		in := b.breed(rng)
		if number < len(b.seeds) && draw == 0 {
			in = b.seeds[number]
		}
		s := c.specimenOf(ctx, everyWay, in)
		if s == nil || b.isRepeat(s) {
			continue
		}
		heard := &strings.Builder{}
		if _, err := c.try(context.WithValue(ctx, overheard{}, heard), s, number); err != nil {
			return false, err
		}
		outcome := fmt.Append(nil, s.way, s.Version, s.attempt.Object, heard)
		if len(s.edits) > 0 {
			outcome = append(outcome, s.edits[len(s.edits)-1].Pattern...)
		}
		if k := (fuzz.Kept{Input: in, Name: fuzz.Digest(outcome)}); s.way != intactCase && b.keep(k) {
			c.store(k)
		}
		return true, nil
	}
	return false, ctx.Err()
}

// store lets the search go on if the input cannot be written.
func (c *campaign) store(k fuzz.Kept) {
	if err := c.shelf().Keep(k); err != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.leftUndone("%s: %v", corpusNotKept, shortpath.Error(c.search.Corpus, err))
	}
}

// An overheard target notes the gist of its first answer in the builder that a context holds.
// How a game refuses is all that shows of its code from outside.
type overheard struct{ target.Target }

func (o overheard) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	outcome, err := o.Target.Run(ctx, request)
	if heard, listens := ctx.Value(overheard{}).(*strings.Builder); listens && heard.Len() == 0 {
		said := []string{string(outcome.Status) + gist(outcome.Reason)}
		for i, result := range outcome.Results {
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
		heard.WriteString(strings.Join(slices.Compact(said), "\n"))
	}
	return outcome, err
}

func gist(words string) string {
	const longest = 100
	words = particulars.ReplaceAllString(words, "")
	return words[:min(len(words), longest)]
}
