package generators

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// idOf returns the id of a struct, or the zero Value.
func (s *site) idOf(v schema.Value) schema.Value {
	if s.id == nil {
		return schema.Value{}
	}
	if id := s.member(v, s.idIndex()); id.Exists() {
		return id
	}
	return s.id.Absent
}

func (s *site) idIndex() int { return slices.Index(s.typ.Fields, s.id) }

// An idTable gives ids a number each. Most are small whole numbers, which need no hashing.
type idTable struct {
	small  []int32 // the numbers plus one
	others map[idKey]int
}

const smallIDs = 1 << 9

type idKey struct {
	number int64
	whole  bool
	text   string
}

func keyOf(id schema.Value) idKey {
	if number, whole := id.Int(); whole {
		return idKey{number: number, whole: true}
	}
	return idKey{text: id.Key()}
}

func (t *idTable) get(id schema.Value) (n int, found bool) {
	if number, whole := id.Int(); whole && 0 <= number && number < int64(len(t.small)) {
		return max(0, int(t.small[number])-1), t.small[number] > 0
	}
	n, found = t.others[keyOf(id)]
	return n, found
}

func (t *idTable) has(id schema.Value) bool {
	_, found := t.get(id)
	return found
}

func (t *idTable) set(id schema.Value, n int) {
	switch number, whole := id.Int(); {
	case whole && 0 <= number && number < smallIDs:
		if t.small == nil {
			t.small = make([]int32, smallIDs)
		}
		t.small[number] = int32(n) + 1
	case t.others == nil:
		t.others = map[idKey]int{keyOf(id): n}
	default:
		t.others[keyOf(id)] = n
	}
}

// A numberer replaces each id that is already in use.
type numberer struct {
	byField map[*schema.Field]*series
	// serializers holds every $id in use, as those of all types are one series.
	serializers idTable
	idKey       string
	ranOut      bool
}

type series struct {
	used *idTable
	next int
}

// newNumberer starts with the ids that stand for no struct in use.
func (g *Generator) newNumberer() *numberer {
	n := &numberer{byField: map[*schema.Field]*series{}, idKey: g.graph.IDKey}
	for _, s := range g.sites {
		if s.shape == reference && s.typ.None.Exists() {
			n.seriesOf(s.typ.Elem.IDField()).used.set(s.typ.None, 0)
		}
	}
	return n
}

func (n *numberer) seriesOf(id *schema.Field) *series {
	s := n.byField[id]
	if s == nil {
		s = &series{used: &idTable{}}
		if id.Name == n.idKey {
			s.used = &n.serializers
		}
		n.byField[id] = s
	}
	return s
}

func (n *numberer) number(s *site, v schema.Value) (schema.Value, bool) {
	if id := s.idOf(v); s.shape == record && id.Exists() {
		ids, series, renumbered := s.parts[s.idIndex()], n.seriesOf(s.id), false
		if ids.shape == omittable {
			ids = ids.parts[0]
		}
		for ; series.used.has(id); series.next++ {
			if id, renumbered = ids.nth(series.next); !renumbered {
				n.ranOut = true
				return v, false
			}
		}
		series.used.set(id, 0)
		if renumbered {
			v = s.setMember(v, s.idIndex(), id)
		}
	}
	return s.editLinked(v, n.number)
}

// A link is what a reference should point at.
type link int

const (
	toFirst link = iota
	toLast
	toSelf
	toNext // from each to the next and from the last to the first, which makes a cycle
	toAny
	toNone
)

func linkClasses(t *schema.Type) (classes []class) {
	if t.None.Exists() {
		classes = []class{{name: "none", count: int(toNone), role: edge}}
	}
	return append(classes, []class{
		{name: "points at the first", count: int(toFirst), role: edge},
		{name: "points at the last", count: int(toLast), role: edge},
		{name: "points at its owner", count: int(toSelf), role: edge},
		{name: "in a cycle", count: int(toNext), role: edge},
		{count: int(toAny)},
	}...)
}

// wishFor stands in for a reference until the ids are known. No id is a list.
func (b *builder) wishFor(l link, chance int64) schema.Value {
	return schema.List(append(b.items.Take(2)[:0], schema.Int(int64(l)), schema.Int(chance))...)
}

// A linker knows a value's ids, and points each wish and each dangling reference at one.
type linker struct {
	byField map[*schema.Field]*targets
	turns   int
	dropped bool
}

// targets are the structs that have one id field.
type targets struct {
	ids     []schema.Value
	indexes idTable
	owner   int // the index of the innermost one around the value in hand, or -1
}

func newLinker(root *site, v schema.Value) *linker {
	l := &linker{byField: map[*schema.Field]*targets{}}
	l.collect(root, v)
	return l
}

func (l *linker) targetsOf(id *schema.Field) *targets {
	t := l.byField[id]
	if t == nil {
		t = &targets{owner: -1}
		l.byField[id] = t
	}
	return t
}

func (l *linker) collect(s *site, v schema.Value) {
	if id := s.idOf(v); id.Exists() {
		t := l.targetsOf(s.id)
		t.indexes.set(id, len(t.ids))
		t.ids = append(t.ids, id)
	}
	if s.shape == record {
		for _, i := range s.linkedParts {
			l.collect(s.parts[i], s.member(v, i))
		}
	} else if s.linked {
		s.eachPart(v, l.collect)
	}
}

// inside does work with v as the owner of the references in it.
func (l *linker) inside(s *site, v schema.Value, work func()) {
	id := s.idOf(v)
	if !id.Exists() {
		work()
		return
	}
	t := l.targetsOf(s.id)
	outer := t.owner
	t.owner, _ = t.indexes.get(id)
	work()
	t.owner = outer
}

func (l *linker) link(s *site, v schema.Value) (linked schema.Value, ok bool) {
	if s.shape != reference {
		l.inside(s, v, func() { linked, ok = s.editLinked(v, l.link) })
		return linked, ok
	}
	t, wish := l.targetsOf(s.typ.Elem.IDField()), v.Items()
	switch {
	case len(wish) != 2 && (t.indexes.has(v) || v.Equal(s.typ.None)):
		return v, true
	case len(t.ids) == 0 && s.typ.None.Exists():
		return s.typ.None, true
	case len(t.ids) == 0:
		l.dropped = true
		return v, false
	case len(wish) == 2:
		kind, _ := wish[0].Int()
		chance, _ := wish[1].Int()
		return t.ids[t.indexFor(link(kind), chance)], true
	}
	// Taking ids in turn keeps the keys of a map apart.
	l.turns++
	return t.ids[(l.turns-1)%len(t.ids)], true
}

func (t *targets) indexFor(kind link, chance int64) int {
	switch count := len(t.ids); {
	case kind == toFirst:
		return 0
	case kind == toLast:
		return count - 1
	case kind == toSelf && t.owner >= 0:
		return t.owner
	case kind == toNext && t.owner >= 0:
		return (t.owner + 1) % count
	default:
		return int(chance % int64(count))
	}
}
