// Package hashes makes one hash of several.
package hashes

import "math/bits"

// Mix adds to a hash. The order counts.
func Mix(h, with uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	high, low := bits.Mul64((h*golden+1)^with, golden)
	return high ^ low
}
