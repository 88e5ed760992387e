package trace

import (
	"math"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/schema"
)

// The edges that integers of these widths cannot hold.
const past8Bits, past16Bits, past32Bits = 300, 70_000, 5_000_000_000

func wrapsAt(bits int) string { return "wraps at " + strconv.Itoa(bits) }

// wrapsAgain reports whether the next number comes back one higher, as a bound may happen to be what an edge would wrap to.
func (t *tracer) wrapsAgain(b *base, c change, came schema.Value) bool {
	next := t.runEach(b, [][]change{{{c.node, stepped(c.to, 1)}}})[0]
	return !next.isAccepted() || !t.landings(b, next)[0].Equal(came)
}

// spareOwnWidths makes warnings of the numbers that wrap where most of the game's do, far from any real value.
// That is the width of the game's own integers, so it could not have written the edge.
func (t *tracer) spareOwnWidths(leaves []*edged) {
	for bits, past := range map[int]int64{16: past16Bits, 32: past32Bits} {
		wrapping, keeping := 0, 0
		for _, e := range leaves {
			given := like(e.value, past)
			switch came := e.came[given.String()]; {
			case hasArrived(given, came):
				keeping++
			case isNumber(came) && wrappedTo(float64(past), numberIn(came)) == bits:
				wrapping++
			}
		}
		// One narrow integer alone is likelier a slip than the game's own width.
		isOwnWidth := wrapping > keeping && (bits == 32 || wrapping > 1)
		for i := range t.Violations {
			if v := &t.Violations[i]; v.Cause == wrapsAt(bits) && isOwnWidth && !t.survey.comesNear(v.Path, bits) {
				v.Law = Trim
			}
		}
	}
}

func numberIn(v schema.Value) float64 {
	x, _ := v.Float()
	return x
}

// comesNear reports whether some real save has a number at a pattern that play could take past an integer of so many bits.
func (all surveys) comesNear(pattern string, bits int) bool {
	const growth = 256
	isNear := func(v schema.Value) bool { return math.Abs(numberIn(v))*growth >= math.Exp2(float64(bits-1)) }
	return slices.ContainsFunc(all, func(s *Survey) bool { return slices.ContainsFunc(s.values[pattern], isNear) })
}
