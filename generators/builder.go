package generators

import (
	"math"
	"math/rand/v2"

	"github.com/compatcheck/compatcheck/schema"
)

// A builder makes one value. Ids may repeat and references are only wishes until the value is repaired.
type builder struct {
	strategy strategy
	rng      *rand.Rand

	room, spent     int // in bytes of JSON, roughly
	bulk            int // how much of what is spent went on long lists and texts
	maxDepth, depth int
	nesting, visits map[*site]int
	position        int // of the item in hand, among those around it

	// vital sites hold something the first time that they are visited, whatever the strategy says.
	vital map[*site]bool

	// tame counts the attempts that have given an invalid value.
	tame int

	numbers []int64
	texts   []string
}

func newPlainBuilder(s strategy) *builder {
	b := &builder{strategy: s, room: math.MaxInt32, nesting: map[*site]int{}, visits: map[*site]int{}}
	b.reseed(0)
	return b
}

func (b *builder) reseed(n int) { b.rng = rand.New(rand.NewPCG(0, uint64(n))) }

// mustEnd reports whether the value has grown enough, so that only the simplest choices are left.
func (b *builder) mustEnd(s *site) bool {
	const (
		ordinarySize = 96 << 10
		mostNested   = 3
		mostDepth    = 48
		fairShare    = 16 // visits that a site gets however large the value is, so that late fields are not starved
	)
	return b.spent > b.room || b.spent-b.bulk > ordinarySize && b.visits[s] > fairShare ||
		b.nesting[s] > mostNested || b.depth > mostDepth ||
		b.maxDepth > 0 && b.depth+s.height > b.maxDepth
}

func (b *builder) build(s *site) schema.Value {
	if s.shape == leaf {
		return b.leaf(s)
	}
	b.visits[s]++
	vital := b.vital[s] && b.visits[s] == 1
	if !vital && s.simplest.Exists() && b.mustEnd(s) {
		b.spent += s.size
		return s.simplest
	}
	b.nesting[s]++
	defer func() { b.nesting[s]-- }()
	c := s.classes[b.strategy.pick(b, s)]
	if vital {
		c = b.towardsTarget(s, c)
	}
	switch s.shape {
	case reference:
		if b.spent += 8; link(c.count) == toNone {
			return s.typ.None
		}
		return wishFor(link(c.count), b.rng.Int64())
	case record:
		return s.typ.WithID(b.record(s), c.value)
	case union:
		return b.arm(s, c.count)
	case nullable:
		if c.count == 0 {
			return schema.Null()
		}
		return b.build(s.parts[0])
	case omittable:
		if c.count == 0 {
			return schema.Value{}
		}
		return b.build(s.parts[0])
	default:
		return b.container(s, c.count)
	}
}

// towardsTarget overrules a choice that would leave references nothing to point at.
func (b *builder) towardsTarget(s *site, chosen class) class {
	for _, c := range append([]class{chosen}, s.classes[:s.core]...) {
		if s.shape == union && b.vital[s.parts[c.count]] || s.shape != union && c.count > 0 {
			return c
		}
	}
	return chosen
}

func (b *builder) leaf(s *site) schema.Value {
	v := b.strategy.leaf(b, s)
	if n, isNumber := v.Float(); isNumber && b.tame > 0 && s.listedValues() == nil && s.custom == nil && s.isWild(v, n, b.tame) {
		v = s.nthOrWrapped(b.rng.IntN(200))
	}
	if size := len(v.Text()); size > long {
		if b.spent+size > b.room && s.simplest.Exists() {
			return s.simplest
		}
		b.bulk += size
	} else if size > 0 {
		b.texts = append(b.texts, v.Text())
	}
	if n, ok := v.Int(); ok && s.cheap > 1 {
		b.numbers = append(b.numbers, n)
	}
	b.spent += max(len(v.Text())+2, s.size+2)
	return v
}

// isWild reports whether a number is likely to leave a dependent field no room: at first only the
// type's maximum, as for an id that the next must be above, and then anything large or negative.
func (s *site) isWild(v schema.Value, n float64, tame int) bool {
	const large = 1 << 14
	_, high := s.typ.Bounds()
	return v.Equal(high) || tame > 2 && !(n >= 0 && n < large)
}

func (c class) make(b *builder) schema.Value {
	if c.draw != nil {
		return c.draw(b)
	}
	return c.value
}

// earlierNumber returns a number that the save already holds, since some bugs need two values to be equal.
func (b *builder) earlierNumber() int64 { return recent(b, b.numbers, 7) }

func (b *builder) earlierText() string { return recent(b, b.texts, "a") }

func recent[T any](b *builder, all []T, otherwise T) T {
	const reach = 4
	if len(all) == 0 {
		return otherwise
	}
	return all[len(all)-1-b.rng.IntN(min(len(all), reach))]
}

func (b *builder) record(s *site) schema.Value {
	b.depth++
	defer func() { b.depth-- }()
	members := make([]schema.Member, 0, len(s.parts))
	for i, f := range s.typ.Fields {
		b.spent += len(f.Name) + 2
		if v := b.build(s.parts[i]); v.Exists() && !v.Equal(f.Absent) {
			members = append(members, schema.Member{Key: f.Name, Value: v})
		}
	}
	return schema.Object(members...)
}

func (b *builder) arm(s *site, index int) schema.Value {
	arm := &s.typ.Choices[index]
	b.spent += len(s.typ.Tag) + len(arm.Name) + 6
	return s.typ.Wrap(arm, b.build(s.parts[index]))
}
