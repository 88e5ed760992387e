package generators

import (
	"crypto/sha256"
	"math"
	"slices"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/schema"
)

// Minimize returns a small valid value for which fails still holds, calling it
// at most the given number of times. The same answers always give the same result.
func (g *Generator) Minimize(v schema.Value, mostCalls int, fails func(schema.Value) bool) schema.Value {
	const mostRounds = 4
	best, calls := v, 0
	tried := map[[sha256.Size]byte]bool{sha256.Sum256(v.AppendJSON(nil)): true}
	sh := &shrinking{}
	try := func(candidate schema.Value) bool {
		settled, err := g.settle(candidate)
		digest := sha256.Sum256(settled.AppendJSON(nil))
		if err != nil || tried[digest] || (g.variation != nil && !g.fits(settled)) {
			return false
		}
		tried[digest] = true
		calls++
		sh.stopped = calls >= mostCalls
		if !fails(settled) {
			return false
		}
		best = settled
		return true
	}
	if g.variation != nil && mostCalls > 0 {
		g.variation.minimize(v, sh, try)
		return best
	}
	for round := 0; round < mostRounds && calls < mostCalls; round++ {
		// Structure goes first, so that the calls are not spent on the digits of one number.
		before := best
		sh.fine = round > 0
		sh.shrink(g.root, best, try)
		if sh.fine && best.Equal(before) {
			break
		}
	}
	return best
}

// shrinker returns a gopter shrinker that offers only valid values, in a fixed order.
func (g *Generator) shrinker() gopter.Shrinker {
	return func(value any) gopter.Shrink {
		original, _ := value.(schema.Value)
		offered := 0
		return func() (any, bool) {
			var next schema.Value
			sh, seen := &shrinking{fine: true, blind: true}, 0
			try := func(candidate schema.Value) bool {
				seen++
				if seen > offered {
					offered = seen
					if settled, err := g.settle(candidate); err == nil && !settled.Equal(original) {
						next, sh.stopped = settled, true
					}
				}
				return false
			}
			if g.variation != nil {
				g.variation.minimize(original, sh, try)
			} else {
				sh.shrink(g.root, original, try)
			}
			return next, next.Exists()
		}
	}
}

// An attempt puts a part into the whole value, and reports whether that still fails.
type attempt func(schema.Value) bool

// A shrinking walks a value from the outside in, and keeps each simpler part that still fails.
type shrinking struct {
	fine    bool // numbers and texts are narrowed down too
	blind   bool // the answers are not told, so the boldest steps must come first
	stopped bool
}

func (sh *shrinking) accepts(try attempt, candidate schema.Value) bool {
	return !sh.stopped && try(candidate)
}

func (sh *shrinking) shrink(s *site, v schema.Value, try attempt) schema.Value {
	if sh.stopped || s.derived || v.Equal(s.simplest) {
		return v
	}
	if sh.accepts(try, s.simplest) {
		return s.simplest
	}
	switch s.shape {
	case leaf:
		return sh.shrinkLeaf(s, v, try)
	case record:
		return sh.shrinkRecord(s, sh.hoist(s, v, try), try)
	case union:
		v = sh.hoist(s, v, try)
		if i, content := s.armOf(v); i >= 0 {
			wrap := func(content schema.Value) schema.Value { return s.typ.Wrap(&s.typ.Choices[i], content) }
			return wrap(sh.shrink(s.parts[i], content, func(c schema.Value) bool { return try(wrap(c)) }))
		}
	case nullable, omittable:
		if !s.isMissing(v) {
			return sh.shrink(s.parts[0], v, try)
		}
	case sequence, dictionary:
		return sh.shrinkContainer(s, v, try)
	}
	return v
}

// hoist tries a recursive type's inner values in place of the outer one.
func (sh *shrinking) hoist(s *site, v schema.Value, try attempt) schema.Value {
	const mostTried = 4
	var inner []schema.Value
	var find func(*site, schema.Value)
	find = func(at *site, part schema.Value) {
		if at == s {
			inner = append(inner, part)
		} else if len(inner) < mostTried {
			at.eachPart(part, find)
		}
	}
	s.eachPart(v, find)
	for _, part := range inner[:min(len(inner), mostTried)] {
		if sh.accepts(try, part) {
			return sh.hoist(s, part, try)
		}
	}
	return v
}

func (sh *shrinking) shrinkRecord(s *site, v schema.Value, try attempt) schema.Value {
	parts := make([]schema.Value, len(s.parts))
	for i := range parts {
		parts[i] = s.member(v, i)
	}
	return sh.shrinkParts(parts, func(i int) *site { return s.parts[i] }, try, func(parts []schema.Value) schema.Value {
		var members []schema.Member
		for i, f := range s.typ.Fields {
			if isWritten(f, parts[i]) {
				members = append(members, schema.Member{Key: f.Name, Value: parts[i]})
			}
		}
		return schema.Object(members...)
	})
}

// shrinkParts simplifies whole runs of parts at once, and looks closer only at the runs that matter.
func (sh *shrinking) shrinkParts(parts []schema.Value, siteOf func(int) *site, try attempt, join func([]schema.Value) schema.Value) schema.Value {
	var simplify func(from, to int)
	simplify = func(from, to int) {
		for from < to && (siteOf(from).derived || parts[from].Equal(siteOf(from).simplest)) {
			from++
		}
		if from == to || sh.stopped {
			return
		}
		candidate := slices.Clone(parts)
		if to-from == 1 {
			parts[from] = sh.shrink(siteOf(from), parts[from], func(part schema.Value) bool {
				candidate[from] = part
				return try(join(slices.Clone(candidate)))
			})
			return
		}
		for i := from; i < to; i++ {
			candidate[i] = siteOf(i).simplest
		}
		if to-from > 2 && sh.accepts(try, join(candidate)) {
			parts = slices.Clone(candidate)
			return
		}
		simplify(from, (from+to)/2)
		simplify((from+to)/2, to)
	}
	parts = slices.Clone(parts)
	simplify(0, len(parts))
	return join(parts)
}

