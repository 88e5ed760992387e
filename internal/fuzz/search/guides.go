package search

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/internal/fuzz"
)

// guides are the inputs that first reached some part of a served game's code.
type guides struct {
	mutex   sync.Mutex
	reached map[uint64]bool
	all     []guide
}

type guide struct {
	input fuzz.Input
	// turns counts those that it has had. One that is further up a magic value has more for each that another has.
	turns, share int
}

// add is called with the mutex held, or before the search.
func (g *guides) add(in fuzz.Input) {
	const usual, climbing = 1, 8
	added := guide{input: in, share: usual}
	if in.Reach() == 0 && fullScope.strategyOf(in) == editedSave {
		added.share = climbing // every value is tried at once from here
	}
	// One that differs from an earlier guide by a single byte owes its new code to that byte.
	if slices.ContainsFunc(g.all, func(earlier guide) bool { return in.IsNudged(earlier.input) }) {
		added.share = climbing * max(1, in.Reach())
	}
	g.all = append(g.all, added)
}

// keep reports whether the input reached a new point, and there was room for it.
func (g *guides) keep(in fuzz.Input, points []uint64) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	before := len(g.reached)
	for _, point := range points {
		g.reached[point] = true
	}
	if len(g.reached) == before || len(g.all) >= fuzz.MostInputs {
		return false
	}
	g.add(in)
	return true
}

// next returns the one that has had the least of its share, so that a new one is followed up at once.
func (g *guides) next(rng *rand.Rand) (in fuzz.Input, found bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if len(g.all) == 0 {
		return in, false
	}
	least := &g.all[rng.IntN(len(g.all))]
	for i, other := range g.all {
		if other.turns*least.share < least.turns*other.share {
			least = &g.all[i]
		}
	}
	least.turns++
	return least.input, true
}
