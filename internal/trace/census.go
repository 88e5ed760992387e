package trace

import (
	"hash/maphash"
	"math"

	"github.com/compatcheck/compatcheck/internal/base/hashes"
	"github.com/compatcheck/compatcheck/schema"
)

// A site is an address in numbers, for saves of too many values to give each one a text.
type site struct {
	typ *schema.Type
	// pattern stands for the keys on the way to a part, and indexes for its place in each list and map.
	pattern, indexes uint64
	// inLong is the pattern of the outermost long list or map that it lies in, or 0.
	inLong uint64
}

var seed = maphash.MakeSeed()

func (s site) isLong(v schema.Value) bool {
	return v.Len() > longestWhole && (v.Kind() == schema.ListValue || address{typ: s.typ}.isMap(v))
}

func (s site) child(container schema.Value, i int) (site, schema.Value) {
	const anyPart = 1
	at := address{typ: s.typ}
	t := at.shape(container)
	child := site{pattern: hashes.Mix(s.pattern, anyPart), indexes: s.indexes, inLong: s.inLong}
	if child.inLong == 0 && s.isLong(container) {
		child.inLong = child.pattern
	}
	if t != nil && t.Kind != schema.KindRef {
		child.typ = t.Elem
	}
	if container.Kind() == schema.ListValue {
		child.indexes = hashes.Mix(s.indexes, uint64(i))
		return child, container.Items()[i]
	}
	m := container.Members()[i]
	if at.isMap(container) {
		child.indexes = hashes.Mix(s.indexes, maphash.String(seed, m.Key))
		return child, m.Value
	}
	child.pattern = hashes.Mix(s.pattern, maphash.String(seed, m.Key))
	if t != nil && t.Field(m.Key) != nil {
		child.typ = t.Field(m.Key).Type
	}
	return child, m.Value
}

func (s site) eachLeaf(v schema.Value, depth int, visit func(site, schema.Value)) {
	if v.Len() == 0 || depth == deepest {
		visit(s, v)
		return
	}
	for i := range v.Len() {
		child, part := s.child(v, i)
		child.eachLeaf(part, depth+1, visit)
	}
}

// hashOfLeaf is the same for a whole number and the float that equals it.
func hashOfLeaf(v schema.Value) uint64 {
	const exact = 1 << 53
	x, isNumber := v.Float()
	switch {
	case isNumber && (v.Kind() == schema.FloatValue || math.Abs(x) < exact):
		return math.Float64bits(x)
	case v.Kind() == schema.StringValue:
		return maphash.String(seed, v.Text())
	case v.Kind() == schema.BoolValue:
		return maphash.Comparable(seed, v.Bool())
	}
	return maphash.String(seed, v.String())
}

// A census has a digest of all the values at each pattern of a save.
type census map[uint64]digest

// A digest changes with any value, and with its place in any list or map.
type digest struct{ sum, inLong uint64 }

// censusOf returns nil for a save of so many patterns that its keys must be data.
func censusOf(root *schema.Type, save schema.Value) census {
	const mostPatterns = 100_000
	c := census{}
	site{typ: root}.eachLeaf(save, 0, func(at site, v schema.Value) {
		if len(c) <= mostPatterns {
			d := c[at.pattern]
			c[at.pattern] = digest{d.sum + hashes.Mix(at.indexes, hashOfLeaf(v)), max(d.inLong, at.inLong)}
		}
	})
	if len(c) > mostPatterns {
		return nil
	}
	return c
}

// A columnFate is what a load does with all the values at a pattern.
type columnFate int

const (
	areKept columnFate = iota + 1
	areMoved
	areChanged
	areAway
)

func (c census) fatesIn(result census) map[uint64]columnFate {
	isSomewhere := map[uint64]bool{}
	for _, d := range result {
		isSomewhere[d.sum] = true
	}
	fates := map[uint64]columnFate{}
	for pattern, d := range c {
		switch came, isThere := result[pattern]; {
		case isThere && came.sum == d.sum:
			fates[pattern] = areKept
		case isThere:
			fates[pattern] = areChanged
		case isSomewhere[d.sum]:
			fates[pattern] = areMoved
		default:
			fates[pattern] = areAway
		}
	}
	return fates
}
