package generators

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/unity"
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

// An idTable gives ids a number each. Whole numbers are kept apart, which spares spelling them out.
type idTable struct {
	numbers map[int64]int
	texts   map[string]int
}

func (t *idTable) get(id schema.Value) (n int, found bool) {
	if number, whole := id.Int(); whole {
		n, found = t.numbers[number]
	} else {
		n, found = t.texts[id.Key()]
	}
	return n, found
}

func (t *idTable) has(id schema.Value) bool {
	_, found := t.get(id)
	return found
}

func (t *idTable) set(id schema.Value, n int) {
	if t.numbers == nil {
		t.numbers, t.texts = map[int64]int{}, map[string]int{}
	}
	if number, whole := id.Int(); whole {
		t.numbers[number] = n
	} else {
		t.texts[id.Key()] = n
	}
}

// A numberer replaces each id that is already in use.
type numberer struct {
	byField map[*schema.Field]*series
	// serializers holds every $id in use, as those of all types are one series.
	serializers idTable
	ranOut      bool
}

type series struct {
	used *idTable
	next int
}

// newNumberer starts with the ids that stand for no struct in use.
func (g *Generator) newNumberer() *numberer {
	n := &numberer{byField: map[*schema.Field]*series{}}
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
		if s = (&series{used: &idTable{}}); id.Name == unity.IDKey {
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
		if series.used.set(id, 0); renumbered {
			v = s.setMember(v, s.idIndex(), id)
		}
	}
	return s.editLinked(v, n.number)
}
