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
		s = (&series{used: &idTable{}})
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
