package trace

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// tryAsReferences gives another chance to the leaves that come back and had no effect. One may be the key or the index of
// an entry, which the game rightly takes no other value for while there is no other entry.
func (t *tracer) tryAsReferences(b *base) {
	const mostCollections = 8
	leaves := slices.DeleteFunc(b.root.leaves(), func(n *node) bool {
		return n.probe == nil || !n.isBack || n.probe.outcomes() > 0 || !slices.ContainsFunc(n.probe.responses, response.isIgnored)
	})
	var sets [][]change
	b.root.each(func(collection *node) {
		if len(sets) == mostCollections || collection.isLeaf() || !t.game.MayChange(b.Value, collection.children[0].pointer) {
			return
		}
		for _, key := range keysOfLast(collection) {
			referring := slices.DeleteFunc(slices.Clone(leaves), func(n *node) bool {
				return n.value.Key() != key.Key() || Within(n.pointer, collection.pointer)
			})
			if len(referring) == 0 {
				continue
			}
			set := []change{{collection, withCopyOfLast(collection, key)}}
			for _, n := range referring {
				set = append(set, change{n, another(n.value)})
			}
			sets = append(sets, set)
		}
	})
	for _, e := range t.runEach(b, sets) {
		if !e.isAccepted() {
			continue
		}
		effects := t.noise.between(t.Today.root, b.result, e.Value)
		for _, c := range e.changes[1:] {
			own := slices.DeleteFunc(slices.Clone(effects), func(d difference) bool { return !isSameName(d.name, c.name) })
			if c.arrivalIn(own) >= 0 {
				c.probe.isReference = true
			}
		}
	}
}

// keysOfLast returns what a collection's last part may be known by: its key, or its index and its id.
func keysOfLast(collection *node) (keys []schema.Value) {
	last := collection.children[len(collection.children)-1]
	if members := collection.value.Members(); members != nil {
		if collection.isMap(collection.value) {
			keys = append(keys, schema.String(members[len(members)-1].Key))
		}
		return keys
	}
	keys = append(keys, schema.Int(int64(collection.value.Len()-1)))
	for _, member := range last.children {
		if member.isLeaf() && (member.isKey || lastKey(member.pointer) == "id") {
			keys = append(keys, member.value)
		}
	}
	return keys
}

// withCopyOfLast returns a collection with its last part once more, under the key that comes next.
func withCopyOfLast(collection *node, key schema.Value) schema.Value {
	last := collection.children[len(collection.children)-1]
	copied := last.value
	for _, m := range copied.Members() {
		if m.Value.Key() == key.Key() {
			copied = copied.With(m.Key, another(m.Value))
		}
	}
	if collection.value.Kind() == schema.ListValue {
		return schema.List(append(slices.Clip(collection.value.Items()), copied)...)
	}
	if number, isNumber := schema.Number(key.Text()); isNumber {
		key = number
	}
	return collection.value.With(another(key).Key(), copied)
}
