package generators

import (
	"crypto/sha256"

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
			g.offer(sh, original, func(candidate schema.Value) bool {
				seen++
				if seen > offered {
					offered = seen
					if settled, err := g.settle(candidate); err == nil && !settled.Equal(original) {
						next, sh.stopped = settled, true
					}
				}
				return false
			})
			return next, next.Exists()
		}
	}
}

func (g *Generator) offer(sh *shrinking, v schema.Value, try attempt) {
	if g.variation != nil {
		g.variation.minimize(v, sh, try)
	} else {
		sh.shrink(g.root, v, try)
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
