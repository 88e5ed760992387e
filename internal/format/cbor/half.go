package cbor

import (
	"math"
	"sort"
)

// A half float has a sign, five bits of exponent and ten of fraction.
const (
	halfSign     = 0x8000
	halfInfinity = 0x7c00
	halfNaN      = 0x7e00
)

func fromHalf(bits uint16) float32 {
	var size float64
	switch exponent, fraction := int(bits&halfInfinity>>10), float64(bits&0x3ff); {
	case bits&^halfSign > halfInfinity:
		size = math.NaN()
	case bits&^halfSign == halfInfinity:
		size = math.Inf(1)
	case exponent == 0:
		size = math.Ldexp(fraction, -24)
	default:
		size = math.Ldexp(fraction+1024, exponent-25)
	}
	if bits&halfSign != 0 {
		size = -size
	}
	return float32(size)
}

// toHalf reports false for a number that 16 bits would round.
func toHalf(f float32) (bits uint16, isExact bool) {
	if math.IsNaN(float64(f)) {
		return halfNaN, true
	}
	size := float32(math.Abs(float64(f)))
	bits = uint16(sort.Search(halfInfinity, func(i int) bool { return fromHalf(uint16(i)) >= size }))
	if math.Signbit(float64(f)) {
		bits |= halfSign
	}
	return bits, fromHalf(bits) == f
}
