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
	reached map[arrival]bool
	all     []guide
}

// An arrival tells apart the inputs that can be nudged on from a point, so that one which cannot does not use the point up.
type arrival struct {
	point    uint64
	canClimb bool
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
	// One that differs from an earlier guide by a single byte owes its new code to that byte.
	from := slices.IndexFunc(g.all, func(earlier guide) bool { return in.IsNudged(earlier.input) })
	switch how := fullScope.strategyOf(in); {
	case how.takesText():
		// Bytes climb through a parser without end, which would leave no turns for the values behind it.
	case from >= 0:
		added.share = g.all[from].share + climbing
	case in.Reach() == 0 && how == editedSave:
		added.share = climbing // every value is tried at once from here
	}
	g.all = append(g.all, added)
}

// keep reports whether the input reached a new point, and there was room for it.
func (g *guides) keep(in fuzz.Input, points []uint64) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	before := len(g.reached)
	canClimb := fullScope.strategyOf(in) == editedSave && !in.HasWord()
	for _, point := range points {
		g.reached[arrival{point, canClimb}] = true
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
