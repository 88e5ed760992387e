package infer

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

var idNames = vocabularyOf("id uid uuid guid")

// An identity is the hash of one id in one save, as there may be millions.
type identity uint64

func identityOf(s observation) identity {
	var room [64]byte
	hash := fnv.New64a()
	_, _ = hash.Write(s.value.AppendJSON(binary.LittleEndian.AppendUint32(room[:0], uint32(s.save))))
	return identity(hash.Sum64())
}

// A target is a struct that has an id, with all its ids.
type target struct {
	*place
	ids map[identity]bool
}

// targets are sorted by what would make a reference to them evident, so that no place is tried against all.
type targets struct {
	linked []target // by a serializer's $id
	others []target
	byNoun map[string][]target
}

func (all *targets) add(t target) {
	if t.idField == "$id" {
		all.linked = append(all.linked, t)
		return
	}
	noun := singular(lastWord(t.name))
	all.others, all.byNoun[noun] = append(all.others, t), append(all.byNoun[noun], t)
}

// linkIdentities finds the fields that identify a struct, and the places that refer to them.
func linkIdentities(root *place) {
	places := root.reachable()
	all := targets{byNoun: map[string][]target{}}
	for _, p := range places {
		if m, known := findID(p); m != nil {
			id := m.place.resolved()
			p.idField, id.isKey, id.isID = m.name, true, true
			all.add(target{p, known})
		}
	}
	if len(all.linked)+len(all.others) == 0 {
		return
	}
	for _, p := range places {
		values := p.seen.uncut().only(number | text)
		if p.isKey || p.pinned || p.shapeless || len(values) == 0 || p.seen.class().mixed() {
			continue
		}
		// A reference that cannot be left out needs a target that cannot either.
		match := onlyMatch(p, values[0], all.evidentFor(p, values))
		if match != nil && (p.inCollection || p.seen.some(holdsNothing) || isInEverySave(match)) {
			p.refersTo, match.referred = match, true
		}
	}
}

// onlyMatch returns the target whose ids all the values of a place are, if there is just one. One of the values rules out most.
func onlyMatch(p *place, one observation, candidates []target) (match *place) {
	first := identityOf(one)
	for _, t := range candidates {
		dangles := func(s observation) bool { return classOf(s.value) != 0 && !s.inExcerpt && !t.ids[identityOf(s)] }
		if !t.ids[first] || anyOf(p.whole(), dangles) {
			continue
		}
		if match != nil {
			return nil
		}
		match = t.place
	}
	return match
}

func isInEverySave(p *place) bool {
	for ; p.parent != nil; p = p.parent {
		outer := p.parent.resolved()
		isOptional := func(m *member) bool { return m.place.resolved() == p.resolved() && m.mayBeAbsent }
		if outer.seen.some(holdsNothing) || (p.role == armRole && len(outer.members) > 1) || slices.ContainsFunc(outer.members, isOptional) ||
			p.resolved().seen.some(holdsNothing) {
			return false
		}
	}
	return true
}

// findID returns the field that every object has and no two in a save share, and its values.
func findID(p *place) (*member, map[identity]bool) {
	const fewest = 3 // objects in one save
	if p.form != structForm || p.shapeless || p.seen.class() != object {
		return nil, nil
	}
	for _, m := range p.members {
		if !idNames.has(plain(m.name)) || !isRequiredID(m, p) {
			continue
		}
		known, perSave, most, count := map[identity]bool{}, map[int32]int{}, 0, 0
		for s := range m.place.resolved().whole() {
			count++
			known[identityOf(s)] = true
			perSave[s.save]++
			most = max(most, perSave[s.save])
		}
		if len(known) == count && (most >= fewest || m.name == "$id") {
			return m, known
		}
	}
	return nil, nil
}

// isRequiredID reports whether every object has the field, with an integer or a short text.
func isRequiredID(m *member, holder *place) bool {
	field := m.place.resolved()
	isLacking := func(version int) bool { return m.count[version] == 0 }
	return !field.pinned && !field.shapeless && !field.seen.class().mixed() && field.seen.every(canBeID) &&
		!m.mayBeAbsent && !slices.ContainsFunc(holder.seen.versions(), isLacking) && len(field.seen) == len(holder.seen.only(object))
}

