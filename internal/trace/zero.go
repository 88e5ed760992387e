package trace

import (
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// takesZeroForUnset reports whether the number that came back for zero cannot be a lower bound, as a smaller one is kept.
func (e *edged) takesZeroForUnset(came schema.Value) bool {
	y, isNumber := came.Float()
	return isNumber && (e.keeps(like(e.value, negative)) || (e.keeps(like(e.value, 1)) && (y > 1 || y < 0)))
}

// convertsZeroAsUnset reports whether 1, the real value and the next are all scaled alike, and zero comes out as if it were more than 1.
func (e *edged) convertsZeroAsUnset(came schema.Value) bool {
	to := e.probe.destination()
	if to == nil || !isNumber(came) || !isNumber(to.before) || !isNumber(to.after) || !isNumber(e.came[like(e.value, 1).String()]) {
		return false
	}
	x, ofOne := numberIn(e.value), numberIn(e.came[like(e.value, 1).String()])
	slope := (numberIn(to.after) - numberIn(to.before)) / (numberIn(e.probe.responses[0].to) - x)
	isScaled := x > 2 && math.Abs(numberIn(to.before)-slope*(x-1)-ofOne) < 1e-3*math.Abs(slope)
	return isScaled && (numberIn(came)-ofOne)/slope > 0.5
}

// spareRanges takes back the blame for zero where numbers below and above fare the same, as it then only lies outside the game's range.
func (t *tracer) spareRanges(leaves []*edged) {
	for _, e := range leaves {
		came := func(n int64) schema.Value { return e.came[like(e.value, n).String()] }
		if came(0).Exists() && came(negative).Equal(came(0)) && came(past8Bits).Equal(came(0)) {
			t.Violations = slices.DeleteFunc(t.Violations, func(v Violation) bool { return v.isOfZero && v.Path == e.pattern })
		}
	}
}
