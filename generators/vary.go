package generators

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"github.com/compatcheck/compatcheck/internal/format"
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
	v := &variation{Generator: g, top: &place{site: g.root, fields: map[placeKey]*place{}}}
	rng := rand.New(rand.NewPCG(0, 0))
	for i, save := range g.options.From {
		v.survey(node{place: v.top, value: save}, spot{save: i}, false, rng)
	}
	v.changing = slices.DeleteFunc(v.changing, func(p *place) bool { return len(p.real) < 2 && p.chooser() == nil })
	return v
}

func (v *variation) survey(n node, at spot, spare bool, rng *rand.Rand) {
	isScalar := !n.value.IsContainer() && n.value.Kind() != schema.NullValue
	if isScalar || spare {
		v.note(n, at, isScalar, spare, rng)
	}
	least := 0
	if s := n.site.inner(n.value); s != nil && (s.shape == sequence || s.shape == dictionary) {
		least = allowedLengths(s.typ).Min
	}
	for i, child := range n.children(v.graph) {
		v.survey(child, spot{at.save, append(at.at, i)}, child.loose && n.value.Len() > least, rng)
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
	b := newPlainBuilder(atRandom{}, uint64(seed), uint64(index))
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

// A place is a pattern in real saves, such as /chests/*/gold. Unlike a site, it reaches inside a type "any".
type place struct {
	pattern string
	site    *site // nil inside "any"
	fields  map[placeKey]*place
	spots   []spot         // a sample of where real saves have it
	real    []schema.Value // a sample of the scalars that they have there
	met     int
	isSpare bool // some real save can do without it
}

type placeKey struct {
	name string
	site *site // the arms of a union can give one name several types
}

// A spot is one part of one real save.
type spot struct {
	save int
	at   route
}

// A route leads from the root to a part, by the index of each item and member.
type route []int

// A node is a part of a value, with what is known of its place.
type node struct {
	*place
	value schema.Value
	// loose means that what holds the part can do without it.
	loose bool
}

func childAt(v schema.Value, i int) schema.Value {
	if v.Kind() == schema.ListValue {
		return v.Items()[i]
	}
	return v.Members()[i].Value
}

// inner returns the site that describes v itself, inside what only says that it may be missing or which arm it is.
func (s *site) inner(v schema.Value) *site {
	for s != nil && (s.shape == nullable || s.shape == omittable || s.shape == union) {
		i := 0
		if s.shape == union {
			arm := s.typ.ChoiceOf(v)
			i = slices.IndexFunc(s.typ.Choices, func(c schema.Choice) bool {
				return arm != nil && arm.Name == c.Name && c.Type.Kind == schema.KindStruct
			})
		}
		if i < 0 {
			return nil
		}
		s = s.parts[i]
	}
	return s
}

// children yields the parts of a list or object with their indexes, less those that are not to be touched.
func (n node) children(graph *format.Graph) iter.Seq2[int, node] {
	s, isList := n.site.inner(n.value), n.value.Kind() == schema.ListValue
	isOpen := n.site == nil || (s != nil && s.shape == leaf && !s.typ.Const.Exists() && len(s.typ.Values) == 0)
	return func(yield func(int, node) bool) {
		for i := range n.value.Len() {
			name, child := "*", node{value: childAt(n.value, i)}
			if !isList {
				name = n.value.Members()[i].Key
			}
			switch {
			case graph.IsReserved(name):
			case isOpen:
				child.place, child.loose = n.child(name, nil), isList && child.value.Kind() == schema.ObjectValue
			case s == nil:
			case s.shape == sequence || s.shape == dictionary:
				child.place, child.loose = n.child("*", s.parts[0]), s.typ.Kind != schema.KindSlots
			case s.shape == record:
				if f := slices.IndexFunc(s.typ.Fields, func(f *schema.Field) bool { return f.Name == name }); f >= 0 && !s.typ.Fields[f].ID {
					// A struct's fields may be missing only because a link stands in its place.
					child.place, child.loose = n.child(name, s.parts[f]), s.parts[f].shape == omittable && s.typ.Field(graph.RefKey) == nil
				}
			}
			if child.place != nil && !yield(i, child) {
				return
			}
		}
	}
}

func (p *place) child(name string, s *site) *place {
	key := placeKey{name, s}
	if p.fields[key] == nil {
		p.fields[key] = &place{pattern: schema.Join(p.pattern, name), site: s, fields: map[placeKey]*place{}}
	}
	return p.fields[key]
}

// keys spells a route through v as keys and indexes.
func (r route) keys(v schema.Value) []string {
	keys := make([]string, len(r))
	for depth, i := range r {
		keys[depth] = strconv.Itoa(i)
		if v.Kind() == schema.ObjectValue {
			keys[depth] = v.Members()[i].Key
		}
		v = childAt(v, i)
	}
	return keys
}

func (r route) in(v schema.Value) schema.Value {
	for _, i := range r {
		v = childAt(v, i)
	}
	return v
}

// An edit puts a part at a route. The zero Value takes out what is there.
type edit struct {
	at   route
	part schema.Value
}

// edited makes all the edits at once, so that none moves another's route.
func edited(v schema.Value, edits []edit) schema.Value {
	if len(edits) == 0 {
		return v
	}
	below := map[int][]edit{}
	for _, e := range edits {
		if len(e.at) == 0 {
			return e.part
		}
		below[e.at[0]] = append(below[e.at[0]], edit{e.at[1:], e.part})
	}
	if v.Kind() == schema.ListValue {
		items := slices.Clone(v.Items())
		for i, inner := range below {
			items[i] = edited(items[i], inner)
		}
		return schema.List(slices.DeleteFunc(items, func(item schema.Value) bool { return !item.Exists() })...).WithStyle(v.Style())
	}
	members := slices.Clone(v.Members())
	for i, inner := range below {
		members[i].Value = edited(members[i].Value, inner)
	}
	return schema.Object(slices.DeleteFunc(members, func(m schema.Member) bool { return !m.Value.Exists() })...).WithStyle(v.Style())
}
