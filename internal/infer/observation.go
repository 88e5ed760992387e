package infer

import (
	"math/bits"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// An observation is one value and the save that holds it.
type observation struct {
	version int
	save    int32
	// inExcerpt means that the value may lack entries, and its save others.
	inExcerpt bool
	value     schema.Value
}

func (s observation) of(part schema.Value) observation {
	s.value = part
	return s
}

// A class is a set of the kinds that JSON tells apart. Null is in none.
type class uint8

const (
	boolean class = 1 << iota
	number
	text
	list
	object
)

func (c class) mixed() bool { return bits.OnesCount8(uint8(c)) > 1 }

func classOf(v schema.Value) class {
	switch v.Kind() {
	case schema.BoolValue:
		return boolean
	case schema.IntValue, schema.FloatValue:
		return number
	case schema.StringValue:
		return text
	case schema.ListValue:
		return list
	case schema.ObjectValue:
		return object
	default:
		return 0
	}
}

func isEmptyContainer(v schema.Value) bool { return v.IsContainer() && v.Len() == 0 }

// holdsNothing reports whether v is null, an empty list or an empty object.
func holdsNothing(v schema.Value) bool { return classOf(v) == 0 || isEmptyContainer(v) }

type observations []observation

func (all observations) where(keep func(observation) bool) observations {
	isDropped := func(s observation) bool { return !keep(s) }
	if !slices.ContainsFunc(all, isDropped) {
		return slices.Clip(all)
	}
	return slices.DeleteFunc(slices.Clone(all), isDropped)
}

func (all observations) values() []schema.Value {
	return mapped(all, func(s observation) schema.Value { return s.value })
}

func (all observations) in(version int) observations {
	return all.where(func(s observation) bool { return s.version == version })
}

func (all observations) only(c class) observations {
	return all.where(func(s observation) bool { return classOf(s.value)&c != 0 })
}

func (all observations) some(holds func(schema.Value) bool) bool {
	return slices.ContainsFunc(all, func(s observation) bool { return holds(s.value) })
}

func (all observations) every(holds func(schema.Value) bool) bool {
	return !all.some(func(v schema.Value) bool { return !holds(v) })
}

func (all observations) class() class {
	var c class
	for _, s := range all {
		c |= classOf(s.value)
	}
	return c
}

func (all observations) classByVersion() map[int]class {
	classes := map[int]class{}
	for _, s := range all {
		if c := classOf(s.value); c != 0 {
			classes[s.version] |= c
		}
	}
	return classes
}

// versions returns the versions that have a value other than null, in order.
func (all observations) versions() (versions []int) {
	for _, s := range all {
		if i, isListed := slices.BinarySearch(versions, s.version); !isListed && classOf(s.value) != 0 {
			versions = slices.Insert(versions, i, s.version)
		}
	}
	return versions
}

// uncut leaves out what is from excerpts.
func (all observations) uncut() observations {
	return all.where(func(s observation) bool { return !s.inExcerpt })
}

// length counts the items and members.
func (all observations) length() int {
	count := 0
	for _, s := range all {
		count += s.value.Len()
	}
	return count
}

// contents returns the items of the lists and the members' values of the objects, or a sample of them.
func (all observations) contents() observations { return sampled(all, contentAt) }

// everyKey reports whether something holds for each key of the objects.
func (all observations) everyKey(holds func(string) bool) bool {
	return all.every(func(v schema.Value) bool {
		return !slices.ContainsFunc(v.Members(), func(m schema.Member) bool { return !holds(m.Key) })
	})
}

// hasMoreKeys reports whether the objects have more than so many different keys, and reads no further.
func (all observations) hasMoreKeys(most int) bool {
	keys := map[string]bool{}
	return !all.everyKey(func(key string) bool {
		keys[key] = true
		return len(keys) <= most
	})
}

// distinct returns each value once, in the order first seen.
func (all observations) distinct() []schema.Value {
	var values []schema.Value
	met := map[string]bool{}
	for _, s := range all {
		if key := s.value.String(); !met[key] {
			met[key] = true
			values = append(values, s.value)
		}
	}
	return values
}

// groups holds observations by name, and the names in the order first seen.
type groups struct {
	names  []string
	byName map[string]observations
}

func (g *groups) add(name string, s observation) {
	if g.byName == nil {
		g.byName = map[string]observations{}
	}
	if _, known := g.byName[name]; !known {
		g.names = append(g.names, name)
	}
	g.byName[name] = append(g.byName[name], s)
}

// byMember groups the objects' members by key. Of repeated keys the last counts.
func (all observations) byMember() groups {
	var g groups
	lastHolder := map[string]int{}
	for i, s := range all {
		for _, m := range s.value.Members() {
			if lastHolder[m.Key] == i+1 {
				g.byName[m.Key] = g.byName[m.Key][:len(g.byName[m.Key])-1]
			}
			lastHolder[m.Key] = i + 1
			g.add(m.Key, s.of(m.Value))
		}
	}
	return g
}

// byTag groups the objects by a member's text, which is "" where it is missing.
func (all observations) byTag(tag string) groups {
	var g groups
	for _, s := range all {
		g.add(armOf(s.value, tag), s.of(s.value.With(tag, schema.Value{})))
	}
	return g
}

func armOf(v schema.Value, tag string) string {
	if name := v.Get(tag); name.Exists() {
		return name.Key()
	}
	return ""
}

// overlap is the share of all names that both lists hold. Neither may repeat a name.
func overlap(a, b []string) float64 {
	inA := make(map[string]bool, len(a))
	for _, name := range a {
		inA[name] = true
	}
	shared := 0
	for _, name := range b {
		if inA[name] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}

// mapped returns what convert makes of each item.
func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
