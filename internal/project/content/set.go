package content

import (
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A Set holds ids in the order that they came. The number 7 and the text "7" are one id, as a map's key does not tell them apart.
type Set struct {
	List   []schema.Value
	byName map[string]schema.Value
}

// Add adds the ids that the set lacks.
func (s *Set) Add(ids ...schema.Value) {
	if s.byName == nil {
		s.byName = map[string]schema.Value{}
	}
	for _, id := range ids {
		if !s.Has(id) {
			s.List, s.byName[Name(id)] = append(s.List, id), id
		}
	}
}

// Has reports whether the id is in the set.
func (s *Set) Has(id schema.Value) bool { return s.byName[Name(id)].Exists() }

// spelling returns the id as the set has it.
func (s *Set) spelling(id schema.Value) schema.Value {
	if s.Has(id) {
		return s.byName[Name(id)]
	}
	return id
}

// Name spells an id as one segment of a path would: sword, 7, or group=A,index=1.
func Name(id schema.Value) string {
	if id.Kind() != schema.ObjectValue {
		return id.Key()
	}
	var parts []string
	for _, m := range id.Members() {
		parts = append(parts, m.Key+"="+m.Value.Key())
	}
	return strings.Join(parts, ",")
}
