package hostile

import (
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

func (s *site) referenceChanges() []change {
	if !s.is(schema.KindRef) {
		return nil
	}
	changes := s.danglingChanges()
	holder := s.enclosing(s.typ.Elem)
	if holder == nil {
		return changes
	}
	id := s.typ.Elem.IDField().Name
	changes = append(changes, change{name: "self-reference", words: "a reference to its own holder", part: holder.value.Get(id)})
	if siblings := holder.parent; siblings != nil && !holder.isMember {
		if ring, ok := inRing(siblings.value, holder.value, strings.TrimPrefix(s.pointer, holder.pointer), id); ok {
			changes = append(changes, change{name: "reference-cycle", words: "a cycle of references", part: ring, at: siblings})
		}
	}
	return changes
}

// danglingChanges use ids at the edge of their type, as those of a small save are low.
func (s *site) danglingChanges() []change {
	if s.value.Kind() == schema.StringValue {
		return []change{{name: "dangling", words: "a reference to nothing", part: schema.String(strangeName)}}
	}
	_, largest := (&schema.Type{Kind: s.typ.Elem.IDField().Type.Kind}).Bounds()
	return []change{{name: "dangling", words: "a reference to nothing", part: plus(largest, -2)}, to("negative", schema.Int(-2))}
}

// inRing has the holder, and the first other item of its container that has an id, refer to each other at a pointer.
func inRing(container, holder schema.Value, pointer, id string) (schema.Value, bool) {
	var own, other string
	note := func(key string, item schema.Value) {
		switch itsID := item.Get(id); {
		case itsID.Equal(holder.Get(id)):
			own = schema.Join("", key)
		case itsID.Exists() && other == "":
			other = schema.Join("", key)
		}
	}
	for i, item := range container.Items() {
		note(strconv.Itoa(i), item)
	}
	for _, m := range container.Members() {
		note(m.Key, m.Value)
	}
	if own == "" || other == "" {
		return container, false
	}
	// The other item may be another arm, or have an empty list there, so a copy of the holder takes its place.
	otherID := container.At(other).Get(id)
	return container.WithAt(own+pointer, otherID).WithAt(other, holder.WithAt(pointer, holder.Get(id)).With(id, otherID)), true
}
