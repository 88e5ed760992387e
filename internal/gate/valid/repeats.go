package valid

import (
	"hash/maphash"
	"math"
	"math/bits"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

// claims lets only the first of several equal cases run, whichever worker gets to its own first.
type claims struct {
	mutex sync.Mutex
	first map[uint64]int // the lowest index, by the hash of the value
}

// isRepeat notes that a case has this hash, and reports whether an earlier one does too.
func (c *claims) isRepeat(hash uint64, index int) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if first, claimed := c.first[hash]; claimed && first < index {
		return true
	}
	c.first[hash] = index
	return false
}

var hashSeed = maphash.MakeSeed()

func hashOfValue(v schema.Value) uint64 {
	h := uint64(v.Kind())
	switch v.Kind() {
	case schema.StringValue:
		return maphash.String(hashSeed, v.Text())
	case schema.BoolValue:
		return maphash.Comparable(hashSeed, v.Bool())
	case schema.IntValue:
		n, _ := v.Int()
		return mix(h, uint64(n))
	case schema.FloatValue:
		f, _ := v.Float()
		return mix(h, math.Float64bits(f))
	case schema.ListValue:
		for _, item := range v.Items() {
			h = mix(h, hashOfValue(item))
		}
	default:
		for _, m := range v.Members() {
			h = mix(mix(h, maphash.String(hashSeed, m.Key)), hashOfValue(m.Value))
		}
	}
	return h
}

func mix(h, with uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	high, low := bits.Mul64((h*golden+1)^with, golden)
	return high ^ low
}

// HashOfSave returns 0 for no save.
func HashOfSave(save formats.Save) (h uint64) {
	for _, file := range save {
		h = mix(mix(h, maphash.String(hashSeed, file.Name)), maphash.Bytes(hashSeed, file.Data))
	}
	return h
}