func canBeID(v schema.Value) bool {
	return v.Kind() == schema.IntValue || (v.Text() != "" && len(v.Text()) <= longText && !isTime(v))
}

var idEndings = vocabularyOf("id ids uid guid uuid ref")

// evidentFor returns the targets of which it would be more than chance that all the values are ids.
func (all *targets) evidentFor(p *place, values observations) []target {
	if p.name == linkKey {
		return all.linked
	}
	distinct := len(values.distinct())
	if distinct >= 3 && values.every(isUnguessable) {
		return all.others
	}
	name := mapped(Words(p.name), singular)
	last := len(name) - 1
	if distinct < 2 || last < 0 {
		return nil
	}
	named := slices.Clone(all.byNoun[name[last]])
	if last > 0 && idEndings.has(name[last]) && name[last-1] != name[last] {
		named = append(named, all.byNoun[name[last-1]]...)
	}
	// A list named "chests" may as well hold counts as ids.
	own := plain(p.name)
	return slices.DeleteFunc(named, func(t target) bool { return plain(t.name) == own })
}

func isUnguessable(v schema.Value) bool {
	n, _ := v.Int()
	return n > 100_000 || (len(v.Text()) >= 16 && dataKey.MatchString(v.Text()))
}

// keyLists finds the lists that stand for a dictionary, whose order means nothing.
func keyLists(root *place) {
	for _, p := range root.reachable() {
		item := p.item.resolved()
		if item == nil || item.shapeless || item.seen.class() != object || item.seen.some(holdsNothing) {
			continue
		}
		key := candidateKey(p, item)
		if len(key) == 0 {
			continue
		}
		lists := observations(slices.Collect(p.whole())).only(list)
		if !lists.every(func(v schema.Value) bool { return keysAreUnique(v, key) }) {
			continue
		}
		p.itemKey = key
		for _, holder := range item.structs() {
			if m := holder.member(key[len(key)-1]); m != nil {
				m.place.resolved().isKey = true
			}
		}
		if item.form == unionForm {
			p.always = constantArms(item, lists.uncut())
		}
	}
}

// structs returns a union's arms, or else the place itself.
func (p *place) structs() []*place {
	if p.form != unionForm {
		return []*place{p}
	}
	return mapped(p.members, func(m *member) *place { return m.place.resolved() })
}

func candidateKey(p, item *place) []string {
	var key []string
	for _, holder := range item.structs() {
		for _, m := range holder.members {
			if plain(m.name) == "key" && isRequiredID(m, holder) {
				key = []string{m.name}
			}
		}
	}
	switch {
	case item.form == structForm && slices.ContainsFunc(item.memberNames(), func(name string) bool { return plain(name) == "value" }):
		return key
	case item.form == unionForm && item.member("") == nil && (item.holdsStamp() || (p.parent == nil && key != nil)):
		return append([]string{item.tag}, key...)
	}
	return nil
}

func keysAreUnique(v schema.Value, key []string) bool {
	keyOf := func(item schema.Value) string {
		return strings.Join(mapped(key, func(name string) string { return item.Get(name).String() }), "\x00")
	}
	return len(sortedSet(mapped(v.Items(), keyOf))) == v.Len()
}

// constantArms returns the record with the stamp, and those that none of many lists lacks.
func constantArms(union *place, lists observations) []string {
	const manyLists = 5
	var arms []string
	for _, arm := range union.members {
		if arm.place.resolved().holdsStamp() || (len(lists) >= manyLists && allHold(lists, union.tag, arm.name)) {
			arms = append(arms, arm.name)
		}
	}
	return arms
}

func allHold(lists observations, tag, arm string) bool {
	return lists.every(func(v schema.Value) bool {
		return slices.ContainsFunc(v.Items(), func(item schema.Value) bool { return armOf(item, tag) == arm })
	})
}