func (sh *shrinking) shrinkContainer(s *site, v schema.Value, try attempt) schema.Value {
	const mostLookedInto = 64
	if s.shape == sequence {
		list := func(items []schema.Value) schema.Value { return schema.List(items...) }
		items := shorten(sh, v.Items(), allowedLengths(s.typ).Min, func(items []schema.Value) bool { return try(list(items)) })
		head, tail := items[:min(len(items), mostLookedInto)], items[min(len(items), mostLookedInto):]
		return sh.shrinkParts(head, func(int) *site { return s.parts[0] }, try, func(head []schema.Value) schema.Value {
			return list(slices.Concat(head, tail))
		})
	}
	members := shorten(sh, v.Members(), allowedLengths(s.typ).Min, func(members []schema.Member) bool { return try(schema.Object(members...)) })
	var parts []schema.Value
	for _, m := range members[:min(len(members), mostLookedInto)] {
		parts = append(parts, s.key.typ.KeyValue(m.Key), m.Value)
	}
	return sh.shrinkParts(parts, func(i int) *site { return []*site{s.key, s.parts[0]}[i%2] }, try, func(parts []schema.Value) schema.Value {
		c := collector{site: s}
		for pair := range slices.Chunk(parts, 2) {
			c.add(pair[0].Key(), pair[1])
		}
		for _, m := range members[len(parts)/2:] {
			c.add(m.Key, m.Value)
		}
		return c.value()
	})
}

// shorten removes what it can: the end, then the start, then single items.
func shorten[T any](sh *shrinking, items []T, least int, try func([]T) bool) []T {
	const mostRemovedSingly = 24
	accepts := func(candidate []T) bool { return len(candidate) >= least && !sh.stopped && try(candidate) }
	items = items[:smallest(sh, len(items), func(n int) bool { return accepts(items[:n]) })]
	items = items[len(items)-smallest(sh, len(items), func(n int) bool { return accepts(items[len(items)-n:]) }):]
	for i := len(items) - 2; i > 0 && len(items) <= mostRemovedSingly; i-- {
		if candidate := slices.Delete(slices.Clone(items), i, i+1); accepts(candidate) {
			items = candidate
		}
	}
	return items
}

// smallest finds the least n from 1 to known that works, given that known does. It
// tries the likely answers first: one, two, and no less than it is or than a power of two.
func smallest[N int | uint64](sh *shrinking, known N, works func(N) bool) N {
	low := N(0)
	probe := func(n N) {
		switch {
		case n <= low || n >= known:
		case works(n):
			known = n
		default:
			low = n
		}
	}
	probe(1)
	probe(2)
	if !sh.blind {
		probe(known - 1)
	}
	for shift := 8; shift < 63 && N(1)<<shift < known; shift *= 2 {
		for _, n := range []N{1<<(shift-1) - 1, 1 << (shift - 1), 1<<shift - 1, 1 << shift} {
			probe(n)
		}
	}
	const mostHalvings = 20
	for i := 0; (sh.blind || i < mostHalvings) && known-low > 1; i++ {
		probe(low + (known-low)/2)
	}
	return known
}

func (sh *shrinking) shrinkLeaf(s *site, v schema.Value, try attempt) schema.Value {
	const mostEarlierTried = 4
	if s.custom != nil || (!sh.fine && len(v.Text()) < long) {
		return v
	}
	switch t := s.typ; {
	case s.listed != nil:
		for _, c := range s.classes[1:min(s.core, mostEarlierTried)] {
			if c.value.Equal(v) || sh.accepts(try, c.value) {
				return c.value
			}
		}
	case t.Kind.IsInteger():
		return sh.shrinkInteger(s, v, try)
	case t.Kind.IsFloat():
		return sh.shrinkFloat(s, v, try)
	case t.Kind == schema.KindBytes:
		data, _ := v.Bytes()
		return text(t, string(shorten(sh, data, allowedLengths(t).Min, func(data []byte) bool { return try(text(t, string(data))) })))
	case t.Kind == schema.KindString:
		if plain := text(t, "a"); v.Equal(plain) || sh.accepts(try, plain) {
			return plain
		}
		return text(t, string(shorten(sh, []rune(v.Text()), allowedLengths(t).Min, func(runes []rune) bool { return try(text(t, string(runes))) })))
	}
	return v
}

// shrinkInteger moves v towards the site's simplest value.
func (sh *shrinking) shrinkInteger(s *site, v schema.Value, try attempt) schema.Value {
	start, startFits := s.simplest.Uint()
	end, endFits := v.Uint()
	at, distance := func(d uint64) schema.Value { return schema.Uint(start + d) }, end-start
	if !startFits || !endFits {
		from, _ := s.simplest.Int()
		to, _ := v.Int()
		at, distance = func(d uint64) schema.Value { return schema.Int(from - int64(d)) }, uint64(from-to)
	}
	return at(smallest(sh, distance, func(d uint64) bool { return sh.accepts(try, at(d)) }))
}

func (sh *shrinking) shrinkFloat(s *site, v schema.Value, try attempt) schema.Value {
	f, _ := v.Float()
	r := floatInterval(s.typ)
	for _, rounder := range []float64{1, math.Round(f), math.Round(f*10) / 10} {
		if candidate := r.box(rounder); len(candidate.String()) < len(v.String()) && r.holds(rounder) && sh.accepts(try, candidate) {
			return candidate
		}
	}
	return v
}
