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

// linkIdentities finds the fields that identify a struct, and the places that refer to them.
func linkIdentities(root *place) {
	places := root.reachable()
	var targets []*place
	ids := map[*place]map[identity]bool{}
	for _, p := range places {
		if m, known := findID(p); m != nil {
			id := m.place.resolved()
			p.idField, id.isKey, id.isID = m.name, true, true
			targets, ids[p] = append(targets, p), known
		}
	}
	for _, p := range places {
		values := p.seen.only(number | text)
		if p.isKey || p.pinned || p.shapeless || len(values) == 0 || p.seen.class().mixed() {
			continue
		}
		matches := slices.DeleteFunc(slices.Clone(targets), func(target *place) bool {
			dangles := func(s observation) bool { return classOf(s.value) != 0 && !ids[target][identityOf(s)] }
			return slices.ContainsFunc(values, dangles) || !isEvidentRef(p, target, values) || anyOf(p.whole(), dangles)
		})
		// A reference that cannot be left out needs a target that cannot either.
		if len(matches) == 1 && (p.inCollection || p.seen.some(holdsNothing) || isInEverySave(matches[0])) {
			p.refersTo, matches[0].referred = matches[0], true
		}
	}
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
		known, perSave, most, count := map[identity]bool{}, map[int]int{}, 0, 0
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

// isEvidentRef reports whether it is more than chance that all the values are ids of the target.
func isEvidentRef(p, target *place, values observations) bool {
	if target.idField == "$id" || p.name == linkKey {
		return target.idField == "$id" && p.name == linkKey
	}
	distinct := len(values.distinct())
	if values.every(isUnguessable) && distinct >= 3 {
		return true
	}
	name := mapped(words(p.name), singular)
	noun := singular(lastWord(target.name))
	namesTarget := (len(name) > 0 && name[len(name)-1] == noun) ||
		(len(name) > 1 && name[len(name)-2] == noun && vocabularyOf("id ids uid guid uuid ref").has(name[len(name)-1]))
	// A list named "chests" may as well hold counts as ids.
	return namesTarget && distinct >= 2 && plain(p.name) != plain(target.name)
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
			p.always = constantArms(item, lists)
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
