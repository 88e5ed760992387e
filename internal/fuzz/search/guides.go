package search

import (
	"math/rand/v2"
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
	turns int
}

// keep reports whether the input reached a new point, and there was room for it.
func (g *guides) keep(in fuzz.Input, points []uint64) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	before := len(g.reached)
	for _, point := range points {
		g.reached[point] = true
	}
	if len(g.reached) == before || len(g.all) == fuzz.MostInputs {
		return false
	}
	g.all = append(g.all, guide{input: in})
	return true
}

// next returns the one that has had the fewest turns, so that a new one is followed up at once.
func (g *guides) next(rng *rand.Rand) (in fuzz.Input, found bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if len(g.all) == 0 {
		return in, false
	}
	least := &g.all[rng.IntN(len(g.all))]
	for i := range g.all {
		if g.all[i].turns < least.turns {
			least = &g.all[i]
		}
	}
	least.turns++
	return least.input, true
}
