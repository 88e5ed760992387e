package loadrules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// align leaves the properties and the game's own bytes, and gives the loaded ones the expected spelling.
func (c Codec) align(root *schema.Type, expected, loaded schema.Value) (schema.Value, schema.Value) {
	if header := whole(expected).Get("header"); header.Exists() && hasOpened(loaded) && !hasOpened(expected) {
		expected = openedLike(expected, loaded, func(data []byte) schema.Value { return c.Open(header, data) })
	}
	own := slices.DeleteFunc(slices.Clone(ownBytes), func(key string) bool { return !whole(expected).Get(key).Exists() })
	expected = withoutFraming(root, expected, own)
	return expected, respelt(root, expected, withoutFraming(root, loaded, own))
}

func hasOpened(save schema.Value) bool { return whole(save).Get(unreal.NestedKey).Exists() }

// ownBytes is the framing that the game writes, and not the engine.
var ownBytes = []string{"prefix", "tail"}

func withoutFraming(root *schema.Type, save schema.Value, kept []string) schema.Value {
	bare := save.With(unreal.FileKey, schema.Value{})
	if root.Field("properties") != nil {
		bare = schema.Object(slices.DeleteFunc(slices.Clone(save.Members()), func(m schema.Member) bool { return slices.Contains(framing, m.Key) })...)
	}
	for _, key := range kept {
		bare = bare.With(key, whole(save).Get(key))
	}
	bare, _ = withoutForms(bare)
	return bare
}

// respelt undoes what means nothing to the engine: the case of a name, the kind of an empty container,
// a default left out, and the keys that a set or map takes out of its default.
func respelt(t *schema.Type, expected, loaded schema.Value) schema.Value {
	if t.Kind == schema.KindOptional {
		t = t.Elem
	}
	if !expected.Get(unreal.RemovedKey).Exists() {
		loaded = unreal.Entries(loaded)
	}
	switch {
	case unreal.IsEmpty(expected) && unreal.IsEmpty(loaded):
		return expected
	case expected.Kind() != loaded.Kind():
		return loaded
	case expected.Kind() == schema.ObjectValue:
		return withKnownDefaults(t, expected, respeltMembers(t, expected, loaded))
	case expected.Kind() == schema.ListValue && len(expected.Items()) > 0:
		items := slices.Clone(loaded.Items())
		for i, item := range items {
			items[i] = respelt(typeAt(t, ""), expected.Items()[min(i, len(expected.Items())-1)], item)
		}
		return schema.List(items...)
	}
	return loaded
}

func respeltMembers(t *schema.Type, expected, loaded schema.Value) schema.Value {
	wanted, members := expected.Members(), slices.Clone(loaded.Members())
	var byKey map[string]schema.Member // built only if the order differs
	for i, m := range members {
		if i < len(wanted) && wanted[i].Key == m.Key {
			members[i].Value = respelt(typeAt(t, m.Key), wanted[i].Value, m.Value)
			continue
		}
		if byKey == nil {
			byKey = indexed(wanted)
		}
		match, found := byKey[m.Key]
		if !found {
			match, found = byKey[strings.ToLower(m.Key)]
		}
		if !found {
			match, found = byKey[withoutTypeNumber(m.Key)]
			found = found && !loaded.Get(match.Key).Exists()
		}
		if found {
			members[i] = schema.Member{Key: match.Key, Value: respelt(typeAt(t, match.Key), match.Value, m.Value)}
		}
	}
	return schema.Object(members...)
}

// withoutTypeNumber returns Health for Health#2. Which of a name's types has the number depends on the order of objects.
func withoutTypeNumber(key string) string {
	name, number, _ := strings.Cut(key, "#")
	if number == "" || strings.Trim(number, "0123456789") != "" {
		return key
	}
	return name
}

// indexed finds members by their key, and else by its lower case or without its number.
func indexed(members []schema.Member) map[string]schema.Member {
	byKey := make(map[string]schema.Member, 2*len(members))
	for _, m := range members {
		byKey[strings.ToLower(m.Key)] = m
		byKey[withoutTypeNumber(m.Key)] = m
	}
	for _, m := range members {
		byKey[m.Key] = m
	}
	return byKey
}

var unknownType = anything()

// typeAt returns the type of a struct's member, or of what a container holds.
func typeAt(t *schema.Type, key string) *schema.Type {
	if f := t.Field(key); f != nil {
		return f.Type
	}
	return cmp.Or(t.Elem, unknownType)
}

// withKnownDefaults puts back the members that were left out at their declared default.
// Any other absence takes a run of the game to judge.
func withKnownDefaults(t *schema.Type, expected, loaded schema.Value) schema.Value {
	for _, f := range t.Fields {
		if f.Absent.Exists() || loaded.Get(f.Name).Exists() {
			continue
		}
		if want := expected.Get(f.Name); want.Exists() && want.Equal(f.Default) {
			loaded = loaded.With(f.Name, want)
		}
	}
	return loaded
}
