package generators

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/schema"
)

// A variation makes values by changing real saves, which keeps all that the schema does not know of them.
type variation struct {
	*Generator
	// mutex guards the tree of places, which grows whenever a value is walked.
	mutex     sync.Mutex
	top       *place
	changing  []*place // that hold a scalar which has other values
	removable []*place
}

func newVariation(g *Generator) *variation {
	v := &variation{Generator: g, top: &place{site: g.root}}
	rng := rand.New(rand.NewPCG(0, 0))
	for i, save := range g.options.From {
		v.survey(node{place: v.top, value: save}, spot{save: i}, false, rng)
	}
	v.changing = slices.DeleteFunc(v.changing, func(p *place) bool { return len(p.real) < 2 && p.chooser() == nil })
	return v
}

func (v *variation) survey(n node, at spot, spare bool, rng *rand.Rand) {
	isScalar := n.value.Kind() != schema.ListValue && n.value.Kind() != schema.ObjectValue && n.value.Kind() != schema.NullValue
	if isScalar || spare {
		v.note(n, at, isScalar, spare, rng)
	}
	least := 0
	if s := n.site.inner(n.value); s != nil && (s.shape == sequence || s.shape == dictionary) {
		least = allowedLengths(s.typ).Min
	}
	for i, child := range n.children(v.graph) {
		if child.place != nil {
			v.survey(child, spot{at.save, append(at.at, i)}, child.loose && lengthOf(n.value) > least, rng)
		}
	}
}

// note keeps an even sample of a place's spots.
func (v *variation) note(n node, at spot, isScalar, spare bool, rng *rand.Rand) {
	const mostSpots, mostValues = 32, 8
	n.met++
	slot := len(n.spots)
	if slot == mostSpots {
		slot = rng.IntN(n.met)
	}
	if slot >= mostSpots || !v.allows(v.options.From[at.save], at.at, n.value) {
		return
	}
	at.at = slices.Clone(at.at)
	if slot == len(n.spots) {
		n.spots = append(n.spots, at)
	} else {
		n.spots[slot] = at
	}
	if isScalar && len(n.real) == 0 {
		v.changing = append(v.changing, n.place)
	}
	if isScalar && len(n.real) < mostValues && !slices.ContainsFunc(n.real, n.value.Equal) {
		n.real = append(n.real, n.value)
	}
	if spare && !n.isSpare {
		n.isSpare, v.removable = true, append(v.removable, n.place)
	}
}

func (v *variation) allows(save schema.Value, at route, part schema.Value) bool {
	return v.options.Varies == nil || v.options.Varies(at.keys(save), part)
}

// chooser returns the site that has other values for a place's scalars, or nil.
func (p *place) chooser() *site {
	s := p.site.inner(schema.Value{})
	if s == nil || s.shape != leaf || s.derived || (s.typ.Kind == schema.KindAny && s.custom == nil) || (s.cheap < 2 && s.custom == nil) {
		return nil
	}
	return s
}

// at returns a case. The first are the real saves; of the rest, every other one has many changes.
func (v *variation) at(seed int64, index int) schema.Value {
	const mostEdits, attempts = 256, 6
	which := index % len(v.options.From)
	save := v.options.From[which]
	if index == which {
		return save
	}
	b := newPlainBuilder(atRandom{})
	b.rng = newDice(uint64(seed), uint64(index))
	count := 1 + b.rng.IntN(3)
	if index/len(v.options.From)%2 == 1 {
		count = min(mostEdits, 1+len(v.changing)/2)
	}
	for range attempts {
		if varied, err := v.settle(edited(save, v.drawEdits(b, which, count))); err == nil && v.fits(varied) {
			return varied
		}
		count = 1 + count/4
	}
	return save
}

func (v *variation) drawEdits(b *builder, save, count int) []edit {
	const removeOneIn = 5
	var edits []edit
	for range count {
		places, removes := v.changing, len(v.removable) > 0 && (len(v.changing) == 0 || b.rng.IntN(removeOneIn) == 0)
		if removes {
			places = v.removable
		}
		if len(places) == 0 {
			break
		}
		p := places[b.rng.IntN(len(places))]
		spots := slices.DeleteFunc(slices.Clone(p.spots), func(s spot) bool { return s.save != save })
		if len(spots) == 0 {
			continue
		}
		e := edit{at: spots[b.rng.IntN(len(spots))].at}
		if !removes {
			e.part = p.draw(b, e.at.in(v.options.From[save]))
		}
		edits = append(edits, e)
	}
	return edits
}

// draw returns a value to take the place of old: another one, if a few tries find it.
func (p *place) draw(b *builder, old schema.Value) schema.Value {
	const tries = 4
	for range tries {
		next := p.real[b.rng.IntN(len(p.real))]
		if s := p.chooser(); s != nil {
			next = b.leaf(s)
		} else if next.Kind() != old.Kind() {
			continue
		}
		if !next.Equal(old) {
			return next
		}
	}
	return old
}
