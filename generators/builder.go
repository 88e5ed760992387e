package generators

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/compatcheck/compatcheck/internal/base/slab"
	"github.com/compatcheck/compatcheck/schema"
)

// A builder makes one value. Ids may repeat and references are only wishes until the value is repaired.
type builder struct {
	strategy strategy
	rng      dice

	room, spent     int // in bytes of JSON, roughly
	ordinary        int // the size past which only a bulky case grows
	bulk            int // how much of what is spent went on long lists and texts
	maxDepth, depth int
	counts          []visitCount // by site number
	position        int          // of the item in hand, among those around it

	// vital sites hold something the first time that they are visited, whatever the strategy says.
	vital map[*site]bool

	// tame counts the attempts that have given an invalid value.
	tame int
	// fellShort means that a container got fewer items than it must have.
	fellShort bool

	numbers latest[int64]
	texts   latest[string]

	members slab.Of[schema.Member]
	items   slab.Of[schema.Value]
	letters slab.Text
}

// A visitCount says how often a site has been entered, and how many of those visits are not over.
type visitCount struct{ all, open int32 }

func (b *builder) visitsTo(s *site) *visitCount {
	if missing := s.number + 1 - len(b.counts); missing > 0 {
		b.counts = append(b.counts, make([]visitCount, missing)...)
	}
	return &b.counts[s.number]
}

// ordinarySize suits most saves. One whose simplest value is large gets a few times that.
const ordinarySize, timesSimplest = 96 << 10, 5

func newPlainBuilder(s strategy, seed, stream uint64) *builder {
	return &builder{strategy: s, rng: newDice(seed, stream), room: math.MaxInt32, ordinary: ordinarySize}
}

// mustEnd reports whether the value has grown enough, so that only the simplest choices are left.
func (b *builder) mustEnd(s *site, visits visitCount) bool {
	const (
		mostNested = 3
		mostDepth  = 48
		fairShare  = 16 // visits that a site gets however large the value is, so that late fields are not starved
	)
	return b.spent > b.room || (b.spent-b.bulk > b.ordinary && visits.all > fairShare) ||
		visits.open > mostNested || b.depth > mostDepth ||
		(b.maxDepth > 0 && b.depth+s.height > b.maxDepth)
}

func (b *builder) build(s *site) schema.Value {
	if s.shape == leaf {
		return b.leaf(s)
	}
	visits := b.visitsTo(s)
	visits.all++
	vital := visits.all == 1 && b.vital[s]
	if !vital && s.simplest.Exists() && b.mustEnd(s, *visits) {
		b.spent += s.size
		return s.ownCopy(s.simplest)
	}
	visits.open++
	c := &s.classes[b.strategy.pick(b, s)]
	if vital {
		c = new(b.towardsTarget(s, *c))
	}
	v := b.ofClass(s, c)
	b.counts[s.number].open-- // the counts may have moved
	return v
}

func (b *builder) ofClass(s *site, c *class) schema.Value {
	switch s.shape {
	case reference:
		b.spent += 8
		if link(c.count) == toNone {
			return s.typ.None
		}
		return b.wishFor(link(c.count), b.rng.Int64())
	case record:
		if c.value.Exists() {
			return s.ownCopy(s.typ.WithID(b.record(s), c.value))
		}
		return b.record(s)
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
		if (s.shape == union && b.vital[s.parts[c.count]]) || (s.shape != union && c.count > 0) {
			return c
		}
	}
	return chosen
}

func (b *builder) leaf(s *site) schema.Value {
	v := b.strategy.leaf(b, s)
	if b.tame > 0 && s.listed == nil && s.custom == nil && s.isWild(v, b.tame) {
		v = s.nthOrWrapped(b.rng.IntN(200))
	}
	text := v.Text()
	if size := len(text); size > long {
		if b.spent+size > b.room && s.simplest.Exists() {
			return s.simplest
		}
		b.bulk += size
	} else if size > 0 {
		b.texts.add(text)
	}
	if n, ok := v.Int(); ok && s.cheap > 1 {
		b.numbers.add(n)
	}
	b.spent += max(len(text)+2, s.size+2)
	return v
}

// isWild reports whether a number is likely to leave a dependent field no room: at first only the
// type's maximum, as for an id that the next must be above, and then anything large or negative.
func (s *site) isWild(v schema.Value, tame int) bool {
	const large = 1 << 14
	n, isNumber := v.Float()
	_, high := s.typ.Bounds()
	return isNumber && (v.Equal(high) || (tame > 2 && !(n >= 0 && n < large)))
}

func (c *class) make(b *builder) schema.Value {
	if c.draw != nil {
		return c.draw(b)
	}
	return c.value
}

// earlierNumber returns a number that the save already holds, since some bugs need two values to be equal.
func (b *builder) earlierNumber() int64 { return b.numbers.pick(b.rng, 7) }

func (b *builder) earlierText() string { return b.texts.pick(b.rng, "a") }

// latest holds the last few of a series.
type latest[T any] struct {
	ring  [4]T
	added uint
}

func (l *latest[T]) add(x T) {
	l.ring[l.added%uint(len(l.ring))] = x
	l.added++
}

func (l *latest[T]) pick(rng dice, otherwise T) T {
	if l.added == 0 {
		return otherwise
	}
	return l.ring[(l.added-1-uint(rng.IntN(min(int(l.added), len(l.ring)))))%uint(len(l.ring))]
}

func (b *builder) record(s *site) schema.Value {
	b.depth++
	members := b.members.Take(len(s.parts))[:0]
	for i, f := range s.typ.Fields {
		b.spent += len(f.Name) + 2
		if v := b.build(s.parts[i]); isWritten(f, v) {
			members = append(members, schema.Member{Key: f.Name, Value: v})
		}
	}
	b.depth--
	return schema.Object(members...)
}

// isWritten reports whether a save has a member for this value of a field.
func isWritten(f *schema.Field, v schema.Value) bool {
	return v.Exists() && (!f.Absent.Exists() || !v.Equal(f.Absent))
}

func (b *builder) arm(s *site, index int) schema.Value {
	arm := &s.typ.Choices[index]
	b.spent += len(s.typ.Tag) + len(arm.Name) + 6
	return s.typ.Wrap(arm, b.build(s.parts[index]))
}

// dice are a [rand.Rand] with a quicker IntN, which a builder calls twice for each value.
type dice struct {
	*rand.Rand
	source *rand.PCG
}

func newDice(seed, stream uint64) dice {
	source := rand.NewPCG(seed, stream)
	return dice{rand.New(source), source}
}

// IntN skips the call through an interface, and the correction of a bias of n in 2^64.
func (d dice) IntN(n int) int {
	drawn := d.source.Uint64()
	scaled, _ := bits.Mul64(drawn, uint64(n))
	if n&(n-1) == 0 {
		scaled = drawn & uint64(n-1)
	}
	return int(scaled)
}
