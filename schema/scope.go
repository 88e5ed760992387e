package schema

import (
	"hash/crc32"
	"slices"
	"strings"
)

// A refScope holds the ids that a ref with "in" may name.
type refScope struct {
	ids     []Value
	known   map[string]bool
	unknown bool
}

// refScopes keeps each scope for as long as it stands: for one pass, or while one struct is in hand.
type refScopes map[*Type]*cachedScope

type cachedScope struct {
	refScope
	start Value
}

func (scopes refScopes) of(w *rewriter, ref *Type) refScope {
	start := w.self.value
	if strings.HasPrefix(ref.In, "/") {
		start = w.root.value
	}
	if cached := scopes[ref]; cached != nil && cached.start.data == start.data {
		return cached.refScope
	}
	scope, id := refScope{known: map[string]bool{}, unknown: start.hasUnknown()}, ref.Elem.IDField()
	var add func(trail, Value)
	add = func(_ trail, v Value) {
		if own := firstThatExists(v.Get(id.Name), id.Absent); v.Kind() == ObjectValue && own.Exists() && own.Kind() != ObjectValue {
			scope.ids, scope.known[id.Type.Identity(own)] = append(scope.ids, own), true
			return
		}
		v.find([]string{"*"}, new(trail), add)
	}
	start.find(segments("/"+strings.TrimPrefix(ref.In, "/")), new(trail), add)
	scopes[ref] = &cachedScope{scope, start}
	return scope
}

func (s refScope) has(id Value) bool { return s.known[anything.Identity(id)] || s.unknown }

// nearest returns the id if it is in the scope, else one that is, else none.
func (s refScope) nearest(id, none Value) Value {
	switch {
	case s.has(id):
		return id
	case len(s.ids) == 0:
		return none
	}
	return s.ids[crc32.ChecksumIEEE([]byte(id.Key()))%uint32(len(s.ids))]
}

// ids returns the ids in a value, each with its struct's id field.
func (s *Schema) ids(v Value) map[identity]bool {
	found := map[identity]bool{}
	s.rewrite(v, func(_ *rewriter, t *Type, part Value) Value {
		if f := t.IDField(); f != nil {
			found[identity{f, anything.Identity(firstThatExists(part.Get(f.Name), f.Absent))}] = true
		}
		return part
	})
	return found
}

// withoutRefsToRemoved clears each reference of v to a struct that was there before
// and is gone: to its "none", or to null, or by removing the item that holds it.
func (s *Schema) withoutRefsToRemoved(v Value, earlier *Schema, before Value) Value {
	if !slices.ContainsFunc(s.Types(), func(t *Type) bool { return t.Kind == KindRef }) {
		return v
	}
	existed := map[string]bool{}
	for id := range earlier.ids(before) {
		existed[id.id] = true
	}
	// Removing what holds a reference can take further ids with it.
	for cleared := true; cleared; {
		cleared = false
		ids, hidden := s.ids(v), s.hidesIDs(v)
		v = s.rewrite(v, func(w *rewriter, t *Type, ref Value) Value {
			if t.Kind != KindRef || ref.Equal(t.None) {
				return ref
			}
			if id := anything.Identity(ref); ids[identity{t.Elem.IDField(), id}] || !existed[id] {
				return ref
			}
			cleared = true
			if hidden && !w.inKey {
				return unknown()
			}
			if w.inKey {
				return Value{}
			}
			return t.None
		})
	}
	return v
}

// hidesIDs reports whether an unknown part of v could hold a struct with an id.
func (s *Schema) hidesIDs(v Value) (hides bool) {
	holdsIDs := func(t *Type, part Value) bool {
		return isUnknown(part) && t.Kind != KindRef && slices.ContainsFunc((&Schema{Root: t}).Types(), func(inner *Type) bool { return inner.IDField() != nil })
	}
	s.rewrite(v, func(_ *rewriter, t *Type, part Value) Value {
		t.mapParts(part, func(inner *Type, v Value) Value {
			hides = hides || holdsIDs(inner, v)
			return v
		})
		hides = hides || (t.IDField() != nil && isUnknown(part.Get(t.IDField().Name)))
		return part
	})
	return hides
}
