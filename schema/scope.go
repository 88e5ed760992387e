package schema

import (
	"hash/crc32"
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
		if own := firstThatExists(v.Get(id.Name), id.Absent); v.kind == ObjectValue && own.Exists() && own.kind != ObjectValue {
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
