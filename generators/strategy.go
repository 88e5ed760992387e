package generators

import "github.com/compatcheck/compatcheck/schema"

// A strategy makes a builder's choices.
type strategy interface {
	// pick returns the index of a class.
	pick(b *builder, s *site) int
	leaf(b *builder, s *site) schema.Value
}

// simplest takes the first class everywhere.
type simplest struct{}

func (simplest) pick(*builder, *site) int { return 0 }

func (simplest) leaf(b *builder, s *site) schema.Value {
	if s.simplest.Exists() {
		return s.simplest
	}
	return s.classes[0].make(b)
}

// serial makes small values that differ from one item to the next.
type serial struct{ next int }

func (n *serial) pick(b *builder, s *site) int {
	if (s.shape == union || s.shape == reference || s.shape == record) && b.visitsTo(s).open == 1 {
		return n.next % s.core
	}
	return 0
}

func (n *serial) leaf(_ *builder, s *site) schema.Value { return s.nthOrWrapped(n.next) }

func (s *site) nthOrWrapped(n int) schema.Value {
	for ; ; n /= 2 {
		if v, ok := s.nth(n); ok || n == 0 {
			return v
		}
	}
}

// distinct fills every field, each with a value of its own, so that a swap or a drop shows.
type distinct struct {
	next   int
	shift  int // moves booleans and enums on, which have too few values to all differ
	visits map[*site]int
}

func (d *distinct) visit(s *site) int {
	if d.visits == nil {
		d.visits = map[*site]int{}
	}
	d.visits[s]++
	return d.visits[s] - 1
}

func (d *distinct) pick(b *builder, s *site) int {
	switch {
	case b.visitsTo(s).open > 1 && s.shape != reference:
		return 0
	case s.shape == union || s.shape == reference || s.shape == record:
		return (d.visit(s) + d.shift + 1) % s.core
	case b.depth > 4:
		return min(1, s.core-1)
	}
	return min(2, s.core-1)
}

func (d *distinct) leaf(_ *builder, s *site) schema.Value {
	if s.custom == nil && s.listed != nil {
		return s.classes[(d.visit(s)+1+d.shift*(1+s.number))%s.core].value
	}
	const firstUncommon = 10
	d.next++
	for _, n := range []int{firstUncommon + d.next + 100*d.shift, firstUncommon + d.next} {
		if v, ok := s.nth(n); ok {
			return v
		}
	}
	return s.nthOrWrapped(d.next)
}

// alike gives every number and every text the same value.
type alike struct{ distinct }

func (*alike) leaf(_ *builder, s *site) schema.Value { return s.nthOrWrapped(6) }

// atRandom takes any class that is not huge, and the core ones more often.
type atRandom struct{}

func (atRandom) pick(b *builder, s *site) int {
	rarity, among := uint64(4), s.core
	if s.shape != leaf {
		rarity = 64
	}
	if b.rng.source.Uint64()&(rarity-1) == 0 {
		among = s.cheap
	}
	return b.rng.IntN(among)
}

func (r atRandom) leaf(b *builder, s *site) schema.Value { return s.classes[r.pick(b, s)].make(b) }

// inPairs is one row of an orthogonal array. Over all rows, two sites meet in every
// pair of their first pairBase core classes, unless their numbers are a multiple of pairBase apart.
type inPairs struct{ row int }

const (
	pairBase = 11
	pairRows = pairBase * pairBase
)

func (p inPairs) pick(b *builder, s *site) int {
	// Later items of a list take other rows, which also parts the sites that share a column.
	first, second := p.row/pairBase+b.position*(1+s.number/pairBase), p.row%pairBase+b.position
	index := (first + second*s.number + s.number/pairBase) % pairBase
	if s.core > pairBase {
		index += pairBase * b.rng.IntN((s.core+pairBase-1)/pairBase)
	}
	return index % s.core
}

func (p inPairs) leaf(b *builder, s *site) schema.Value { return s.classes[p.pick(b, s)].make(b) }

// aimed heads for the classes that no earlier case has had.
type aimed struct {
	wanted  map[*site][]int
	leadsOn map[*site]bool // sites with something wanted below them
	distinct
}

func (a *aimed) take(s *site) (int, bool) {
	wanted := a.wanted[s]
	if len(wanted) == 0 {
		return 0, false
	}
	a.wanted[s] = wanted[1:]
	return wanted[0], true
}

func (a *aimed) pick(b *builder, s *site) int {
	if s.shape == union {
		if i, ok := a.take(s); ok {
			return i
		}
		var promising []int
		for i, c := range s.classes[:s.core] {
			if arm := s.parts[c.count]; len(a.wanted[arm]) > 0 || a.leadsOn[arm] {
				promising = append(promising, i)
			}
		}
		if len(promising) > 0 {
			return promising[b.rng.IntN(len(promising))]
		}
		return b.rng.IntN(s.core)
	}
	// What lies inside comes first, as an empty container would hide it.
	if wanted := a.wanted[s]; len(wanted) > 0 && (!a.leadsOn[s] || s.shape == record || s.classes[wanted[0]].count > 0 || b.rng.IntN(4) == 0) {
		i, _ := a.take(s)
		return i
	}
	if a.leadsOn[s] && s.shape != reference && s.shape != record {
		return min(3, s.core-1)
	}
	return a.distinct.pick(b, s)
}

func (a *aimed) leaf(b *builder, s *site) schema.Value {
	if i, ok := a.take(s); ok {
		return s.classes[i].make(b)
	}
	return a.distinct.leaf(b, s)
}
