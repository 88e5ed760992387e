package savediff

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// A loose place is one whose type leaves its content open, so that the static rules do not see into it.
type loose struct {
	kind string
	// These have the keys of a map and the hashes of an any's values, for each side. Sorting them costs less than a set would.
	keys   [2][]string
	values [2][]uint64
}

type looseness struct {
	places map[string]*loose
	// holders are the types that have a loose part, or are one.
	holders map[*schema.Type]bool
	text    []byte // of the value in hand
}

// schemaGaps lists the loose places, less those where the saves of both sides hold the same.
func schemaGaps(old, now *side) (gaps []reports.Gap) {
	if old.isEngines() && now.isEngines() {
		return nil // the engine's rules have judged, and no schema
	}
	found := &looseness{places: map[string]*loose{}}
	for i, s := range []*side{old, now} {
		found.holders = holdersIn(s.schema)
		root := &spot{}
		for _, save := range s.saves {
			found.addValue(i, s.schema.Root, root, save)
		}
		if len(s.saves) == 0 {
			found.addType(s.schema.Root, "", s.schema.Inferred, map[*schema.Type]bool{})
		}
	}
	hasSaves := len(old.saves) > 0 && len(now.saves) > 0
	isGuess := old.isInferred() || old.schema.Inferred
	for _, path := range slices.Sorted(maps.Keys(found.places)) {
		place := found.places[path]
		keysThen, keysNow := unshared(place.keys)
		valuesThen, valuesNow := unshared(place.values)
		differs := len(keysThen)+len(keysNow)+len(valuesThen)+len(valuesNow) > 0
		switch gap := (reports.Gap{Kind: place.kind, Path: path, Differs: hasSaves && differs}); {
		case hasSaves && !differs:
		case place.kind == reports.GapAny:
			gap.Detail = "it may hold anything, so what is inside was not compared"
			gaps = append(gaps, gap)
		case isGuess:
			gap.Detail = "taken for a map, so its keys are not fields"
			if hasSaves {
				gap.Detail += listed("; only then: ", keysThen) + listed("; only now: ", keysNow)
			}
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// unshared returns, in order and once each, what only the first side has and what only the second has. It reuses their memory.
func unshared[T cmp.Ordered](sides [2][]T) (first, second []T) {
	if slices.Equal(sides[0], sides[1]) {
		return nil, nil
	}
	slices.Sort(sides[0])
	slices.Sort(sides[1])
	a, b := slices.Compact(sides[0]), slices.Compact(sides[1])
	first, second = a[:0], b[:0]
	for len(a) > 0 && len(b) > 0 {
		switch cmp.Compare(a[0], b[0]) {
		case -1:
			first, a = append(first, a[0]), a[1:]
		case 1:
			second, b = append(second, b[0]), b[1:]
		default:
			a, b = a[1:], b[1:]
		}
	}
	return append(first, a...), append(second, b...)
}

func listed(lead string, keys []string) string {
	const mostNamed = 3
	if len(keys) == 0 {
		return ""
	}
	var names []string
	for _, key := range keys[:min(len(keys), mostNamed)] {
		names = append(names, strconv.Quote(key))
	}
	if more := len(keys) - mostNamed; more > 0 {
		return fmt.Sprintf("%s%s and %d more", lead, strings.Join(names, ", "), more)
	}
	return lead + strings.Join(names, ", ")
}

func (l *looseness) at(path, kind string) *loose {
	if l.places[path] == nil {
		l.places[path] = &loose{kind: kind}
	}
	return l.places[path]
}

// holdersIn spares a walk through the values of a type that has no loose part.
func holdersIn(s *schema.Schema) map[*schema.Type]bool {
	var waiting []*schema.Type
	users := map[*schema.Type][]*schema.Type{}
	for _, t := range s.Types() {
		if t.Kind == schema.KindAny || t.Kind == schema.KindMap {
			waiting = append(waiting, t)
		}
		users[t.Elem] = append(users[t.Elem], t)
		for _, f := range t.Fields {
			users[f.Type] = append(users[f.Type], t)
		}
		for _, arm := range t.Choices {
			users[arm.Type] = append(users[arm.Type], t)
		}
	}
	holders := map[*schema.Type]bool{}
	for i := 0; i < len(waiting); i++ {
		if t := waiting[i]; !holders[t] {
			holders[t], waiting = true, append(waiting, users[t]...)
		}
	}
	return holders
}

// A spot is a path, which is spelt once however many values are there.
type spot struct {
	path  string
	list  *spot // that it is the items of, or nil
	below map[string]*spot
	items *spot
	loose *loose
}

func (s *spot) member(key string) *spot {
	if s.below == nil {
		s.below = map[string]*spot{}
	}
	if s.below[key] == nil {
		s.below[key] = &spot{path: schema.Join(s.path, key)}
	}
	return s.below[key]
}

func (s *spot) item() *spot {
	if s.items == nil {
		s.items = &spot{path: s.path + "/*", list: s}
	}
	return s.items
}

func (l *looseness) atSpot(s *spot, kind string) *loose {
	if s.loose == nil {
		s.loose = l.at(s.path, kind)
	}
	return s.loose
}

var seed = maphash.MakeSeed()

func (l *looseness) addValue(side int, t *schema.Type, at *spot, v schema.Value) {
	if !v.Exists() || v.Kind() == schema.NullValue || !l.holders[t] {
		return
	}
	switch t.Kind {
	case schema.KindAny:
		place := l.atSpot(at, reports.GapAny)
		l.text = v.AppendJSON(l.text[:0])
		place.values[side] = append(place.values[side], maphash.Bytes(seed, l.text))
	case schema.KindOptional:
		l.addValue(side, t.Elem, at, v)
	case schema.KindUnion:
		if arm, content := t.Unwrap(v); arm != nil {
			if at.list != nil && arm.Name != "" {
				at = at.list.member(t.Tag + "=" + arm.Name)
			}
			l.addValue(side, arm.Type, at, content)
		}
	case schema.KindStruct:
		for _, f := range t.Fields {
			if l.holders[f.Type] {
				l.addValue(side, f.Type, at.member(f.Name), v.Get(f.Name))
			}
		}
	case schema.KindMap:
		l.addMap(side, t, at, v.Members())
	default:
		for _, item := range v.Items() {
			l.addValue(side, t.Elem, at.item(), item)
		}
	}
}

func (l *looseness) addMap(side int, t *schema.Type, at *spot, entries []schema.Member) {
	if len(entries) == 0 {
		return
	}
	place := l.atSpot(at, reports.GapMap)
	place.keys[side] = slices.Grow(place.keys[side], len(entries))
	for _, m := range entries {
		place.keys[side] = append(place.keys[side], m.Key)
		l.addValue(side, t.Elem, at.item(), m.Value)
	}
}

// addType is for a side with no saves. It names a type that several places share at the first.
func (l *looseness) addType(t *schema.Type, path string, inferred bool, visited map[*schema.Type]bool) {
	if t == nil || visited[t] || t.Kind == schema.KindRef {
		return
	}
	visited[t] = true
	if t.Kind == schema.KindAny {
		l.at(path, reports.GapAny)
	}
	if t.Kind == schema.KindMap && inferred {
		l.at(path, reports.GapMap)
	}
	for _, f := range t.Fields {
		l.addType(f.Type, schema.Join(path, f.Name), inferred, visited)
	}
	for _, arm := range t.Choices {
		l.addType(arm.Type, path, inferred, visited)
	}
	if t.Kind != schema.KindOptional {
		path += "/*"
	}
	l.addType(t.Elem, path, inferred, visited)
}
