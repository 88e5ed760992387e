package generators

import (
	"math"
	"slices"
	"strconv"

	"golang.org/x/exp/constraints"

	"github.com/compatcheck/compatcheck/schema"
)

// An interval is the values that a number type allows.
type interval[N constraints.Integer | constraints.Float] struct {
	low, high N
	box       func(N) schema.Value
}

func intervalOf[N int64 | uint64 | float64](t *schema.Type, unbox func(schema.Value) (N, bool), box func(N) schema.Value) interval[N] {
	low, high := t.Bounds()
	l, _ := unbox(low)
	h, _ := unbox(high)
	return interval[N]{l, h, box}
}

func (r interval[N]) holds(n N) bool { return r.low <= n && n <= r.high }

func (r interval[N]) clamp(n N) schema.Value { return r.box(min(max(n, r.low), r.high)) }

// edges returns a class for each of the numbers that the interval holds.
func (r interval[N]) edges(numbers ...N) []class {
	var classes []class
	for _, n := range numbers {
		if r.holds(n) {
			classes = append(classes, fixed(r.box(n), edge))
		}
	}
	return classes
}

func fixed(v schema.Value, role role) class { return class{name: v.Brief(), value: v, role: role} }

// withoutRepeats keeps the first class of each value.
func withoutRepeats(core, others []class) ([]class, []class) {
	seen := map[string]bool{}
	repeats := func(c class) bool {
		key := c.value.String()
		repeated := c.value.Exists() && seen[key]
		seen[key] = true
		return repeated
	}
	core = slices.DeleteFunc(core, repeats)
	return core, slices.DeleteFunc(others, repeats)
}

func numberClasses(t *schema.Type) (core, others []class) {
	if t.Kind.IsFloat() {
		return withoutRepeats(floatClasses(t))
	}
	if t.Kind == schema.KindUint64 {
		return withoutRepeats(integerClasses(intervalOf(t, schema.Value.Uint, schema.Uint)))
	}
	r := intervalOf(t, schema.Value.Int, schema.Int)
	core, others = integerClasses(r)
	negative := r.edges(-128, -129, -32768, -32769, math.MinInt32, math.MinInt32-1, -(1<<53 + 1))
	return withoutRepeats(append(core, r.edges(-1)...), append(others, negative...))
}

func integerClasses[N int64 | uint64](r interval[N]) (core, others []class) {
	span := uint64(r.high - r.low)
	anywhere := func(b *builder) schema.Value {
		// Every magnitude is as likely as any other.
		n := b.rng.Uint64() >> b.rng.UintN(64)
		if candidate := N(n) * N(1-2*b.rng.IntN(2)); r.holds(candidate) {
			return r.box(candidate)
		}
		if span < math.MaxUint64 {
			n = b.rng.Uint64N(span + 1)
		}
		return r.box(r.low + N(n))
	}
	small := func(b *builder) schema.Value {
		if span < 200 {
			return r.box(r.low + N(b.rng.Uint64N(span+1)))
		}
		return r.clamp(max(r.low, 0) + N(2+b.rng.IntN(98)))
	}
	repeat := func(b *builder) schema.Value { return r.clamp(N(b.earlierNumber())) }
	core = append([]class{fixed(r.clamp(0), edge)}, r.edges(1, r.low, r.high)...)
	core = append(core, class{draw: small}, class{draw: anywhere}, class{draw: repeat})
	return core, r.edges(2, r.low+1, r.high-1, 127, 128, 255, 256, 32767, 32768, 65535, 65536, 1<<24+1,
		math.MaxInt32, math.MaxInt32+1, math.MaxUint32, math.MaxUint32+1, 1<<53+1, math.MaxInt64)
}

func floatInterval(t *schema.Type) interval[float64] {
	if t.Kind == schema.KindFloat32 {
		return intervalOf(t, schema.Value.Float, shortFloat32)
	}
	return intervalOf(t, schema.Value.Float, schema.Float)
}

// shortFloat32 spells a float32 as games do: 0.1, not 0.10000000149011612.
func shortFloat32(f float64) schema.Value {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(float64(float32(f)), 'g', -1, 32), 64)
	return schema.Float(min(max(short, -math.MaxFloat32), math.MaxFloat32))
}

func floatClasses(t *schema.Type) (core, others []class) {
	r := floatInterval(t)
	within := func(b *builder, f float64) schema.Value {
		if share := b.rng.Float64(); !r.holds(f) {
			f = r.low*(1-share) + r.high*share
		}
		return r.clamp(f)
	}
	small := func(b *builder) schema.Value { return within(b, float64(b.rng.IntN(20000)-10000)/100) }
	anywhere := func(b *builder) schema.Value { return within(b, math.Ldexp(b.rng.NormFloat64(), b.rng.IntN(80)-40)) }
	repeat := func(b *builder) schema.Value { return r.clamp(float64(b.earlierNumber())) }
	core = append([]class{fixed(r.clamp(0), edge)}, r.edges(1.5, -1, r.low, r.high)...)
	core = append(core, class{draw: small}, class{draw: anywhere}, class{draw: repeat})
	tiniest := math.SmallestNonzeroFloat64
	if t.Kind == schema.KindFloat32 {
		tiniest = math.SmallestNonzeroFloat32
	}
	others = r.edges(1, 0.1, 1e-9, tiniest, 0.30000000000000004, 1234.5678, 1<<24-1, 1<<24+1, 1e30)
	if t.NonFinite {
		core = append(core, fixed(schema.Float(math.Inf(1)), edge), fixed(schema.Float(math.NaN()), edge))
		others = append(others, fixed(schema.Float(math.Inf(-1)), edge))
	}
	return core, others
}

// nthNumber returns the nth of a run of different numbers that starts small, or false past their end.
func nthNumber(t *schema.Type, n int) (schema.Value, bool) {
	if t.Kind.IsFloat() {
		r := floatInterval(t)
		if f := max(r.low, 0) + float64(n) + 1.25; r.holds(f) {
			return r.box(f), true
		}
		_, share := math.Modf(float64(n+1) * math.Phi)
		return r.clamp(r.low*(1-share) + r.high*share), r.low < r.high || n == 0
	}
	low, _ := t.Bounds()
	if _, isUnsigned := low.Uint(); isUnsigned {
		return nthInteger(intervalOf(t, schema.Value.Uint, schema.Uint), n)
	}
	return nthInteger(intervalOf(t, schema.Value.Int, schema.Int), n)
}

func nthInteger[N int64 | uint64](r interval[N], n int) (schema.Value, bool) {
	start := min(max(r.low, 1), r.high)
	above := uint64(r.high - start)
	if uint64(n) <= above {
		return r.box(start + N(n)), true
	}
	below := uint64(n) - above
	return r.box(start - N(below)), below <= uint64(start-r.low)
}
