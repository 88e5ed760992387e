package testcase

import (
	"hash/maphash"
	"math"
	"math/bits"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

var hashSeed = maphash.MakeSeed()

// HashOfValue tells values apart within one run.
func HashOfValue(v schema.Value) uint64 {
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
			h = mix(h, HashOfValue(item))
		}
	default:
		for _, m := range v.Members() {
			h = mix(mix(h, maphash.String(hashSeed, m.Key)), HashOfValue(m.Value))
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
