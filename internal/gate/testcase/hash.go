package testcase

import (
	"hash/maphash"
	"math"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/hashes"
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
		return hashes.Mix(h, uint64(n))
	case schema.FloatValue:
		f, _ := v.Float()
		return hashes.Mix(h, math.Float64bits(f))
	case schema.ListValue:
		for _, item := range v.Items() {
			h = hashes.Mix(h, HashOfValue(item))
		}
	default:
		for _, m := range v.Members() {
			h = hashes.Mix(hashes.Mix(h, maphash.String(hashSeed, m.Key)), HashOfValue(m.Value))
		}
	}
	return h
}

// HashOfSave returns 0 for no save.
func HashOfSave(save formats.Save) (h uint64) {
	for _, file := range save {
		h = hashes.Mix(hashes.Mix(h, maphash.String(hashSeed, file.Name)), maphash.Bytes(hashSeed, file.Data))
	}
	return h
}
