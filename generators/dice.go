package generators

import (
	"math/bits"
	"math/rand/v2"
)

// dice are a [rand.Rand] with a quicker IntN, which a builder calls twice for each value.
type dice struct {
	*rand.Rand
	source *rand.PCG
}

func newDice(seed, stream uint64) dice {
	source := rand.NewPCG(seed, stream)
	return dice{rand.New(source), source}
}

// IntN skips the call through an interface, and the correction of a bias of n in 2^64.
func (d dice) IntN(n int) int {
	drawn := d.source.Uint64()
	scaled, _ := bits.Mul64(drawn, uint64(n))
	if n&(n-1) == 0 {
		scaled = drawn & uint64(n-1)
	}
	return int(scaled)
}
