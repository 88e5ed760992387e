package trace

import (
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/internal/damage/parts"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

// A condition is some changes to a real save under which the game may read the leaves of some others, which alone had no effect.
type condition struct{ enabling, changes []change }

// tryConditions gives another chance to the leaves that had no effect, as the game may rightly ignore them in this one save.
func (t *tracer) tryConditions(b *base) {
	ignored := slices.DeleteFunc(b.root.leaves(), func(n *node) bool {
		return n.probe == nil || n.probe.outcomes() > 0 || !slices.ContainsFunc(n.probe.responses, response.isIgnored)
	})
	if len(ignored) == 0 {
		return
	}
	for _, c := range slices.Concat(t.ofReferences(b, ignored), ofSwitches(ignored), ofClocks(b, ignored)) {
		both := t.runEach(b, [][]change{c.enabling, slices.Concat(c.enabling, c.changes)})
		if !both[0].isAccepted() || !both[1].isAccepted() {
			continue
		}
		var d differ
		d.compare(address{typ: t.Today.root}, both[0].Value, both[1].Value, 0)
		for _, made := range c.changes {
			if i := made.arrivalIn(d.found); i >= 0 && (isSameName(d.found[i].name, made.name) || c.isOnlyOne(made)) {
				made.probe.conditional = &d.found[i].address
			}
		}
	}
}

// isOnlyOne reports whether a change can be told by its value, wherever that turns up.
func (c condition) isOnlyOne(made change) bool {
	return !slices.ContainsFunc(c.changes, func(other change) bool { return other.node != made.node && other.to.Equal(made.to) })
}

// toOwnValues changes each leaf to a value that few of the others get.
func toOwnValues(leaves []*node) (changes []change) {
	for i, n := range leaves {
		changes = append(changes, change{n, another(n.value, i+1)})
	}
	return changes
}

// ofSwitches is for a value that is blank while a switch beside it is off, or on: the name of a pet that the player has not got.
func ofSwitches(ignored []*node) (conditions []condition) {
	blank := slices.DeleteFunc(slices.Clone(ignored), func(n *node) bool { return !isBlank(n.value) || n.parent == nil })
	for _, state := range []bool{false, true} {
		var flips []change
		isMet := map[*node]bool{}
		for _, n := range blank {
			for i := 0; !isMet[n.parent] && i < len(n.parent.children); i++ {
				other := n.parent.children[i]
				if other.value.Equal(schema.Bool(state)) && other.probe != nil && other.probe.outcomes() > 0 {
					flips = append(flips, change{other, schema.Bool(!state)})
				}
			}
			isMet[n.parent] = true
		}
		if flips != nil {
			conditions = append(conditions, condition{flips, toOwnValues(blank)})
		}
	}
	return conditions
}

// ofClocks is for a value that has run out, or filled up, since the save was made.
func ofClocks(b *base, ignored []*node) []condition {
	if b.present == nil {
		return nil
	}
	return []condition{{b.present, toOwnValues(ignored)}}
}

// learnCatchingUp finds what the game changes for the time that has passed since a save, by loading it as if it were just made.
func (t *tracer) learnCatchingUp(b *base) {
	now := time.Now()
	for _, n := range b.root.leaves() {
		loaded := b.result.At(n.pointer)
		if infer.IsNow(loaded, now) && !loaded.Equal(n.value) && kindOf(loaded) == kindOf(n.value) {
			b.present = append(b.present, change{n, loaded})
		}
	}
	if b.present == nil || b.rewritten == nil {
		return
	}
	fresh := t.run(b, b.present)
	if !fresh.isAccepted() {
		return
	}
	for _, d := range t.noise.between(t.Today.root, fresh.Value, b.result) {
		// Time takes a number on from where it was saved. One that starts somewhere else is lost all the same.
		saved := b.seen.At(d.pointer)
		if !isNumber(saved) || d.whole != nil || compareScalars(saved, d.before)*compareScalars(d.before, d.after) >= 0 {
			t.noise.add(d)
		}
	}
}

// ofReferences is for the key or the index of an entry, which can have no other value while there is no other entry.
func (t *tracer) ofReferences(b *base, ignored []*node) (conditions []condition) {
	const mostCollections = 8
	b.root.each(func(collection *node) {
		if len(conditions) >= mostCollections || collection.isLeaf() || !t.game.MayChange(b.Value, collection.children[0].pointer) {
			return
		}
		for _, key := range keysOfLast(collection) {
			var referring []change
			for _, n := range ignored {
				if n.isBack && n.value.Key() == key.Key() && !parts.Within(n.pointer, collection.pointer) {
					referring = append(referring, change{n, another(n.value, 1)})
				}
			}
			if referring != nil {
				conditions = append(conditions, condition{[]change{{collection, withCopyOfLast(collection, key)}}, referring})
			}
		}
	})
	return conditions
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
			copied = copied.With(m.Key, another(m.Value, 1))
		}
	}
	if collection.value.Kind() == schema.ListValue {
		return schema.List(append(slices.Clip(collection.value.Items()), copied)...)
	}
	if number, isNumber := schema.Number(key.Text()); isNumber {
		key = number
	}
	return collection.value.With(another(key, 1).Key(), copied)
}
