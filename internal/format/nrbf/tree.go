package nrbf

import (
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// tree returns the value of the stream that has just been read.
func (r *reader) tree(root slot) schema.Value {
	end := r.Offset
	r.link(&root)
	for _, n := range r.nodes {
		r.at(n)
		for i := range n.members {
			r.link(&n.members[i].slot)
		}
		for i := range n.items {
			r.link(&n.items[i])
		}
	}
	for _, n := range r.nodes {
		if r.at(n) {
			r.fold(n)
		}
	}
	if root.node != nil {
		root.node.isInline = false
	}
	countUses(root)
	v := r.value(root)
	if r.Err == nil {
		r.Offset = end
	}
	return v
}

// at makes a node's record the place of any error, and reports whether there has been none.
func (r *reader) at(n *node) bool {
	if r.Err == nil {
		r.Offset = n.offset
	}
	return r.Err == nil
}

// link finds a slot's node. A string has no identity that a game could mind, so it becomes a value.
func (r *reader) link(s *slot) {
	if s.value.Exists() || r.Err != nil {
		return
	}
	if s.node == nil {
		s.node = r.byID[s.id]
	}
	if s.node == nil {
		r.Failf("there is a reference to object %d, which the file does not have", s.id)
	} else if s.node.whole.Exists() && !s.node.hasItems {
		r.grow(len(s.node.whole.Text()))
		*s = slot{value: s.node.whole}
	}
}

// countUses keeps a stack of its own, as a chain of references may be longer than any limit on nesting.
func countUses(root slot) {
	for waiting := []slot{root}; len(waiting) > 0; {
		n := waiting[len(waiting)-1].node
		waiting = waiting[:len(waiting)-1]
		if n == nil {
			continue
		}
		n.uses++
		if n.uses > 1 {
			continue
		}
		for _, m := range n.members {
			waiting = append(waiting, m.slot)
		}
		for _, item := range n.items {
			if item.node != nil {
				waiting = append(waiting, item)
			}
		}
	}
}

// value writes an object out where it is first met. Only one that is met again has an id.
func (r *reader) value(s slot) schema.Value {
	n := s.node
	switch {
	case n == nil || !r.at(n):
		return s.value
	case n.label != "":
		return schema.Object(schema.Member{Key: unity.RefKey, Value: schema.String(n.label)})
	case n.whole.Exists() && n.uses == 1 && len(n.members) == 0:
		return n.whole
	}
	defer r.Leave()
	if !r.Enter() {
		return schema.Value{}
	}
	var members []schema.Member
	if n.class != entryClass {
		members = append(members, schema.Member{Key: typeKey, Value: schema.String(n.class.String())})
	}
	if n.uses > 1 {
		r.labels++
		n.label = strconv.Itoa(r.labels)
		members = append(members, schema.Member{Key: unity.IDKey, Value: schema.String(n.label)})
	}
	for _, m := range n.members {
		members = append(members, schema.Member{Key: m.key, Value: r.value(m.slot)})
	}
	if n.hasItems {
		members = append(members, schema.Member{Key: valuesKey, Value: r.values(n)})
	}
	if n.isInline {
		return valueType.On(schema.Object(members...))
	}
	return schema.Object(members...)
}

func (r *reader) values(n *node) schema.Value {
	if n.whole.Exists() {
		return n.whole
	}
	items := make([]schema.Value, len(n.items))
	for i, item := range n.items {
		items[i] = r.value(item)
	}
	return schema.List(items...)
}
