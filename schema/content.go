package schema

import (
	"fmt"
	"slices"
)

// Catalogues returns the names of the content catalogues that the schema takes ids from.
func (s *Schema) Catalogues() []string {
	var names []string
	for _, t := range s.Types() {
		if t.Content != "" && !slices.Contains(names, t.Content) {
			names = append(names, t.Content)
		}
	}
	return names
}

// UseContent sets the ids to generate for a catalogue. Other ids stay valid, as
// players' saves hold ids of releases and mods that no catalogue lists.
func (s *Schema) UseContent(name string, ids []Value) error {
	for _, t := range s.Types() {
		if t.Content != name {
			continue
		}
		if len(ids) == 0 {
			return fmt.Errorf("%s: the catalogue %q has no ids", t.Pos, name)
		}
		t.ContentIDs = mapped(ids, t.coerce)
		for i, id := range ids {
			if err := t.admitsID(t.ContentIDs[i]); err != nil {
				return fmt.Errorf("%s: the id %s of the catalogue %q does not fit %s: %w", t.Pos, id.Brief(), name, t, err)
			}
		}
	}
	return nil
}

func (t *Type) admitsID(id Value) error {
	if t.Kind != KindStruct || id.Kind() != ObjectValue {
		return t.admits(id)
	}
	for _, m := range id.Members() {
		f := t.Field(m.Key)
		if f == nil {
			return fmt.Errorf("there is no field %q", m.Key)
		}
		if err := f.Type.validate(m.Value); err != nil {
			return err
		}
	}
	return nil
}

// HasID reports whether v is a catalogue's id or, for a struct, has its members.
func (t *Type) HasID(v, id Value) bool {
	if t.Kind != KindStruct {
		return v.Equal(id)
	}
	return id.length() > 0 && !slices.ContainsFunc(id.Members(), func(m Member) bool {
		f := t.Field(m.Key)
		return f == nil || !firstThatExists(v.Get(m.Key), f.Absent).Equal(m.Value)
	})
}

// WithID returns the id or, for a struct, v with the id's members.
func (t *Type) WithID(v, id Value) Value {
	if t.Kind != KindStruct {
		return id
	}
	for _, m := range id.Members() {
		v = v.With(m.Key, m.Value)
	}
	return v
}

func (t *Type) withContent(v Value) Value {
	if len(t.ContentIDs) == 0 || slices.ContainsFunc(t.ContentIDs, func(id Value) bool { return t.HasID(v, id) }) {
		return v
	}
	return t.WithID(v, t.ContentIDs[0])
}
